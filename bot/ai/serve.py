"""A worker process: it reads a function's name and arguments, and writes the result, pickled."""

import os
import pickle
import pkgutil
import signal
import sys
import traceback
from contextlib import suppress
from pathlib import Path


def main() -> None:
    """Answer until the bot ends. The bot comes first for CPU and memory, and handles Ctrl-C."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")
    requests, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    with suppress(EOFError, BrokenPipeError):
        while True:
            function, arguments = pickle.load(requests)
            pickle.dump(_result_and_error(function, arguments), answers)
            answers.flush()


def _result_and_error(function: str, arguments: tuple[object, ...]) -> tuple[object, object]:
    try:
        return pkgutil.resolve_name(f"bot.ai.{function}")(*arguments), None
    except Exception as error:
        error.add_note(traceback.format_exc())  # A traceback does not survive pickling.
        return None, error


if __name__ == "__main__":
    main()
