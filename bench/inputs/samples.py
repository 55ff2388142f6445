"""The tables and labels that come with the test data."""

import csv
import re
from itertools import pairwise
from pathlib import Path

from measure import data


def table(name: str) -> list[dict[str, str]]:
    with data(name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def psb_classes(half: str) -> dict[Path, str]:
    """The class of each model in the Princeton Shape Benchmark's "train" or "test" half."""
    folder, words = (
        data(f"psb/{half}"),
        iter(data(f"psb/classes/{half}.cla").read_text().split()[4:]),
    )
    listed = {
        folder / f"m{next(words)}.off": label
        for label, _, count in zip(words, words, words, strict=True)
        for _ in range(int(count))
    }
    return {file: label for file, label in listed.items() if file.exists()}


def step_files(name: str) -> list[Path]:
    return sorted(it for it in data(name).rglob("*") if it.suffix.lower() in (".step", ".stp"))


def neighbouring_fasteners() -> list[tuple[Path, Path]]:
    """Each screw, nut or washer with the next size of its family."""

    def sizes(path: Path) -> list[float]:
        return [float(it.replace("_", ".")) for it in re.findall(r"\d+(?:[._]\d+)?", path.stem)]

    files = [
        it
        for it in data("parts").rglob("*.stl")
        if "Fasteners" in it.parts and it.stat().st_size > 84
    ]
    files.sort(key=lambda path: (path.parent, sizes(path), path))
    return [(a, b) for a, b in pairwise(files) if a.parent == b.parent]
