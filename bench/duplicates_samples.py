"""Verdicts on real files: sizes of fasteners, STEP beside STL, and one object in several formats."""

import csv
import itertools
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from duplicates import EXACT, INDEX, is_proved
from measure import Targets, command, data


def table(name: str) -> list[dict[str, str]]:
    with data(name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def verdict(a: Path, b: Path) -> str:
    try:
        return str(command("compare", a, b)["verdict"])
    except subprocess.CalledProcessError:
        return "refused"


def numbers(path: Path) -> list[float]:
    return [float(number.replace("_", ".")) for number in re.findall(r"\d+(?:[._]\d+)?", path.stem)]


def neighbouring_fasteners() -> list[tuple[Path, Path]]:
    files = [
        it
        for it in data("parts").rglob("*.stl")
        if "Fasteners" in it.parts and it.stat().st_size > 84
    ]
    files.sort(key=lambda path: (path.parent, numbers(path), path))
    return [(a, b) for a, b in itertools.pairwise(files) if a.parent == b.parent]


def check_fasteners(targets: Targets) -> None:
    neighbours = neighbouring_fasteners()
    verdicts = {pair: verdict(*pair) for pair in neighbours}
    print(f"{len(neighbours)} neighbouring sizes: {dict(Counter(verdicts.values()))}")
    unproved = [pair for pair, found in verdicts.items() if found in EXACT and not is_proved(*pair)]
    targets.at_most("neighbouring sizes called exact that are not", len(unproved), 0)

    with tempfile.TemporaryDirectory() as work:
        command(*INDEX, data("parts"), "--db", Path(work, "parts.db"))
        groups = command("duplicates", "--db", Path(work, "parts.db"))["groups"]
    copies = [
        (Path(it["copy_of"]), Path(it["path"])) for group in groups for it in group["members"][1:]
    ]
    print(f"{len(groups)} groups in parts/, with {len(copies)} copies")
    targets.at_most(
        "copies that libigl does not confirm", sum(not is_proved(*it) for it in copies), 0
    )


def check_step_beside_stl(targets: Targets) -> None:
    verdicts = Counter[str]()
    for row in table("pairs/pairs.tsv"):
        step, stl = (float(row[area] or "nan") for area in ("step_area", "stl_area"))
        if abs(stl - step) <= 0.02 * step:
            found = verdict(data("pairs") / row["step"], data("pairs") / row["stl"])
            verdicts[found] += 1
            if found not in (*EXACT, "remeshed", "near"):
                print(f"    {row['step']}: {found}")
    print(f"{verdicts.total()} STEP files beside their STL: {dict(verdicts)}")
    close = sum(verdicts[it] for it in (*EXACT, "remeshed", "near"))
    targets.at_least("near or closer, %", 100 * close / verdicts.total(), 95)


def check_formats(targets: Targets) -> None:
    objects: dict[str, list[str]] = {}
    for row in table("formats/MANIFEST.tsv"):
        if row["same_object"]:
            objects.setdefault(row["same_object"], []).append(row["path"])
    verdicts = Counter[str]()
    for a, b in (pair for files in objects.values() for pair in itertools.combinations(files, 2)):
        found = verdict(data("formats") / a, data("formats") / b)
        verdicts[found] += 1
        if found == "different":
            print(f"    {a} and {b}: different")
    print(f"{verdicts.total()} pairs of one object in two files: {dict(verdicts)}")
    targets.at_least("pairs with a verdict", verdicts.total() - verdicts["refused"], 40)


def main() -> None:
    targets = Targets()
    check_fasteners(targets)
    check_step_beside_stl(targets)
    check_formats(targets)
    targets.finish()


if __name__ == "__main__":
    main()
