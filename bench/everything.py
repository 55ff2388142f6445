"""Times every feature through the command, HTTP and Python, on both stores, as Markdown tables.

Figures are in milliseconds. A command is a whole process, and the other two have the library open.
Each library holds --size generated models and the 285 of inputs/kit.py. It is made on first use,
from WORK/SIZE.db if scale.py has built that, and stays in WORK/everything until you delete it.
"""

import argparse
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from features import files, records, relating, searching
from features.subject import INTERFACES, Feature, Subject
from features.workspace import STORES, Workspace, tell
from inputs.files import WRITERS, inputs
from measure import print_table, timed

Features = Callable[[Subject], Iterator[Feature]]

OF_A_LIBRARY: list[Features] = [
    searching.search,
    searching.browse,
    relating.duplicates,
    relating.cleanup,
    records.arrays,
    records.changes,
]
SIZES = [20, 100_000]
# Each figure of a first use costs a new library.
LARGEST_FOR_FIRST_USE = 1000
HEADINGS = {"command": "Command", "http": "HTTP", "python": "Python"}


class Tables:
    def __init__(self, workspace: Workspace, options: argparse.Namespace) -> None:
        self.workspace, self.options = workspace, options
        self.sizes: list[int] = options.size or SIZES
        self.stores: list[str] = options.store or [*STORES]
        self.interfaces: list[str] = options.interface or [*INTERFACES]

    def is_wanted(self, row: str) -> bool:
        matches = partial(re.search, string=row, flags=re.IGNORECASE)
        return bool(matches(self.options.rows)) and not any(map(matches, self.options.without))

    def prepared(self, features: Features, subject: Subject) -> list[Feature]:
        wanted = [it for it in features(subject) if self.is_wanted(it.name)]
        for feature in wanted:
            tell(f"Preparing for “{feature.name}”", timed(feature.prepare).wall)
        return wanted

    def of_library(self, features: Features, kind: str, size: int) -> None:
        with ExitStack() as stack:
            subjects, columns = [], []
            for store in self.stores:
                if store == "postgres" and not self.workspace.has(kind, size, store):
                    # What the file works out now is copied with it.
                    with self.workspace.subject(kind, size, "sqlite") as subject:
                        self.prepared(features, subject)
                subjects.append(stack.enter_context(self.workspace.subject(kind, size, store)))
                columns.append(self.prepared(features, subjects[-1]))

            def cells(row: tuple[Feature, ...]) -> Iterator[str]:
                yield row[0].name
                for feature in row:
                    for subject in subjects:
                        subject.settle()
                    yield from map(feature.cell, self.interfaces)

            headings = [f"{STORES[a]}: {HEADINGS[b]}" for a in self.stores for b in self.interfaces]
            if columns[0]:
                rows = ([*cells(row)] for row in zip(*columns, strict=True))
                print_table([f"{size:,} models", *headings], (it for it in rows if any(it[1:])))

    def libraries(self, features: Features) -> None:
        for size in self.sizes:
            self.of_library(features, "used", size)

    def compare(self) -> None:
        self.of_library(relating.compare, "used", min(self.sizes))

    def first_use(self) -> None:
        self.of_library(relating.first_use, "unused", min(*self.sizes, LARGEST_FOR_FIRST_USE))

    def vision(self) -> None:
        for size in self.sizes:
            self.of_library(searching.vision, "vision", size)

    def files(self) -> None:
        """The stores differ only in indexing, so other rows are timed on the first."""
        paths = inputs(self.workspace.work / "inputs", self.options.file or [*WRITERS])

        def rows() -> Iterator[list[str]]:
            for store in self.stores:
                is_first = store == self.stores[0]
                with self.workspace.subject("used", SIZES[0], store) as subject:
                    for name, interface, cell in files.rows(subject):
                        is_chosen = self.is_wanted(name) and interface in (None, *self.interfaces)
                        if is_chosen and (is_first or name == "`index`"):
                            yield [
                                name if is_first else f"{name}, {STORES[store]}",
                                *map(cell, paths),
                            ]

        print_table(["One file", *(f"`{it.name}`" for it in paths)], rows())


def main() -> None:
    parts: dict[str, Callable[[Tables], None]] = {
        **{it.__name__: partial(Tables.libraries, features=it) for it in OF_A_LIBRARY},
        **{
            it.__name__: it
            for it in (Tables.compare, Tables.first_use, Tables.files, Tables.vision)
        },
    }
    parser = argparse.ArgumentParser(description=__doc__, epilog="All but --rows may be repeated.")
    parser.add_argument("work", type=Path, metavar="WORK", help="a folder with room for 10 GB")
    several = partial(parser.add_argument, action="append")
    several("--only", choices=parts, help="default: all but vision, which downloads its model")
    several("--size", type=int, help=f"default: {SIZES}")
    several("--store", choices=STORES, help="postgres needs initdb on the PATH")
    several("--interface", choices=INTERFACES)
    several("--file", choices=WRITERS, help="the columns of the part files")
    parser.add_argument("--rows", default="", metavar="REGEX", help="only rows of such names")
    several("--without", default=[], metavar="REGEX", help="no rows of such names")
    options = parser.parse_args()
    with Workspace(options.work.resolve()) as workspace:
        for name in options.only or [it for it in parts if it != "vision"]:
            parts[name](Tables(workspace, options))


if __name__ == "__main__":
    main()
