"""What every benchmark shares: finding the binary and the data, choosing parts, timing and printing."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter, process_time
from typing import Any, TypeVar

REPOSITORY = Path(__file__).resolve().parent.parent

Command = Sequence[str | Path]
Job = Callable[[], object]
Part = TypeVar("Part", bound=Callable[..., object])


@dataclass(frozen=True)
class Cost:
    """What one run of a command took, and what it printed."""

    cpu: float
    """Seconds of user and system time, with those of the children that it waited for."""
    wall: float
    """Seconds from start to end."""
    peak_bytes: int
    """The most resident memory. It is never below what this process had when it started the run."""
    stdout: str

    @property
    def document(self) -> Any:
        """What a run with --json printed."""
        return json.loads(self.stdout)


def binary() -> Path:
    """The binary that AKIN3D_BINARY names, or else the release build."""
    path = Path(os.environ.get("AKIN3D_BINARY", REPOSITORY / "target" / "release" / "akin3d"))
    if not path.is_file():
        sys.exit(f'{path} does not exist; run "cargo build --release"')
    return path.resolve()


def tool() -> Path:
    """The benchmarks' own program, which is built beside the binary."""
    path = binary().with_stem("akin3d-bench")
    if not path.is_file():
        sys.exit(f'{path} does not exist; run "cargo build --release --workspace"')
    return path


def data(name: str) -> Path:
    """A file or folder of the test data that AKIN3D_TEST_DATA names."""
    if "AKIN3D_TEST_DATA" not in os.environ:
        sys.exit(f"set AKIN3D_TEST_DATA to the folder that holds {name}")
    return Path(os.environ["AKIN3D_TEST_DATA"], name).resolve(strict=True)


def measure(words: Command) -> Cost:
    """Runs a command, which must succeed."""
    with tempfile.TemporaryFile() as output:
        start = perf_counter()
        process = subprocess.Popen(words, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        wall = perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            raise subprocess.CalledProcessError(process.returncode, words)
        output.seek(0)
        stdout = output.read().decode(errors="replace")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(usage.ru_utime + usage.ru_stime, wall, peak_bytes, stdout)


def cost_of(*words: str | Path) -> Cost:
    """Runs the binary with --json."""
    return measure([binary(), *words, "--json"])


def command(*words: str | Path) -> Any:
    """The document that the binary prints with --json."""
    return cost_of(*words).document


@dataclass(frozen=True)
class Library:
    """A file or an address to run commands on."""

    location: str | Path

    def cost_of(self, *words: str | Path) -> Cost:
        return cost_of(*words, "--db", self.location)

    def command(self, *words: str | Path) -> Any:
        return self.cost_of(*words).document


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Its path has no links, so it is the one that a library records."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder).resolve()


def fastest(runs: int, run: Callable[[], Cost]) -> Cost:
    """The quickest of several runs, which is the one that other work disturbed least."""
    return min((run() for _ in range(runs)), key=lambda cost: cost.wall)


@dataclass(frozen=True, order=True)
class Seconds:
    wall: float
    cpu: float
    """Of this process alone."""

    def __str__(self) -> str:
        return f"{self.wall:.2f} s, {self.cpu:.2f} s of CPU"


def timed(job: Job, runs: int = 1) -> Seconds:
    """The quickest of several calls in this process."""

    def once() -> Seconds:
        wall, cpu = perf_counter(), process_time()
        job()
        return Seconds(perf_counter() - wall, process_time() - cpu)

    return min(once() for _ in range(runs))


def milliseconds(seconds: float) -> str:
    """To two significant digits."""
    return f"{float(f'{1000 * seconds:.2g}'):,.10g}"


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, each row as soon as it is known."""
    print(f"\n| {' | '.join(headings)} |\n|---|{'--:|' * (len(headings) - 1)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


class Targets:
    """Prints figures beside their targets, and fails at the end if one was missed."""

    def __init__(self) -> None:
        self.missed = 0

    def at_most(self, name: str, figure: float, target: float) -> None:
        self._report(f"{name}: {figure:.3g} (at most {target:g})", figure <= target)

    def at_least(self, name: str, figure: float, target: float) -> None:
        self._report(f"{name}: {figure:.3g} (at least {target:g})", figure >= target)

    def _report(self, line: str, met: bool) -> None:
        self.missed += not met
        print("met   " if met else "MISSED", line, flush=True)

    def finish(self) -> None:
        sys.exit(1 if self.missed else 0)


def choose_parts(
    parser: argparse.ArgumentParser, *parts: Part
) -> tuple[list[Part], argparse.Namespace]:
    """Parses the command line, where --only names some of these functions."""
    named = {part.__name__: part for part in parts}
    parser.add_argument("--only", action="append", choices=named, help="may be repeated")
    options = parser.parse_args()
    return [named[name] for name in options.only or named], options


@dataclass(frozen=True)
class Run:
    """What `run_parts` gives each part."""

    scratch: Path
    options: argparse.Namespace
    targets: Targets

    def library(self, name: str = "library") -> Library:
        return Library(self.scratch / f"{name}.db")


def run_parts(parser: argparse.ArgumentParser, *parts: Callable[[Run], None]) -> None:
    """Runs the chosen parts, each in an empty folder, and fails if a target was missed."""
    (chosen, options), targets = choose_parts(parser, *parts), Targets()
    for part in chosen:
        with scratch_folder() as scratch:
            part(Run(scratch, options, targets))
    targets.finish()
