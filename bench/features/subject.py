"""A library on one store, open through every interface, and how a feature of it is timed."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from time import sleep
from typing import Any
from urllib.parse import urlencode

import akin3d
from inputs.kit import Kit
from measure import Job, Library, milliseconds, timed
from servers import served

INTERFACES = ("command", "http", "python")
RUNS = 5
ENOUGH_SECONDS = 0.7


def nothing() -> None:
    pass


def cell(job: Job | None, before: Job = nothing, after: Job = nothing, runs: int = RUNS) -> str:
    """The milliseconds of the quickest of several runs, or of fewer that are long enough."""
    seconds: list[float] = []
    while job and len(seconds) < runs and sum(seconds) < ENOUGH_SECONDS:
        before()
        seconds.append(timed(job).wall)
        after()
    return milliseconds(min(seconds)) if seconds else ""


@dataclass(frozen=True)
class Feature:
    """Only the three jobs are timed. `prepare` runs once, and `before` and `after` for each run."""

    name: str
    command: Job | None = None
    http: Job | None = None
    python: Job | None = None
    prepare: Job = nothing
    before: Job = nothing
    after: Job = nothing
    runs: int = RUNS

    def cell(self, interface: str) -> str:
        return cell(getattr(self, interface), self.before, self.after, self.runs)


class Subject(ExitStack):
    """`empty` gives a new location in the same store."""

    def __init__(self, location: str, kit: Kit, scratch: Path, empty: Callable[[], str]) -> None:
        super().__init__()
        self.kit, self.scratch, self.empty = kit, scratch, empty
        self.original = Library(location)
        self._ids: dict[Path, str] = {}
        self.open(location)

    def open(self, location: str) -> None:
        self.close()
        self.library = Library(location)
        self.python = self.enter_context(akin3d.Library(location))
        self.python.status()
        self.server = self.enter_context(served(location))

    def open_copy(self) -> None:
        """Turns to a new copy of the library, in which nothing has been asked yet."""
        self.original.command("copy", location := self.empty())
        self.open(location)

    def settle(self) -> None:
        """Waits for what the server does in the background."""
        while self.server.get("/api/status")["activities"]:
            sleep(0.05)

    def command(self, *words: str | Path) -> Job:
        return lambda: self.library.cost_of(*words)

    def get(self, path: str, **query: object) -> Any:
        return self.server.get(f"/api/{path}?{urlencode(query)}")

    def http(self, path: str, **query: object) -> Job:
        return lambda: self.get(path, **query)

    def id(self, path: Path) -> str:
        if path not in self._ids:
            self._ids[path] = self.get("models", name=path.name, folder=path.parent)["models"][0][
                "id"
            ]
        return self._ids[path]

    def upload(self, path: Path) -> str:
        sent = self.server.request("POST", f"/api/uploads?name={path.name}", path.read_bytes())
        return str(sent["id"])
