"""The table inside Discord: the real SDK, against stand-ins for the client's frame and the API."""

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from playwright.async_api import expect
from pydantic import SecretStr
from simcord.backend.errors import BackendError
from simcord.http import router

from bot.web import activity, audience, server
from bot.web.page import BUILT
from tests.support.pages import browsing, require_built
from tests.support.samples import DECK
from tests.support.table import Tab, with_table

INSTANCE = "i-1-gc-2-3"
LAUNCH_ACTIVITY = 12
CLIENT = """<iframe width="800" height="500"
  src="TABLE/?frame_id=f&instance_id=INSTANCE&platform=desktop"></iframe>
<script>
window.commands = [];
onmessage = ({ source, data: [opcode, { cmd, nonce, args }] }) => {
  const send = (payload) => source.postMessage([1, { evt: null, nonce: null, ...payload }], "*");
  const user = { id: "1", username: "a", discriminator: "0", public_flags: 0 };
  const application = { id: "1", name: "a", description: "" };
  const config = { api_endpoint: "", environment: "" };
  if (opcode === 0) return send({ cmd: "DISPATCH", evt: "READY", data: { v: 1, config } });
  commands.push(cmd);
  const signedIn = { access_token: args.access_token, user, scopes: [], expires: "", application };
  send({ cmd, nonce, data: cmd === "AUTHORIZE" ? { code: "CODE" } : signedIn });
};
</script>"""


@pytest.fixture
def settings(settings):
    secrets = {"discord_client_secret": SecretStr("secret"), "discord_token": SecretStr("token")}
    return with_table(settings, **secrets)


@pytest.fixture
async def discord(club, monkeypatch):
    """A code is its user's id. `present` has the ids of those in the instance."""
    routes, dispatch = web.RouteTableDef(), router.dispatch

    def with_launches(backend, method, path, *, json=None, **rest):
        if not (path.endswith("/callback") and json["type"] == LAUNCH_ACTIVITY):
            return dispatch(backend, method, path, json=json, **rest)
        if not stand_in.enabled:
            raise BackendError(400, 50234, "No embedded activity")
        answer = dispatch(backend, method, path, json={"type": 6}, **rest)
        return answer | {"resource": {"type": 12, "activity_instance": {"id": INSTANCE}}}

    @routes.post("/oauth2/token")
    async def token(request):
        form, stand_in.asked = await request.post(), stand_in.asked + 1
        if stand_in.retry_after:
            raise web.HTTPTooManyRequests(headers={"Retry-After": str(stand_in.retry_after)})
        if form["client_secret"] != "secret" or not form["code"].isdigit():
            raise web.HTTPBadRequest
        return web.json_response({"access_token": f"token-{form['code']}"})

    @routes.get("/users/@me")
    async def user(request):
        return web.json_response({"id": request.headers["Authorization"].split("token-")[1]})

    @routes.get(f"/applications/{club.env.bot.application_id}/activity-instances/{INSTANCE}")
    async def instance(request):
        assert request.headers["Authorization"] == "Bot token"
        location = {"kind": "gc", "guild_id": str(stand_in.server.id)}
        return web.json_response({"location": location, "users": list(map(str, stand_in.present))})

    @web.middleware
    async def only_from_bots(request, handler):
        if not request.headers["User-Agent"].startswith("DiscordBot ("):
            raise web.HTTPForbidden
        return await handler(request)

    application = web.Application(middlewares=[only_from_bots])
    application.add_routes(routes)
    async with TestServer(application) as stand_in:
        stand_in.url, stand_in.enabled = f"http://127.0.0.1:{stand_in.port}", True
        stand_in.server, stand_in.asked, stand_in.retry_after = club.guild, 0, 0
        stand_in.present = [club.first.id, club.second.id, club.onlooker.id]
        monkeypatch.setattr(router, "dispatch", with_launches)
        monkeypatch.setattr(activity, "API", stand_in.url)
        monkeypatch.setattr(server, "_DISCORD_CLIENTS", club.settings.public_url)
        yield stand_in


async def client_of(club, visit, member):
    """The SDK listens only to Discord's origins and its own, so the stand-in takes the latter."""
    url, page = club.settings.public_url, (await visit(None)).page
    html = CLIENT.replace("TABLE", url).replace("INSTANCE", INSTANCE)
    body = html.replace("CODE", str(member.id))
    await page.route("**/client", lambda route: route.fulfill(body=body, content_type="text/html"))
    await page.goto(f"{url}/client")
    return page


async def enter(club, http, code, instance=INSTANCE):
    entry = {"code": str(code), "instance": instance}
    async with http.post(f"{club.settings.public_url}/api/v1/activity", json=entry) as answer:
        return await answer.json() if answer.ok else answer.status


