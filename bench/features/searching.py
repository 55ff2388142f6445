"""Finding models: by an example, by browsing, and by words or a picture."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import akin3d

from features.subject import Feature, Subject

PAPER = "entropy-combination"


def search(it: Subject) -> Iterator[Feature]:
    member, unknown, id = it.kit.member, it.kit.unknown, it.id(it.kit.member)

    def by_member(name: str, /, *words: str, **options: Any) -> Feature:
        query = {key: str(value).lower() for key, value in options.items()}
        return Feature(
            f"Search by a member{name}",
            it.command("search", member, *words),
            it.http("search", like=id, **query),
            lambda: it.python.search(member, **options),
        )

    def by_file(name: str, file: Path, *sought: Path) -> Feature:
        def check() -> None:
            if sought and Path(it.python.search(file)[0].path) not in sought:
                print(f"\nThe search by {name} misses its original.")

        return Feature(
            f"Search by {name}",
            it.command("search", file),
            lambda: it.get("search", like=it.upload(file)),
            lambda: it.python.search(file),
            prepare=check,
        )

    yield by_member("")
    yield by_member(", with a broad filter", "--format", "ply", format="ply")
    yield by_member(", with a narrow filter", "--name", "777", name="777")
    yield by_member(", of the same size", "--same-size", same_size=True)
    yield by_member(", by `fused`", "--method", "fused", method="fused")
    yield by_member(", by the paper's method", "--method", PAPER, method=PAPER)
    yield Feature(
        "Search by a member, one for each design", http=it.http("search", like=id, fold="true")
    )
    page = it.scratch / "search.html"
    yield Feature(
        "Search by a member, with a report",
        it.command("search", member, "--report", page),
        it.http("search", like=id, download="html"),
        lambda: it.python.search(member, report=page),
    )
    yield Feature(
        "Search by a member and an unlike",
        it.command("search", member, "--unlike", unknown),
        lambda: it.get("search", like=id, unlike=it.upload(unknown)),
        lambda: it.python.search(member, unlike=[unknown]),
    )
    yield Feature(
        "Search by a member that a plate holds",
        it.command("search", it.kit.plated),
        it.http("search", like=it.id(it.kit.plated)),
        lambda: it.python.search(it.kit.plated),
    )
    yield by_file("a new file", unknown)
    for figure in it.kit.figures:
        size, held = f"{figure.triangles:,} triangles", (figure.original, figure.revision)
        yield by_file(f"a supported copy of {size}", figure.supported, *held)
        yield by_file(f"a piece of {size}", figure.piece, *held)
        yield by_file(f"a scan of {size}", figure.scan, *held)
    yield Feature(
        "Classify",
        it.command("classify", member),
        it.http(f"models/{id}/suggestions"),
        lambda: it.python.classify(member),
    )


def browse(it: Subject) -> Iterator[Feature]:
    id, strays = it.id(it.kit.member), it.kit.strays

    def of_designs(name: str, path: str, **query: object) -> Feature:
        job = it.http(path, fold="true", **query)
        return Feature(name, http=job, prepare=job)

    def relabel() -> None:
        it.server.request("PUT", f"/api/models/{id}/label", {"class": "strays"})

    yield Feature("Status", it.command("status"), it.http("status"), lambda: it.python.status())
    yield Feature("List the classes", it.command("label"), it.http("classes"))
    yield Feature(
        "List a folder",
        it.command("search", "--folder", strays),
        it.http("models", folder=strays, limit=1000),
        lambda: it.python.search(folder=strays),
    )
    yield Feature("List a page by size", http=it.http("models", order="size"))
    yield of_designs("List a page of designs", "models")
    yield of_designs("List designs by words", "models", words="design 7")
    yield of_designs("List folders by words", "folders", words="design 7")
    yield Feature("List a page after an edit", http=it.http("models", fold="true"), before=relabel)
    yield Feature("List a model's relatives", http=it.http(f"models/{id}/relatives"))
    for figure in it.kit.figures:
        model = f"models/{it.id(figure.original)}"
        yield Feature(f"View {figure.triangles:,} triangles", http=it.http(f"{model}/mesh"))


def vision(it: Subject) -> Iterator[Feature]:
    image, file = akin3d.picture(it.kit.unknown), it.scratch / "picture.png"
    file.write_bytes(image)
    yield Feature(
        "Search by words",
        it.command("search", "--text", "a chair"),
        it.http("search", text="a chair"),
        lambda: it.python.search(text="a chair"),
        prepare=lambda: (it.get("search", text="a cup"), it.python.search(text="a cup")),
    )
    yield Feature(
        "Search by a picture",
        it.command("search", file),
        lambda: it.server.request("POST", "/api/search", image),
        lambda: it.python.search(image),
    )
    yield Feature(
        "Search by a new file, with `vision`",
        it.command("search", it.kit.unknown),
        lambda: it.get("search", like=it.upload(it.kit.unknown)),
        lambda: it.python.search(it.kit.unknown),
    )
