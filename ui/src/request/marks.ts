import type { Reason, Risk } from "../api/generated";

export interface Piece {
  text: string;
  /** The highest risk of the reasons that cover this piece. Low risk is not marked. */
  risk: Risk;
}

export const SEVERITY: Record<Risk, number> = { low: 0, medium: 1, high: 2 };

/** Turns the core's offsets, which count code points, into offsets of a JavaScript string. */
export function offsetsOf(text: string): (codePoint: number) => number {
  const astral = Array.from(text.matchAll(/[\u{10000}-\u{10FFFF}]/gu), ({ index }, before) => index - before);
  return (codePoint) => Math.min(text.length, codePoint + astral.filter((at) => at < codePoint).length);
}

/** Cuts a command where its risk changes. The pieces always add up to the whole command. */
export function markCommand(command: string, reasons: Reason[]): Piece[] {
  const offset = offsetsOf(command);
  const marks = reasons.flatMap(({ risk, span }) =>
    span ? [{ risk, from: offset(span.start), to: offset(span.end) }] : [],
  );
  const cuts = [...new Set([0, command.length, ...marks.flatMap(({ from, to }) => [from, to])])].sort((a, b) => a - b);
  const pieces: Piece[] = [];
  for (const [index, from] of cuts.slice(0, -1).entries()) {
    const covering = marks.filter((mark) => mark.from <= from && from < mark.to).map(({ risk }) => risk);
    const risk = covering.reduce((a, b) => (SEVERITY[b] > SEVERITY[a] ? b : a), "low");
    const text = command.slice(from, cuts[index + 1]);
    const last = pieces.at(-1);
    if (last?.risk === risk) last.text += text;
    else pieces.push({ text, risk });
  }
  return pieces;
}
