"""The libraries that features are timed on. They are kept, so that a second run starts at once."""

import pickle
import shutil
import tempfile
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from inputs.kit import Kit
from measure import Library, measure, scratch_folder, tool
from servers import Postgres, postgres

from features.subject import Subject

STORES = {"sqlite": "SQLite", "postgres": "PostgreSQL"}
EMBEDDED = 20


def tell(what: str, seconds: float) -> None:
    if seconds > 2:
        print(f"\n{what} took {seconds:.0f} s.", flush=True)


def database_of(url: str) -> str:
    return url.rpartition("/")[2]


class Workspace(ExitStack):
    """`work` may hold `scale.py`'s libraries, which are copied and never changed."""

    def __init__(self, work: Path) -> None:
        super().__init__()
        self.work, self.home = work, work / "everything"
        self.home.mkdir(parents=True, exist_ok=True)
        self.kit, self.scratch = Kit(self.home), self.enter_context(scratch_folder())

    @cached_property
    def postgres(self) -> Postgres:
        record = self.home / "postgres.pickle"
        if not record.exists():
            new = postgres()
            new.folder = Path(shutil.move(new.folder, self.home / "postgres"))
            new.data = new.folder / "data"
            record.write_bytes(pickle.dumps(new))
        server: Postgres = pickle.loads(record.read_bytes())
        server.start()
        self.callback(server.stop)
        self.callback(server.sql, "CHECKPOINT")
        return server

    def empty(self, store: str) -> str:
        """A location that lasts as long as this run."""
        if store == "sqlite":
            return f"{tempfile.mkdtemp(dir=self.scratch)}/library.db"
        url = self.postgres.new_database()
        self.callback(self.postgres.sql, f"DROP DATABASE {database_of(url)} (FORCE)")
        return url

    def subject(self, kind: str, size: int, store: str) -> Subject:
        """`kind` is "used", "unused" for a library that is only ever copied, or "vision"."""
        location, scratch = self._location(kind, size, store), tempfile.mkdtemp(dir=self.scratch)
        return Subject(location, self.kit, Path(scratch), lambda: self.empty(store))

    def _location(self, kind: str, size: int, store: str) -> str:
        """It is recorded once the library is whole, so an interrupted run starts that anew."""
        record = self.home / f"{kind}-{size}.{store}"
        if not record.exists():
            record.write_text((self._make if store == "sqlite" else self._copy)(kind, size))
        return record.read_text() if store == "sqlite" else self.postgres.url(record.read_text())

    def has(self, kind: str, size: int, store: str) -> bool:
        return (self.home / f"{kind}-{size}.{store}").exists()

    def _make(self, kind: str, size: int) -> str:
        folder = self.home / f"{kind}-{size}"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        library, built = Library(folder / "library.db"), self.work / f"{size}.db"
        if kind == "vision":
            library.command("index", self._models(EMBEDDED), "--descriptors", "default,vision")
            measure([tool(), "perturb", library.location, str(size)])
            library.command("index")
            return str(library.location)
        if kind == "used" and built.exists():
            Library(built).command("copy", library.location)
        else:
            library.command("index", self._models(size))
        library.command("index", self.kit.folder)
        library.command("label", "folders")
        return str(library.location)

    def _models(self, size: int) -> Path:
        folder = self.home / f"models-{size}"
        if not folder.exists():
            measure([tool(), "generate", self.scratch / folder.name, "0", str(size)])
            shutil.move(self.scratch / folder.name, folder)
        return folder

    def _copy(self, kind: str, size: int) -> str:
        url = self.postgres.new_database()
        cost = Library(self._location(kind, size, "sqlite")).cost_of("copy", url)
        tell("Copying the library into PostgreSQL", cost.wall)
        return database_of(url)
