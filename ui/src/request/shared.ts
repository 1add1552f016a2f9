// What several requests have in common. A row does not list its choices, so they are read.

import { useQueries } from "@tanstack/react-query";
import { call } from "../api/client";
import type { RequestDetail, RequestRow } from "../api/generated";
import { idOf } from "./choices";

/** Past this many sessions nothing more is read. The core still refuses an answer that a request does not take. */
const MOST_READ = 40;

const sessionOf = ({ session_key, id }: RequestRow) => session_key ?? id;

/** Reads one of these permission requests for each session, since a session's requests take the same answers. */
export function useSamples(rows: RequestRow[]) {
  const firsts = [...new Map([...rows].reverse().map((row) => [sessionOf(row), row])).values()].slice(-MOST_READ);
  const reads = useQueries({
    queries: firsts.map(({ id }) => ({
      queryKey: ["request.get", { id }],
      queryFn: () => call("request.get", { id }),
    })),
  });
  const details = reads.flatMap(({ data }) => data ?? []).reverse();
  return {
    details,
    loading: reads.some(({ isPending }) => isPending),
    sampleFor: (row: RequestRow) => details.find((detail) => sessionOf(detail) === sessionOf(row)),
  };
}

/** The request with only the choices that its twins take too, and with what each choice means for any of them. */
export function sharedWith(request: RequestDetail, twins: RequestDetail[]): RequestDetail {
  const all = [request, ...twins];
  const choices = request.choices.flatMap((choice) => {
    const alike = all.flatMap((one) => one.choices.find((other) => idOf(choice) === idOf(other)) ?? []);
    if (alike.length < all.length) return [];
    const consequence = [...new Set(alike.flatMap((one) => one.consequence ?? []))].join(" ") || null;
    return { ...choice, consequence, confirm: alike.some(({ confirm }) => confirm) };
  });
  const ungrantable = all.find(({ grant_offers }) => grant_offers.length === 0);
  return {
    ...request,
    choices,
    leaves_sandbox: all.some(({ leaves_sandbox }) => leaves_sandbox),
    ...(ungrantable && { grant_offers: [], no_grant_because: ungrantable.no_grant_because }),
  };
}
