"""What every benchmark shares: finding the binary and the data, and measuring one command."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Any

REPOSITORY = Path(__file__).resolve().parent.parent

Command = Sequence[str | Path]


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


def command(*words: str | Path) -> Any:
    """The document that the binary prints with --json."""
    return json.loads(measure([binary(), *words, "--json"]).stdout)


def fastest(runs: int, run: Callable[[], Cost]) -> Cost:
    """The quickest of several runs, which is the one that other work disturbed least."""
    return min((run() for _ in range(runs)), key=lambda cost: cost.wall)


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
