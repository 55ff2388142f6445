"""Each feature that reads one file, with a column for each of some small and large files."""

import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import akin3d
import peers
from measure import Library, cost_of

from features.subject import Subject, cell

Cell = Callable[[Path], str]


def rows(it: Subject) -> Iterator[tuple[str, str | None, Cell]]:
    """Each row's name, its interface if it has one, and what times it for a file."""
    empty: list[str] = []

    def of_any(job: Callable[[Path], object]) -> Cell:
        return lambda path: cell(partial(job, path))

    def of_one_model(timing: Cell) -> Cell:
        return lambda path: "" if path.suffix == ".zip" else timing(path)

    def of_model(job: Callable[[Path], object]) -> Cell:
        return of_one_model(of_any(job))

    def into_new(job: Callable[[Path, str], object]) -> Cell:
        return lambda path: cell(lambda: job(path, empty.pop()), lambda: empty.append(it.empty()))

    def with_copy(job: Callable[[Path, Path], object]) -> Cell:
        """The same model in other bytes, which has to be aligned."""

        def timing(path: Path) -> str:
            copy = shutil.copyfile(path, it.scratch / f"edited{path.suffix}")
            with copy.open("ab") as file:
                file.write(b"\n")
            return cell(partial(job, path, copy))

        return of_one_model(timing)

    def at_first(*words: str) -> Cell:
        def timing(path: Path) -> str:
            library = Library(it.empty())
            library.command("index", path)
            return cell(partial(library.cost_of, *words, it.kit.member), runs=1)

        return timing

    yield "*Megabytes*", None, lambda path: f"{path.stat().st_size / 1e6:.3g}"
    yield "*Reading the bytes*", None, of_any(Path.read_bytes)
    yield "*A peer's loading alone*", None, of_any(partial(peers.load, scratch=it.scratch))
    yield "`info`", "command", of_any(partial(cost_of, "info"))
    yield "`read`, Python", "python", of_model(akin3d.read)
    yield "`index`", "command", into_new(lambda path, db: cost_of("index", path, "--db", db))
    yield "`index`, Python", "python", into_new(lambda path, db: akin3d.Library(db).index(path))
    yield (
        "`add`, Python",
        "python",
        of_one_model(into_new(lambda path, db: akin3d.Library(db).add([path]))),
    )
    yield "`search`", "command", of_model(partial(it.library.cost_of, "search"))
    yield (
        "Upload and search, HTTP",
        "http",
        of_model(lambda path: it.get("search", like=it.upload(path))),
    )
    yield "`search`, Python", "python", of_model(it.python.search)
    yield "`describe`, Python", "python", of_model(akin3d.describe)
    yield "`picture`, Python", "python", of_model(akin3d.picture)
    yield "`compare` with a copy", "command", with_copy(partial(cost_of, "compare"))
    yield "`where-used`, at first", "command", at_first("where-used")
    yield "`search --parts`, at first", "command", at_first("search", "--parts")
