// Inside Discord there is no link, so the server gives a key to the user whom Discord names.

const ENDPOINT = "/api/v1/activity";
const SDK = "/static/discord-sdk.js";

/** Resolves to a key. Rejects with an error whose message is for the player. */
export async function keyFromDiscord() {
  const asked = await fetch(`${ENDPOINT}?language=${navigator.language}`);
  const { client_id, failure } = await asked.json();
  try {
    /** @type {typeof import("@discord/embedded-app-sdk")} */
    const { DiscordSDK } = await import(SDK);
    const discord = new DiscordSDK(client_id, { disableConsoleLogOverride: true });
    await discord.ready();
    const { code } = await discord.commands.authorize({
      client_id,
      response_type: "code",
      state: "",
      prompt: "none",
      scope: ["identify"],
    });
    const body = JSON.stringify({ code, instance: discord.instanceId });
    const { access_token, key } = await (await fetch(ENDPOINT, { method: "POST", body })).json();
    await discord.commands.authenticate({ access_token });
    return String(key);
  } catch (cause) {
    throw new Error(failure, { cause });
  }
}
