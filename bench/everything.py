"""Times every feature through each interface and on both stores, and prints docs/speed.md's tables.

The work folder is that of `scale.py --only build`. PostgreSQL must be on the PATH.
"""

import argparse
import json
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from time import perf_counter
from typing import Any
from urllib.parse import quote

import akin3d
import trimesh
from inputs.files import inputs
from inputs.shapes import generated
from measure import REPOSITORY, command, data
from serve import Server, served
from step import with_cascadio

sys.path.append(str(REPOSITORY / "scripts"))
import postgres

Job = Callable[[], object]


def timed(job: Job | None, runs: int = 5) -> str:
    """The milliseconds of the quickest of several runs, or of one that is long enough to be steady."""
    seconds: list[float] = []
    while job and len(seconds) < runs and sum(seconds) < 1.5:
        start = perf_counter()
        job()
        seconds.append(perf_counter() - start)
    return f"{float(f'{1000 * min(seconds):.2g}'):,g}" if seconds else ""


def print_table(headings: list[str], rows: Iterable[list[str]]) -> None:
    print(f"\n| {' | '.join(headings)} |\n|---|{'--:|' * (len(headings) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def peer_load(path: Path) -> None:
    if path.suffix == ".step":
        with_cascadio(path)
    else:
        trimesh.load_scene(path, process=False)


def files(work: Path, scratch: Path, database: postgres.Server) -> None:
    """Each feature that reads one file. Searches are of a library of 20."""
    paths, numbers = inputs(work / "inputs"), count()
    small = scratch / "small.db"
    generated(scratch / "small", 20)
    command("index", scratch / "small", "--db", small)
    library = akin3d.Library(small)
    empty = [database.new_database() for _ in range(5 * len(paths))]

    def edited(path: Path) -> Path:
        """The same model in other bytes, which `compare` has to align."""
        copy = shutil.copy(path, scratch / f"edited{path.suffix}")
        with open(copy, "ab") as file:
            file.write(b"\n")
        return Path(copy)

    def first_use(feature: str, path: Path) -> str:
        name = scratch / f"{next(numbers)}.db"
        command("index", path, "--db", name)
        return timed(lambda: command(*feature.split(), paths[0], "--db", name), runs=1)

    with served(small) as server:

        def upload(path: Path) -> None:
            connection = server.connect()
            connection.request("POST", f"/api/uploads?name={path.name}", path.read_bytes())
            server.get(f"/api/search?like={json.load(connection.getresponse())['id']}")

        def on_each(job: Callable[[Path], object], archives: bool = False) -> list[str]:
            return [
                timed(partial(job, it) if archives or it.suffix != ".zip" else None) for it in paths
            ]

        def rows() -> Iterator[list[str]]:
            yield ["*Megabytes*", *(f"{it.stat().st_size / 1e6:.3g}" for it in paths)]
            yield ["*Reading the bytes*", *on_each(Path.read_bytes, True)]
            yield ["*A peer's loading alone*", *on_each(peer_load, True)]
            yield ["`info`", *on_each(partial(command, "info"), True)]
            yield [
                "`index`",
                *on_each(
                    lambda it: command("index", it, "--db", scratch / f"{next(numbers)}.db"), True
                ),
            ]
            yield [
                "`index`, PostgreSQL",
                *on_each(lambda it: command("index", it, "--db", empty.pop()), True),
            ]
            yield [
                "`index`, Python",
                *on_each(
                    lambda it: akin3d.Library(scratch / f"{next(numbers)}.db").index(it), True
                ),
            ]
            yield ["`search`", *on_each(lambda it: command("search", it, "--db", small))]
            yield ["`search`, Python", *on_each(library.search)]
            yield ["Upload and search, HTTP", *on_each(upload)]
            yield ["`describe`, Python", *on_each(akin3d.describe)]
            yield ["`picture`, Python", *on_each(akin3d.picture)]
            copies = {it: edited(it) for it in paths}
            yield ["`compare` with a copy", *on_each(lambda it: command("compare", it, copies[it]))]
            yield ["`where-used`, first", *(first_use("where-used", it) for it in paths)]
            yield ["`search --parts`, first", *(first_use("search --parts", it) for it in paths)]

        print_table(["Milliseconds", *(f"`{it.name}`" for it in paths)], rows())


@dataclass
class Subject:
    """One library on one store, with its server running."""

    location: str
    folders: list[Path]
    member: Path
    scratch: Path
    server: Server

    def jobs(self) -> dict[str, tuple[Job | None, Job | None, Job | None]]:
        """Each feature through the command line, HTTP and Python."""
        library, member, new = (
            akin3d.Library(self.location),
            self.member,
            data("psb/train/m1118.off"),
        )
        id = self.server.get(
            f"/api/models?name={quote(member.name)}&folder={quote(str(member.parent))}"
        )["models"][0]["id"]
        numbers = count(1)

        def cli(*words: str | Path) -> Job:
            return partial(command, *words, "--db", self.location)

        def http(path: str) -> Job:
            return partial(self.server.get, f"/api/{path}")

        def add(index: Callable[[Path], object]) -> Job:
            def job() -> None:
                path = self.scratch / f"added-{next(numbers)}.off"
                path.write_text(f"OFF\n3 1 0\n0 0 0\n1 0 0\n0 {next(numbers)} 0\n3 0 1 2\n")
                index(path)

            return job

        def search(
            *words: str, query: str | None = None, **options: Any
        ) -> tuple[Job, Job | None, Job]:
            over_http = None if query is None else http(f"search?like={id}&{query}")
            return (
                cli("search", member, *words),
                over_http,
                partial(library.search, member, **options),
            )

        method = "entropy-combination"
        return {
            "Status": (cli("status"), http("status"), library.status),
            "Rescan": (cli("index", *self.folders), None, partial(library.index, self.folders)),
            "Add a file": (add(lambda it: cli("index", it)()), None, add(library.index)),
            "Label by folders": (cli("label", "folders"), None, partial(library.label, "folders")),
            "Search by a member": search(query=""),
            "by a new file": (cli("search", new), None, partial(library.search, new)),
            "with an unlike": (
                cli("search", member, "--unlike", new),
                None,
                partial(library.search, member, unlike=[new]),
            ),
            "with a broad filter": search("--format", "ply", query="format=ply", format="ply"),
            "with a narrow one": search("--name", "777", query="name=777", name="777"),
            "of the same size": search("--same-size", query="same_size=true", same_size=True),
            "by the paper's method": search(
                "--method", method, query=f"method={method}", method=method
            ),
            "Classify": (
                cli("classify", member),
                http(f"models/{id}/suggestions"),
                partial(library.classify, member),
            ),
            "List a page": (None, http("models?order=size&limit=100"), None),
            "Duplicates, again": (cli("duplicates"), http("duplicates"), library.duplicates),
            "Plan a clean-up": (cli("cleanup", "plan"), http("cleanup/plan"), None),
            "Where used, again": (
                cli("where-used", member),
                http(f"models/{id}/uses"),
                partial(library.where_used, member),
            ),
            "Export": (
                cli("export", self.scratch / "out", "--descriptors", "patches"),
                None,
                partial(library.vectors, "patches"),
            ),
        }


def libraries(work: Path, scratch: Path, database: postgres.Server) -> None:
    """Each feature that reads a library."""
    large = sorted(work.glob("models-*"))
    generated(scratch / "twenty", 20)
    command("index", scratch / "twenty", "--db", scratch / "20.db")
    for size, source, folders in [
        (20, scratch / "20.db", [scratch / "twenty"]),
        (100_000, work / "100000.db", large),
    ]:
        member = min(folders[0].glob("*/*.ply"))
        # What is worked out once is then copied with the library.
        for first in [["duplicates"], ["where-used", str(member)]]:
            command(*first, "--db", source)
        with ExitStack() as stack:
            columns, copying = [], []
            for location in [str(scratch / f"copy-{size}.db"), database.new_database()]:
                copying += [
                    timed(partial(command, "copy", location, "--db", source), runs=1),
                    "",
                    "",
                ]
                folder = Path(tempfile.mkdtemp(dir=scratch))
                columns.append(
                    Subject(
                        location, folders, member, folder, stack.enter_context(served(location))
                    ).jobs()
                )
            rows = (
                [name, *(timed(job) for jobs in columns for job in jobs[name])]
                for name in columns[0]
            )
            headings = [
                f"{store}{it}"
                for store in ["", "PostgreSQL: "]
                for it in ["Command", "HTTP", "Python"]
            ]
            print_table([f"{size:,} models", *headings], rows)
            print(f"| Copy into it | {' | '.join(copying)} |")
        print(
            f"\nReading its {source.stat().st_size / 1e6:.3g} MB takes {timed(source.read_bytes)} ms."
        )


def main() -> None:
    parts = {it.__name__: it for it in (files, libraries)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the work folder")
    parser.add_argument("--only", action="append", choices=parts, help="may be repeated")
    options = parser.parse_args()
    with postgres.Server(shared_buffers="2GB", max_wal_size="4GB") as database:
        for name in options.only or parts:
            with tempfile.TemporaryDirectory() as scratch:
                parts[name](options.folder.resolve(), Path(scratch), database)


if __name__ == "__main__":
    main()
