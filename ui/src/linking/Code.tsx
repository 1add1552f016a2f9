import { CopyButton } from "../components/CopyButton";
import { Section } from "../components/Facts";
import "./linking.css";

export function Code({ title, code }: { title: string; code: string }) {
  return (
    <Section title={title} ruled={false} aside={<CopyButton text={code} />}>
      <p className="panel code link-code">{code}</p>
    </Section>
  );
}