async def role_of(club, http, code, instance=INSTANCE):
    entry = await enter(club, http, code, instance)
    return entry if isinstance(entry, int) else entry["key"] and entry["key"].split(".")[1]


async def test_discords_own_launch_button_opens_the_running_match_of_this_server(
    club, discord, http
):
    assert await role_of(club, http, club.first.id) is None
    await club.start()
    assert await role_of(club, http, club.second.id) == "seat1"
    assert await role_of(club, http, club.onlooker.id) is None
    discord.server = club.elsewhere().guild
    assert await role_of(club, http, club.second.id) is None


async def test_an_instance_outlives_its_match_and_leads_to_the_rematch(club, discord, http):
    await club.under_way()
    await club.first.click(await club.first.slash("hand"), "In Discord")
    await club.second.click(await club.second.slash("resign"), "Yes, resign")
    await club.first.click(club.first.panel, "Rematch")
    await club.second.click(club.second.panel, "Accept rematch")
    keys = [(await enter(club, http, member.id))["key"] for member in (club.first, club.onlooker)]
    assert [key.rpartition(".")[0] for key in keys] == ["2.seat1", "2.watch0"]


async def test_after_a_429_discord_is_left_alone_for_as_long_as_it_says(club, discord, http):
    await club.start()
    discord.retry_after = 20
    await enter(club, http, club.first.id)
    discord.retry_after = 0
    await club.wait(19)
    assert (await enter(club, http, club.first.id), discord.asked) == (429, 1)
    await club.wait(2)
    assert await role_of(club, http, club.first.id) == "seat0"


async def test_people_behind_discords_proxy_are_counted_by_their_id(
    club, discord, http, monkeypatch
):
    monkeypatch.setattr(audience, "MAX_WATCHING", 2)
    await club.start()
    await club.first.click(await club.first.slash("hand"), "In Discord")
    discord.present.append(club.admin.id)
    greedy, other = [await enter(club, http, member.id) for member in (club.onlooker, club.admin)]
    names = [greedy["visitor"], greedy["visitor"], other["visitor"], "7.forged", "8.forged"]
    tabs = [await Tab.open(club, http, f"#{other['key']}", visitor=name) for name in names]
    assert [not (await tab.catch_up()).socket.closed for tab in tabs] == [1, 0, 1, 0, 0]


async def test_only_those_whom_discord_names_get_in_and_only_players_sit(club, discord, http):
    await club.start()
    await club.first.click(await club.first.slash("hand"), "In Discord")
    await club.restart()
    codes = [club.first.id, club.second.id, club.onlooker.id, club.admin.id, "forged"]
    assert [await role_of(club, http, code) for code in codes] == [
        "seat0",
        "seat1",
        "watch0",
        403,
        403,
    ]
    assert await role_of(club, http, club.first.id, "another") == 403
    assert await role_of(club, http, club.first.id, "../users") == 400


async def test_a_private_match_opened_in_a_public_channel_is_not_watched(club, discord, http):
    await club.start(where=await club.hidden_channel())
    await club.first.click(await club.first.slash("hand"), "In Discord")
    assert await role_of(club, http, club.first.id) == "seat0"
    assert await role_of(club, http, club.onlooker.id) is None


async def test_a_launch_that_discord_refuses_points_to_the_link(club, discord):
    await club.start()
    discord.enabled = False
    assert "Open the table" in await club.first.click(await club.first.slash("hand"), "In Discord")


@pytest.mark.slow
async def test_the_page_plays_inside_a_frame(club, discord):
    require_built(BUILT)
    await club.start(deck=DECK)
    await club.first.click(await club.first.slash("hand"), "In Discord")
    async with browsing(errors_expected=True) as visit:
        clients = [await client_of(club, visit, member) for member in (club.first, club.onlooker)]
        player, spectator = (client.frame_locator("iframe") for client in clients)
        await player.locator(".card[tabindex='0']").first.click()
        await player.get_by_role("button", name="Keep as Secret").click()
        await expect(spectator.locator("#words")).to_contain_text(
            "first played a Secret", timeout=30_000
        )
        await expect(spectator.locator(".card .face")).to_have_count(0)
        await club.second.click(await club.second.slash("resign"), "Yes, resign")
        await player.get_by_role("button", name="Rematch").click()
        await expect(player.locator("#words")).to_contain_text("You have offered")
        await club.second.click(club.second.panel, "Accept rematch")
        await spectator.get_by_role("button", name="Next match").click()
        for frame in (player, spectator):
            await frame.locator("body[data-ply='0']").wait_for()
        assert await clients[0].evaluate("commands") == ["AUTHORIZE", "AUTHENTICATE"]
        outsider = await client_of(club, visit, club.admin)
        await outsider.frame_locator("iframe").get_by_text("No table could be opened").wait_for()
        discord.present.append(club.admin.id)
        await outsider.frame_locator("iframe").locator("body[data-ply='0']").wait_for()
