import { useState } from "react";
import type { JsonValue } from "../api/generated";
import { Fact, Section } from "../components/Facts";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";
import { FoldedText } from "../text/FoldedText";

const MOST_FIELDS = 50;

const asJson = (value: JsonValue) => JSON.stringify(value, null, 2);
const asText = (value: JsonValue) => (typeof value === "string" && value.includes("\n") ? value : asJson(value));

/** A tool's input, an action's arguments or its result, field by field or as JSON. */
export function Arguments({ title, name, value }: { title: string; name?: string | null; value: JsonValue }) {
  const [json, setJson] = useState(false);
  const fields = value && typeof value === "object" && !Array.isArray(value) ? Object.entries(value) : [];
  const listable = fields.length > 0 && fields.length <= MOST_FIELDS;
  return (
    <Section
      title={title}
      note={name && <AgentText className="code" text={name} line />}
      aside={
        listable && (
          <button className="link quiet" onClick={() => setJson(!json)}>
            {json ? t("Show as fields") : t("Show as JSON")}
          </button>
        )
      }
    >
      {json || !listable ? (
        <FoldedText className="code" text={asJson(value)} />
      ) : (
        <dl className="facts">
          {fields.map(([key, field]) => (
            <Fact key={key} label={<AgentText className="code" text={key} line />}>
              <FoldedText className="code" text={asText(field)} lines={4} />
            </Fact>
          ))}
        </dl>
      )}
    </Section>
  );
}
