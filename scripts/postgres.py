"""Throwaway PostgreSQL servers on loopback, for tests and benchmarks. They need `initdb` on the PATH.

As a program, it runs a command with such a server's address in AKIN3D_TEST_POSTGRES.
"""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

NOBODY = 65534


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port: int = free.getsockname()[1]
        return port


class Server:
    """A new server, or a streaming replica of `primary`. `settings` go into postgresql.conf."""

    def __init__(self, primary: "Server | None" = None, **settings: str) -> None:
        self.password: str = primary.password if primary else secrets.token_hex(12)
        # PostgreSQL refuses to run as root.
        self._user = NOBODY if os.geteuid() == 0 else None
        self.folder = Path(tempfile.mkdtemp(prefix="akin3d-postgres-"))
        self.data = self.folder / "data"
        self._own(self.folder)
        self.port = free_port()
        if primary:
            self._run(
                "pg_basebackup", "-d", primary.url(), "-D", self.data, "-R", "-c", "fast", "-N"
            )
        else:
            password = self.write("password", self.password.encode())
            options = ["-U", "akin3d", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "-N"]
            self._run("initdb", "-D", self.data, "--pwfile", password, *options)
        self.configure(
            port=str(self.port),
            listen_addresses="127.0.0.1",
            unix_socket_directories="",
            **settings,
        )

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self.folder)

    def configure(self, **settings: str) -> None:
        with (self.data / "postgresql.conf").open("a") as file:
            file.writelines(f"{name} = '{value}'\n" for name, value in settings.items())

    def write(self, name: str, content: bytes) -> Path:
        """Writes a file that only the server can read."""
        path = self.folder / name
        path.write_bytes(content)
        path.chmod(0o600)
        self._own(path)
        return path

    def start(self) -> None:
        self._run("pg_ctl", "start", "-D", self.data, "-l", self.folder / "log")

    def stop(self) -> None:
        """Stops it as a crash would."""
        self._run("pg_ctl", "stop", "-D", self.data, "-m", "immediate")

    def url(self, database: str = "postgres") -> str:
        return f"postgres://akin3d:{self.password}@127.0.0.1:{self.port}/{database}"

    def sql(self, statement: str, url: str | None = None) -> str:
        return self._run(
            "psql", url or self.url(), "-XAt", "-v", "ON_ERROR_STOP=1", "-c", statement
        )

    def new_database(self) -> str:
        name = f"library_{secrets.token_hex(6)}"
        self.sql(f"CREATE DATABASE {name}")
        return self.url(name)

    @contextmanager
    def pooled(self, url: str) -> Iterator[str]:
        """The address of `url`'s database through PgBouncer in session mode."""
        port = free_port()
        users = self.write("users", f'"akin3d" "{self.password}"\n'.encode())
        settings = (
            f"[databases]\n* = host=127.0.0.1 port={self.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = scram-sha-256\nauth_file = {users}\npool_mode = session\n"
            "server_login_retry = 1\n"
        )
        command = ["pgbouncer", "--quiet", str(self.write("pgbouncer.ini", settings.encode()))]
        with subprocess.Popen(command, user=self._user, group=self._user) as pooler:
            try:
                while pooler.poll() is None:
                    with socket.socket() as probe:
                        if probe.connect_ex(("127.0.0.1", port)) == 0:
                            break
                    time.sleep(0.02)
                yield url.replace(f":{self.port}/", f":{port}/")
            finally:
                pooler.kill()

    def _own(self, path: Path) -> None:
        if self._user:
            os.chown(path, self._user, self._user)

    def _run(self, *command: str | Path) -> str:
        who = self._user
        output = subprocess.check_output(command, user=who, group=who, cwd=self.folder, text=True)
        return output.strip()


if __name__ == "__main__":
    with Server(fsync="off", max_connections="200") as server:
        environment = os.environ | {"AKIN3D_TEST_POSTGRES": server.url("")}
        status = subprocess.call(sys.argv[1:], env=environment)
    sys.exit(status)
