"""Times a whole `search` process, and the 100-split report, on the benchmark's test half."""

import argparse
import tempfile
from functools import partial
from pathlib import Path

from measure import Targets, binary, data, fastest, measure

SEARCH_RUNS = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--descriptors", default="default", help="what the library holds")
    parser.add_argument("--only", choices=["search", "report"])
    arguments = parser.parse_args()
    models, labels = data("psb/test"), data("psb/classes/test.cla")
    targets = Targets()

    with tempfile.TemporaryDirectory() as scratch:

        def akin3d(*words: str | Path) -> list[str | Path]:
            return [binary(), *words, "--db", Path(scratch, "library.db")]

        measure(akin3d("index", models, "--descriptors", arguments.descriptors))
        measure(akin3d("label", labels))
        if arguments.only != "report":
            queries = {"a member": models / "m1119.off", "a new file": data("psb/train/m1118.off")}
            for kind, query in queries.items():
                for method in ["default", "entropy-selection"]:
                    search = partial(measure, akin3d("search", query, "--method", method))
                    milliseconds = 1000 * fastest(SEARCH_RUNS, search).wall
                    targets.at_most(f"search of {kind} by {method}, ms", milliseconds, 30)
        if arguments.only != "search":
            options = ["--protocol", "half-split", "--report", f"{scratch}/report"]
            cost = measure(akin3d("eval", "--labels", labels, *options))
            targets.at_most("report of 100 splits, s", cost.wall, 60)
    targets.finish()


if __name__ == "__main__":
    main()
