"""The servers that benchmarks start on loopback: akin3d's own, and PostgreSQL."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from measure import REPOSITORY, binary

sys.path.append(str(REPOSITORY / "scripts"))
from postgres import Server as Postgres

__all__ = ["Postgres", "Server", "postgres", "served"]


@dataclass(frozen=True)
class Server:
    url: str
    pid: int

    def connect(self) -> HTTPConnection:
        return HTTPConnection(urlsplit(self.url).netloc)

    def request(self, method: str, path: str, body: object = None) -> Any:
        """The answer, parsed if it is JSON. A body that is not bytes is sent as JSON."""
        connection, is_json = self.connect(), not isinstance(body, bytes | None)
        headers = {"Content-Type": "application/json"} if is_json else {}
        content = body if isinstance(body, bytes | None) else json.dumps(body)
        connection.request(method, path, content, headers)
        response = connection.getresponse()
        answer = response.read()
        assert response.status < 300, (method, path, answer)
        return json.loads(answer) if "json" in response.getheader("Content-Type", "") else answer

    def get(self, path: str) -> Any:
        return self.request("GET", path)

    def milliseconds_inside(self, path: str, connection: HTTPConnection | None = None) -> float:
        """What the server says that the library's call took."""
        connection = connection or self.connect()
        connection.request("GET", path)
        response = connection.getresponse()
        response.read()
        return float(response.headers["Server-Timing"].partition("dur=")[2])

    def ids(self) -> list[str]:
        return [model["id"] for model in self.get("/api/models?limit=1000")["models"]]

    def mebibytes(self) -> float:
        """Its own memory, without the mapped files that the system can drop."""
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.findall(r"RssAnon:\s*(\d+)", status)[0]) / 1024


@contextmanager
def served(library: str | Path, *scanned: Path) -> Iterator[Server]:
    """`akin3d serve`, which meanwhile scans a folder if given one."""
    command = [binary(), "serve", *scanned, "--port", "0", "--db", library, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        try:
            yield Server(json.loads(process.stdout.readline())["url"], process.pid)
        finally:
            process.terminate()


def postgres() -> Postgres:
    """A throwaway server with room for 100,000 models. It needs `initdb` on the PATH."""
    return Postgres(shared_buffers="2GB", max_wal_size="4GB")
