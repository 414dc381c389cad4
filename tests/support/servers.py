"""A PostgreSQL and a PgBouncer of a test's own, which it may stop and start."""

import asyncio
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest

# Both programs refuse to run as root.
OWNER = "postgres" if os.name == "posix" and os.geteuid() == 0 else None


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def installed(name):
    """Returns the program's path. Debian keeps these off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    folders = [*os.get_exec_path(), "/usr/sbin", *map(str, debian)]
    found = shutil.which(name, path=os.pathsep.join(folders))
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return found


@contextmanager
def owned_folder():
    # The owner cannot enter pytest's own folders.
    with TemporaryDirectory(dir="/tmp") as folder:
        if OWNER:
            shutil.chown(folder, OWNER)
        yield Path(folder)


class Postgres:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"postgresql://postgres@127.0.0.1:{self.port}/postgres"

    def run(self, program, *words, check=True):
        command = [installed(program), "-D", self.folder, *words]
        subprocess.run(command, user=OWNER, cwd="/", check=check, stdout=subprocess.DEVNULL)

    def control(self, verb):
        options = f"-c listen_addresses=127.0.0.1 -c fsync=off -p {self.port} -k {self.folder}"
        self.run("pg_ctl", "-l", self.folder / "log", "-o", options, "-m", "fast", "-w", verb)

    async def restart(self):
        await asyncio.to_thread(self.control, "restart")


@contextmanager
def running_postgres():
    with owned_folder() as folder:
        server = Postgres(folder)
        server.run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "-N")
        try:
            server.control("start")
            yield server
        finally:
            server.run("pg_ctl", "-m", "immediate", "stop", check=False)


@contextmanager
def running_pgbouncer(postgres):
    """Yields the address of that server through a session pooler."""
    program, port = installed("pgbouncer"), free_port()
    with owned_folder() as folder:
        (folder / "users").write_text('"postgres" ""\n')
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\npostgres = host=127.0.0.1 port={postgres.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = trust\nauth_file = users\npool_mode = session\nserver_login_retry = 1\n"
        )
        with subprocess.Popen([program, "pgbouncer.ini"], user=OWNER, cwd=folder) as pooler:
            try:
                while not is_listening(port):
                    assert pooler.poll() is None, "PgBouncer did not start"
                    time.sleep(0.05)
                yield f"postgresql://postgres@127.0.0.1:{port}/postgres"
            finally:
                pooler.kill()


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


async def until(condition):
    async with asyncio.timeout(120):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.05)


def workers():
    children = psutil.Process().children()
    alive = (child for child in children if child.status() != psutil.STATUS_ZOMBIE)
    return {child for child in alive if "bot.ai.serve" in child.cmdline()}
