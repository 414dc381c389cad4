// Inside Discord there is no link, so the server gives a key to the user whom Discord names.

const ENDPOINT = "/api/v1/activity";
const SDK = "/static/discord-sdk.js";
const READY_WITHIN = 20000;

/** @returns {Promise<{key: string | null, visitor: string}>} No key, if they have no match. */
export async function enterFromDiscord() {
  const { client_id } = await (await fetch(ENDPOINT)).json();
  /** @type {typeof import("@discord/embedded-app-sdk")} */
  const { DiscordSDK } = await import(SDK);
  const discord = new DiscordSDK(client_id, { disableConsoleLogOverride: true });
  await Promise.race([discord.ready(), new Promise((_, fail) => setTimeout(fail, READY_WITHIN))]);
  const { code } = await discord.commands.authorize({
    client_id,
    response_type: "code",
    state: "",
    prompt: "none",
    scope: ["identify"],
  });
  const body = JSON.stringify({ code, instance: discord.instanceId });
  const answer = await fetch(ENDPOINT, { method: "POST", body });
  if (!answer.ok) throw new Error(`The server answered ${answer.status}.`);
  const entry = await answer.json();
  await discord.commands.authenticate({ access_token: entry.access_token });
  return entry;
}
