import type { Desktop } from "./desktop";
import { until } from "./wait";

const SECRETS = ["org.freedesktop.secrets", "/org/freedesktop/secrets"] as const;
const LOGIN = "/org/freedesktop/secrets/collection/login";

export async function startKeyring(desktop: Desktop) {
  desktop.sandbox.start("gnome-keyring-daemon", ["--foreground", "--unlock", "--components=secrets"], {
    input: "test",
  });
  const service = (method: string, argument: string) =>
    desktop.call(...SECRETS, `org.freedesktop.Secret.Service.${method}`, argument);
  await until("the keyring", async () => (await service("ReadAlias", "string:default")).includes(LOGIN));
  return {
    items: async () => (await service("SearchItems", "dict:string:string:service,sayso")).split(LOGIN).length - 1,
    lock: () => service("Lock", `array:objpath:${LOGIN}`),
  };
}
