// The rows of the Friends screen.

import type { Friend, FriendCode } from "../api/generated";
import { t } from "../i18n/t";
import { matches } from "../text/search";

export type Person = { id: string } & (
  | { type: "you" }
  | { type: "known"; friend: Friend }
  | { type: "nearby"; found: FriendCode }
  | { type: "code"; code: string }
);

const isCode = (query: string) => /sayso-(friend|link)-/i.test(query);

export function groupPeople(
  friends: Friend[],
  nearby: FriendCode[],
  query: string,
): { title: string; items: Person[] }[] {
  if (isCode(query)) return [{ title: t("By code"), items: [{ type: "code", id: "code", code: query }] }];
  const isFound = ({ name, fingerprint }: Friend | FriendCode) => matches(query, [name, fingerprint]);
  const known = (status: Friend["status"]): Person[] =>
    friends
      .filter((friend) => friend.status === status && isFound(friend))
      .map((friend) => ({ type: "known", id: friend.id, friend }));
  const strangers = nearby.filter((found) => isFound(found) && !friends.some(({ id }) => id === found.id));
  return [
    { title: t("Requests for you"), items: known("received") },
    { title: t("You"), items: query ? [] : [{ type: "you", id: "you" }] },
    { title: t("Friends"), items: known("friend") },
    { title: t("Requests sent"), items: known("sent") },
    { title: t("Nearby"), items: strangers.map((found) => ({ type: "nearby", id: found.id, found })) },
    { title: t("Blocked"), items: known("blocked") },
  ];
}
