"""Configure structured logs that never contain a token or a hidden card."""

import logging
import re
import sys

import structlog

from bot.runtime.settings import Settings

_TOKEN_IN_URL = re.compile(r"(/(?:webhooks|interactions)/\d+/)[\w.-]+")


class _Redacting(structlog.stdlib.ProcessorFormatter):
    token = ""

    def format(self, record: logging.LogRecord) -> str:
        line = _TOKEN_IN_URL.sub(r"\1[token]", super().format(record))
        return line.replace(self.token, "[token]") if self.token else line


def configure(settings: Settings) -> None:
    shared: list[structlog.typing.Processor] = [
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper("iso"),
        # Plain tracebacks: the richer kinds print local variables, and so cards.
        structlog.processors.format_exc_info,
    ]
    structlog.configure(
        [*shared, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )
    renderer: structlog.typing.Processor = structlog.processors.JSONRenderer()
    if settings.log_format == "text":
        renderer = structlog.dev.ConsoleRenderer(
            colors=sys.stderr.isatty(), exception_formatter=structlog.dev.plain_traceback
        )
    formatter = _Redacting(processor=renderer, foreign_pre_chain=shared)
    formatter.token = settings.discord_token.get_secret_value() if settings.discord_token else ""
    logging.raiseExceptions = False  # With a full disk, do not print a traceback for each line.
    handler = logging.StreamHandler()
    handler.setFormatter(formatter)
    logging.basicConfig(level=settings.log_level.upper(), handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(logging.root.level)
    # Below warnings, libraries print payloads, tokens and queries' values.
    logging.root.setLevel(max(logging.WARNING, logging.root.level))
