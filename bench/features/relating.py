"""How models are related: comparing them, finding duplicates, and cleaning those up."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import akin3d
from inputs.kit import STRAYS
from measure import Job, cost_of

from features.subject import Feature, Subject

Jobs = tuple[Job | None, Job | None, Job | None]

COPIES: list[akin3d.Verdict] = ["identical", "same"]


def compare(it: Subject) -> Iterator[Feature]:
    """The command and Python use no library here, so they stand in the file's columns alone."""
    is_remote = "://" in str(it.library.location)
    for feature in comparisons(it):
        yield replace(feature, command=None, python=None) if is_remote else feature


def comparisons(it: Subject) -> Iterator[Feature]:
    picture, page = it.scratch / "changes.png", it.scratch / "changes.html"
    old, new = it.kit.old, it.kit.new

    def pair(name: str, a: Path, b: Path, ids: str) -> Feature:
        return Feature(
            f"Compare with {name}",
            lambda: cost_of("compare", a, b),
            it.http(f"compare/{ids}"),
            lambda: akin3d.compare(a, b),
        )

    def drawn(name: str, a: Path, b: Path, ids: str) -> Feature:
        return Feature(
            f"Compare with {name}, with a picture",
            lambda: cost_of("compare", a, b, "--picture", picture),
            it.http(f"compare/{ids}/picture"),
            lambda: akin3d.compare(a, b, picture=picture),
        )

    for figure in it.kit.figures:
        size, a, id = f"{figure.triangles:,} triangles", figure.original, it.id(figure.original)
        for kind in (pair, drawn):
            yield kind(
                f"a revision of {size}", a, figure.revision, f"{id}/{it.id(figure.revision)}"
            )
        ids = f"{id}/{it.upload(figure.supported)}"
        yield pair(f"a supported copy of {size}", a, figure.supported, ids)
    yield Feature(
        "Diff",
        lambda: cost_of("diff", old, new),
        it.http("diff", old=old, new=new),
        lambda: akin3d.diff(old, new),
    )
    yield Feature(
        "Diff, with a report",
        lambda: cost_of("diff", old, new, "--report", page),
        it.http("diff", old=old, new=new, download="html"),
        lambda: akin3d.diff(old, new, report=page),
    )


def remembered(it: Subject) -> dict[str, Jobs]:
    """What a library works out when it is first asked, and then keeps."""
    part = it.kit.plated
    return {
        "Copies": (
            it.command("duplicates", "--verdict", ",".join(COPIES)),
            it.http("duplicates", kind="copies"),
            lambda: it.python.duplicates(COPIES),
        ),
        "Duplicates with all verdicts": (
            it.command("duplicates"),
            it.http("duplicates", kind="variants"),
            lambda: it.python.duplicates(),
        ),
        "Groups for a split": (None, None, lambda: it.python.groups()),
        "Where used": (
            it.command("where-used", part),
            it.http(f"models/{it.id(part)}/uses"),
            lambda: it.python.where_used(part),
        ),
    }


def first_use(it: Subject) -> Iterator[Feature]:
    """Each run has a new copy of the library."""
    rows: dict[str, Jobs] = {
        **remembered(it),
        "Search with `--parts`": (it.command("search", it.kit.member, "--parts"), None, None),
        "List a page of designs": (None, it.http("models", fold="true"), None),
    }
    roots = [root["path"] for root in it.python.status().roots]
    empty: list[str] = []
    yield Feature(
        "Index, at first",
        command=lambda: cost_of("index", *roots, "--db", empty.pop()),
        python=lambda: akin3d.Library(empty.pop()).index(roots),
        before=lambda: empty.append(it.empty()),
        runs=1,
    )
    for name, jobs in rows.items():
        yield Feature(f"{name}, at first", *jobs, before=it.open_copy, runs=1)


def run_each(jobs: Jobs) -> None:
    """The page asks for other verdicts than the command, and each answer is kept apart."""
    for job in filter(None, jobs):
        job()


def duplicates(it: Subject) -> Iterator[Feature]:
    for name, jobs in remembered(it).items():
        yield Feature(f"{name}, again", *jobs, prepare=partial(run_each, jobs))
    yield Feature(
        "Duplicates in one folder, again",
        it.command("duplicates", "--folder", it.kit.folder),
        it.http("duplicates", kind="variants", folder=it.kit.folder),
        lambda: it.python.duplicates(folder=it.kit.folder),
        prepare=it.command("duplicates", "--folder", it.kit.folder),
    )
    downloads = it.kit.new
    yield Feature(
        "Duplicates against a folder",
        command=it.command("duplicates", "--against", downloads),
        python=lambda: it.python.duplicates(against=downloads),
    )
    pair = it.kit.member, it.kit.stray
    mark = "/api/distinct/{}/{}".format(*map(it.id, pair))
    yield Feature(
        "Mark a pair as no duplicates",
        it.command("not-duplicate", *pair),
        lambda: it.server.request("PUT", mark),
        after=it.command("not-duplicate", "--forget", *pair),
    )


def cleanup(it: Subject) -> Iterator[Feature]:
    """Only the kit's own strays are moved, whatever else the library holds."""
    file, strays = it.scratch / "plan.txt", it.kit.strays
    planned: dict[str, Any] = {"allow_same": False}
    runs: list[str] = []

    def plan() -> None:
        it.library.command("cleanup", "plan", file, "--folder", strays)
        groups = it.get("cleanup/plan", folder=strays, limit=1000)["groups"]
        assert len(groups) == STRAYS
        planned["groups"] = [
            {side: [model["id"] for model in group[side]] for side in ("keep", "move")}
            for group in groups
        ]

    def plan_and_apply() -> None:
        plan()
        apply_over_http()

    def apply_over_http() -> None:
        runs.append(it.server.request("POST", "/api/cleanup/runs", planned)["run"])

    undo = it.command("cleanup", "undo")
    whole = it.command("cleanup", "plan")
    yield Feature("Plan a clean-up", whole, it.http("cleanup/plan"), prepare=whole)
    yield Feature(
        f"Apply a plan of {STRAYS} copies",
        it.command("cleanup", "apply", file),
        apply_over_http,
        before=plan,
        after=undo,
        runs=2,
    )
    yield Feature(
        "Undo it",
        undo,
        lambda: it.server.request("POST", f"/api/cleanup/runs/{runs[-1]}/undo"),
        before=plan_and_apply,
        runs=2,
    )
