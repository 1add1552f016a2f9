/** Every word of the query is somewhere in the fields, in any letter case. */
export function matches(query: string, fields: (string | null | undefined)[]): boolean {
  const text = fields.join("\n").toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}
