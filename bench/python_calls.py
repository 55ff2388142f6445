"""Times calls from Python beside the same calls from Rust, on the benchmark's test half."""

import json
import tempfile
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from time import perf_counter

import akin3d
from measure import Targets, binary, data, measure, tool

ROUNDS = 5


def main() -> None:
    targets, folder = Targets(), data("psb/test")
    files = sorted(folder.glob("*.off"))[::6]
    with tempfile.TemporaryDirectory() as scratch:
        locations = (Path(scratch, f"{number}.db") for number in range(2 * ROUNDS))
        ours, theirs = [], []
        for _ in range(3):
            theirs.append(measure([binary(), "index", folder, "--db", next(locations)]).wall)
            location, start = next(locations), perf_counter()
            akin3d.Library(location).index(folder)
            ours.append(perf_counter() - start)
        targets.at_most(
            f"index, Python over Rust's {min(theirs):.2f} s", min(ours) / min(theirs), 1.1
        )

        library = akin3d.Library(location)
        calls: dict[str, Callable[[Path, Path], object]] = {
            "describe": lambda file, _: akin3d.describe(file),
            "compare": akin3d.compare,
            "search": lambda file, _: library.search(file),
        }
        for name, call in calls.items():
            ours, theirs = [], []
            for _ in range(ROUNDS):
                theirs.append(
                    sum(json.loads(measure([tool(), "time", name, location, *files]).stdout))
                )
                start = perf_counter()
                for file, following in pairwise([*files, files[0]]):
                    call(file, following)
                ours.append(perf_counter() - start)
            each = 1000 * min(theirs) / len(files)
            targets.at_most(
                f"{name}, Python over Rust's {each:.2f} ms", min(ours) / min(theirs), 1.1
            )
    targets.finish()


if __name__ == "__main__":
    main()
