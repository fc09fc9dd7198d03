"""A throwaway PostgreSQL server on loopback. Run as a program, it installs one if there is none."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import psycopg

# Special characters, so that every test also shows that they survive in a URL.
PASSWORD, _ESCAPED = "quince@/42 jam", "quince%40%2F42%20jam"
_IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
# PostgreSQL refuses to run as root.
_AS_USER = {"user": "nobody"} if _IS_ROOT else {}
_OLDEST = 15
_FROM_CONDA = Path(sys.prefix, "postgres")


def _installed() -> Path | None:
    on_path = shutil.which("initdb")
    folders = [Path(on_path).resolve().parent] if on_path else []
    folders += [*Path("/usr/lib/postgresql").glob("*/bin"), _FROM_CONDA / "bin"]
    return next((folder for folder in folders if _version(folder) >= _OLDEST), None)


def _version(folder: Path) -> int:
    """Of the server. A folder can hold the client's programs alone, even `initdb`."""
    if not (program := shutil.which("postgres", path=folder)):
        return 0
    return int(re.findall(rb"\d+", subprocess.check_output([program, "--version"]))[0])


def _installers() -> Iterator[list[str]]:
    if _IS_ROOT and shutil.which("apt-get"):
        # One unreachable source fails the update, though the others may do.
        yield ["apt-get", "update", "-qq"]
        yield ["apt-get", "install", "-qqy", "--no-install-recommends", "postgresql"]
    if conda := next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None):
        create = [conda, "create", "-qy", "-p", str(_FROM_CONDA), "--override-channels"]
        yield [*create, "-c", "conda-forge", "postgresql"]


def programs() -> Path:
    """The folder that holds the server's programs. Debian's may be too old, or out of reach."""
    installers = _installers()
    while not (folder := _installed()):
        if not (command := next(installers, None)):
            raise RuntimeError(f"Install PostgreSQL {_OLDEST} or later, with initdb on the PATH.")
        subprocess.run(command, check=False, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})
    return folder


class Server:
    """Without `durable` it outlasts a crash of its own, but not of the machine."""

    def __init__(self, *, durable: bool = False) -> None:
        self._programs, self._durable, self._numbers = programs(), durable, count()
        self.folder = Path(tempfile.mkdtemp(prefix="starkeep-postgres-"))
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def __enter__(self) -> "Server":
        try:
            self._create()
        except BaseException:
            self.__exit__()
            raise
        return self

    def _create(self) -> None:
        (self.folder / "password").write_text(PASSWORD)
        if _IS_ROOT:
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, _AS_USER["user"])
        self._run(
            *("initdb", "-D", "data", "-U", "admin", "--pwfile", "password", "--no-sync"),
            *("--auth", "scram-sha-256", "--encoding", "UTF8", "--locale", "C"),
        )
        with (self.folder / "data" / "postgresql.conf").open("a") as settings:
            settings.write(f"port = {self.port}\nlisten_addresses = '127.0.0.1'\n")
            settings.write(f"unix_socket_directories = ''\nfsync = {self._durable}\n")
            # It would spend its time on the tables of tests that are over.
            settings.write(f"autovacuum = {self._durable}\n")
        self.start()
        # An ordinary user, in a database that does not order text by its bytes.
        self.administer(f"CREATE ROLE keeper LOGIN PASSWORD '{PASSWORD}'")
        collation = "TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en-US'"
        self.administer(f"CREATE DATABASE starkeep OWNER keeper {collation}", "postgres")

    def __exit__(self, *_: object) -> None:
        self.stop("immediate")
        shutil.rmtree(self.folder)

    def start(self) -> None:
        self._run("pg_ctl", "-D", "data", "-l", "log", "start")

    def stop(self, mode: str = "fast") -> None:
        """`immediate` is a crash."""
        if (self.folder / "data" / "postmaster.pid").exists():
            self._run("pg_ctl", "-D", "data", "-m", mode, "stop")

    def administer(self, sql: str, database: str = "postgres") -> None:
        with psycopg.connect(self.url("admin", database), autocommit=True) as connection:
            connection.execute(sql)

    def url(self, user: str, database: str) -> str:
        return f"postgresql://{user}:{_ESCAPED}@127.0.0.1:{self.port}/{database}"

    def new_url(self) -> str:
        """Of an empty schema, which is quicker to make than a database."""
        name = f"store{next(self._numbers)}"
        self.administer(f"CREATE SCHEMA {name} AUTHORIZATION keeper", "starkeep")
        return f"{self.url('keeper', 'starkeep')}?options=-csearch_path%3D{name}"

    def _run(self, program: str, *arguments: str) -> None:
        command = [self._programs / program, *arguments]
        # On macOS the server will not start without a locale.
        options = {"env": os.environ | {"LC_ALL": "C"}, "stdout": subprocess.DEVNULL} | _AS_USER
        subprocess.run(command, cwd=self.folder, check=True, **options)


if __name__ == "__main__":
    print(programs())
