"""Commands that run the bot or the demo, and check the bot's health."""

import asyncio
import shlex
import sys
from importlib.util import find_spec
from pathlib import Path

import click

from bot import __version__
from bot.ai import levels
from bot.cli.errors import BadSetting, reported

_HOW_TO_GET_A_TOKEN = (
    "DISCORD_TOKEN is not set. Create an application at "
    "https://discord.com/developers/applications, press Reset Token on its Bot page, "
    "and put DISCORD_TOKEN=... in .env."
)
_UNIT = """[Unit]
Description=Hanamikoji for Discord
Wants=network-online.target
After=network-online.target
StartLimitIntervalSec=0

[Service]
User={user}
WorkingDirectory={folder}
ExecStart="{python}" -m bot.cli run
Restart=always
RestartSec=30
# A bad setting needs its host, and a wrong token that is tried for ever would be banned.
RestartPreventExitStatus=2
# The bot plays on if memory runs out for its worker.
OOMPolicy=continue
KillMode=mixed
NoNewPrivileges=true

[Install]
WantedBy=multi-user.target
"""


@click.command()
def service() -> None:
    """Write hanamikoji.service, a systemd unit that runs the bot from this folder."""
    unit = Path("hanamikoji.service").absolute()
    facts = {"user": unit.parent.owner(), "folder": unit.parent, "python": sys.executable}
    unit.write_text(_UNIT.format_map({k: str(v).replace("%", "%%") for k, v in facts.items()}))
    click.echo(f"Wrote {unit.name}. Start it, now and at every boot, with:")
    click.echo(f"sudo systemctl enable --now {shlex.quote(str(unit))}")


@click.command()
@click.option("--or-demo", is_flag=True, help="With no token, start the demo instead.")
@click.pass_context
@reported()
def run(context: click.Context, or_demo: bool) -> None:
    """Start the bot."""
    from bot.host import logs
    from bot.host.running import host, run_on_uvloop
    from bot.runtime.settings import load_settings
    from bot.runtime.tasks import log

    settings = load_settings()
    if settings.discord_token is None:
        if not or_demo:
            raise BadSetting(_HOW_TO_GET_A_TOKEN)
        click.echo(f"{_HOW_TO_GET_A_TOKEN}\nMeanwhile, here is the demo.")
        context.invoke(demo)
        return
    logs.configure(settings)
    log.info("starting", version=__version__)
    if not levels.has_compiler():
        click.echo(levels.MISSING, err=True)
    run_on_uvloop(host(settings, settings.discord_token.get_secret_value()))


@click.command()
@click.option("--port", default=0, type=click.IntRange(0, 65_535), help="By default, any free one.")
@click.option("--seed", type=int, help="Deal the same cards every time.")
@reported()
def demo(port: int, seed: int | None) -> None:
    """Play both seats in a browser, on a simulated Discord."""
    if not find_spec("simcord") or not find_spec("markdown_it"):
        raise BadSetting("The demo needs its extra. In the checkout, run: pip install '.[demo]'")
    from bot.demo.server import serve

    asyncio.run(serve(port, seed))


@click.command()
@reported()
def health() -> None:
    """Exit 0 if the running bot is healthy. Needs METRICS_PORT."""
    import http.client

    from bot.runtime.settings import load_settings

    settings = load_settings()
    if settings.metrics_port is None:
        raise BadSetting("METRICS_PORT is not set, so the bot has no health endpoint.")
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.metrics_host, settings.metrics_host)
    connection = http.client.HTTPConnection(host, settings.metrics_port, timeout=8)
    try:
        connection.request("GET", "/health")
        response = connection.getresponse()
        report = response.read(1000).decode(errors="replace")
    except (OSError, http.client.HTTPException) as error:
        raise click.ClickException(f"The bot does not answer: {error}") from None
    finally:
        connection.close()
    if response.status != 200:
        raise click.ClickException(f"The bot is unhealthy: {report}")
    click.echo(report)
