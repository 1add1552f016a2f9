import { Fragment, type ReactNode } from "react";

/** A translated sentence whose {placeholders} are elements, wherever the language puts them. */
export function Sentence({ text, parts }: { text: string; parts: Record<string, ReactNode> }) {
  return text
    .split(/\{(\w+)\}/)
    .map((piece, index) => <Fragment key={index}>{index % 2 ? parts[piece] : piece}</Fragment>);
}
