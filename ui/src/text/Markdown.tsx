import type { Element, Root } from "hast";
import { memo } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { Boundary } from "../components/Boundary";
import { t } from "../i18n/t";
import { AgentText } from "./AgentText";
import { FoldedText } from "./FoldedText";
import { hasHidden } from "./hidden";
import "./markdown.css";

/** Longer text would hold up the window while it is parsed. */
const LONGEST_PARSED = 50_000;

/** Runs after parsing, because an entity such as `&#x202E;` becomes a hidden character only then. */
function markHidden(parent: Root | Element) {
  parent.children.forEach((node, index) => {
    if (node.type === "element") markHidden(node);
    else if (node.type !== "comment" && "value" in node && hasHidden(node.value)) {
      parent.children[index] = { type: "element", tagName: "data", properties: { value: node.value }, children: [] };
    }
  });
}

const Heading: Components["h3"] = ({ children }) => <h3>{children}</h3>;

// Nothing here can navigate or load: links and images become their text and address.
const COMPONENTS: Components = {
  data: ({ value }) => <AgentText text={String(value)} />,
  a: ({ children, href = "" }) => (
    <>
      {children}
      {href !== children && !href.startsWith("#") && <AgentText className="address" text={` (${href})`} />}
    </>
  ),
  img: ({ alt = "", src = "" }) => (
    <AgentText className="address" text={t("[Image: {alt}] ({address})", { alt, address: src })} />
  ),
  input: ({ checked }) => (checked ? "☑" : "☐"),
  h1: Heading,
  h2: Heading,
  h4: Heading,
  h5: Heading,
  h6: Heading,
};

export const Markdown = memo(function Markdown({ text }: { text: string }) {
  const plain = <FoldedText text={text} />;
  if (text.length > LONGEST_PARSED) return plain;
  return (
    <Boundary fallback={() => plain}>
      <div className="markdown">
        <ReactMarkdown
          components={COMPONENTS}
          remarkPlugins={[remarkGfm]}
          rehypePlugins={[() => markHidden]}
          urlTransform={(url) => url}
        >
          {text}
        </ReactMarkdown>
      </div>
    </Boundary>
  );
});
