"""How `diff`, `duplicates` and `search` do on two releases each of two printers' parts.

For `diff`, every file gets a random name, and the new ones are turned and moved at random.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
import trimesh
from inputs.copies import random_pose
from inputs.samples import table
from measure import Library, Run, Targets, command, cost_of, data, fastest, run_parts

RELEASES = {"voron": ("voron-2.4r1", "voron-2.4r2"), "prusa": ("prusa-mk3", "prusa-mk3s")}
random = np.random.default_rng(1)


def name_of(path: str | Path) -> str:
    return Path(path).relative_to(data("printers")).as_posix()


def successors(project: str) -> dict[str, str]:
    """The old parts that share over half of their surface with their successors."""
    rows = [row for row in table("printers/successors.tsv") if row["old"].startswith(project)]
    shares = ("old_on_new", "new_on_old")
    return {row["old"]: row["new"] for row in rows if all(float(row[it]) > 0.5 for it in shares)}


def other_hands() -> set[tuple[str, str]]:
    rows = table("printers/mirrors.tsv")
    return {(row[a], row[b]) for row in rows for a, b in ("ab", "ba")}


def scramble(release: str, folder: Path, turn: bool) -> dict[str, str]:
    """Copies a release's meshes under random names, and returns the true name of each."""
    folder.mkdir()
    names = {}
    for path in sorted(data(f"printers/{release}").rglob("*.[sS][tT][lL]")):
        mesh, copy = trimesh.load_mesh(path, process=False), folder / f"{random.bytes(6).hex()}.stl"
        if turn:
            mesh.apply_transform(random_pose(random, mesh.scale))
        mesh.export(copy)
        names[str(copy)] = name_of(path)
    return names


def check_diff(targets: Targets, project: str, work: Path) -> None:
    old, new = RELEASES[project]
    names = scramble(old, work / old, turn=False) | scramble(new, work / new, turn=True)
    pairs = command("diff", work / old, work / new)["pairs"]
    found, truth = {names[it["old"]]: names[it["new"]] for it in pairs}, successors(project)
    wrong = {old: found.get(old) for old, new in truth.items() if found.get(old) != new}
    for part, partner in wrong.items():
        print(f"    {part} went with {partner}")
    right = 100 * (1 - len(wrong) / len(truth))
    targets.at_least(f"of {len(truth)} {project} successors, % paired rightly", right, 90)
    hands = other_hands()
    crossed = sum(
        (truth[part], partner) in hands
        or any((part, twin) in hands and partner == its for twin, its in truth.items())
        for part, partner in wrong.items()
    )
    targets.at_most("left parts paired with right ones", crossed, 0)


def check_library(project: str, library: Library) -> None:
    library.command("index", *(data(f"printers/{it}") for it in RELEASES[project]))
    cost = library.cost_of("duplicates")
    found, truth = cost.document, successors(project)
    links = [[it["a"], it["b"]] for it in found["variants"] if min(it["shared"]) >= 0.5]
    links += [[it["path"] for it in group["members"]] for group in found["groups"]]
    families: dict[str, set[str]] = {}
    for link in links:
        family = set[str]().union(*(families.get(name_of(it), {name_of(it)}) for it in link))
        families |= dict.fromkeys(family, family)
    linked = sum(new in families.get(old, ()) for old, new in truth.items())
    print(f"`duplicates` relates {linked} of {len(truth)}, in {cost.cpu:.1f} s of CPU time")

    own_first = named = asked = 0
    for part, twin in sorted(other_hands()):
        if part in truth:
            results = library.command("search", data(f"printers/{part}"))["results"]
            order = [name_of(it["path"]) for it in results]
            if twin in order:
                asked += 1
                own_first += truth[part] in order[: order.index(twin)]
                named += results[order.index(twin)]["mirrored"]
    print(f"of {asked} searches, {own_first} have the successor before the other hand")
    print(f"and {named} name that hand as a mirror image")


def pairing(run: Run) -> None:
    for project in RELEASES:
        check_diff(run.targets, project, run.scratch)


def library(run: Run) -> None:
    for project in RELEASES:
        check_library(project, run.library(project))


def speed(run: Run) -> None:
    folders = [data(f"printers/{it}") for it in RELEASES["voron"]]
    cost = fastest(3, partial(cost_of, "diff", *folders, "--threads", "2"))
    print(f"the Voron diff takes {cost.cpu:.1f} s of CPU time")
    run.targets.at_most("the Voron diff on two threads, s", cost.wall, 5)


if __name__ == "__main__":
    run_parts(argparse.ArgumentParser(description=__doc__), pairing, library, speed)
