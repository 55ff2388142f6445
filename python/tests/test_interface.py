"""Errors, help, and how results behave."""

import doctest
import inspect
import pickle
import pydoc
import re
import shutil
from pathlib import Path

import akin3d
import numpy as np
import pytest

TRIANGLE = ([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]])
METHODS = {name: it for name, it in inspect.getmembers(akin3d.Library) if not name.startswith("_")}
FUNCTIONS = {name: it for name, it in inspect.getmembers(akin3d, inspect.isfunction)}
NEEDED = {
    "example": TRIANGLE,
    "queries": [TRIANGLE],
    "meshes": [TRIANGLE],
    "models": [TRIANGLE],
    "model": TRIANGLE,
    "a": TRIANGLE,
    "b": TRIANGLE,
    "labels": "folders",
    "matrices": {"mine": [[0]]},
    "vectors": [[1]],
    "query": [1],
}


@pytest.fixture
def location():
    return "library.db"


def test_every_argument_of_the_wrong_type_is_named_in_an_error_of_the_package(library):
    calls = [akin3d.Library, *FUNCTIONS.values(), *(getattr(library, it) for it in METHODS)]
    tried = 0
    for call in calls:
        parameters = inspect.signature(call).parameters
        required = [name for name, it in parameters.items() if it.default is it.empty]
        sound = {name: NEEDED.get(name, "x") for name in required}
        for name, parameter in parameters.items():
            for wrong in [object(), [object()], *([] if parameter.default is None else [None])]:
                if (name, wrong.__class__) in [("ids", list), ("labels", list), ("train", list)]:
                    continue
                with pytest.raises(akin3d.ArgumentError, match=name):
                    call(**sound | {name: wrong})
                tried += 1
    assert tried > 10 * len(calls)


def test_arguments_of_the_wrong_value_say_what_is_wrong(library):
    for call, cause in [
        (lambda: library.search(TRIANGLE, n=2.0), "n must be a whole number, not float"),
        (lambda: library.search(TRIANGLE, -1), "n must be from 0"),
        (lambda: library.search(TRIANGLE, fits=(1, 2)), "fits must be three"),
        (lambda: library.search(TRIANGLE, max_size=np.nan), "max_size must be 0 or more"),
        (lambda: library.search(np.zeros(5)), "example: give a vector with its name"),
        (lambda: library.search(["a.stl", "b.stl"]), "example must be a path"),
        (lambda: library.search(like=[TRIANGLE, 1.5]), r"like\[1\]"),
        (lambda: library.search_many(np.zeros((2, 5))), "queries: give vectors with their name"),
        (lambda: library.search_many([TRIANGLE], 2**40), "8 GiB"),
        (lambda: library.search_many([TRIANGLE], method="magic"), "not a method"),
        (lambda: library.kneighbors_graph(12), "k must be less than"),
        (lambda: library.kneighbors_graph(2, mode="near"), "mode must be"),
        (lambda: library.pairwise_distances(rows=[0, 12]), r"rows\[1\] is 12"),
        (lambda: library.eval([1, 2]), "labels has 2 classes for 12 rows"),
        (lambda: library.eval("folders", sweeps="all"), "sweeps"),
        (lambda: library.eval("folders", matrices={"m": np.eye(3)}), "must be 12 × 12"),
        (lambda: library.eval("folders", matrices={"default": np.eye(12)}), "method's name"),
        (lambda: library.groups("alike"), 'verdicts: "alike"'),
        (lambda: library.add([TRIANGLE] * 2, "ab"), "ids must be a list"),
        (lambda: library.add([TRIANGLE] * 2, ["a", "a"]), r"ids\[0\] and ids\[1\]"),
        (lambda: library.add(TRIANGLE), "meshes must be a list of models"),
        (lambda: library.import_vectors("x", [[1], [2, 3]]), "vectors must be an array"),
        (lambda: akin3d.describe_all("one.off"), "models must be a list of models"),
    ]:
        with pytest.raises(akin3d.ArgumentError, match=cause):
            call()


def test_numpy_scalars_and_a_mesh_in_a_list_are_taken(library, lump):
    mesh = lump(0)
    pair, expected = [mesh.vertices, mesh.faces], library.search(mesh, 2, max_size=99)
    assert library.search(pair, np.int64(2), max_size=np.float32(99)) == expected
    assert library.search(n=2, like=pair, max_size=99, same_size=np.False_) == expected


def test_results_are_equal_hashable_sized_and_shown_as_tables(library):
    shutil.copy("models/rod/rod0.stl", "models/rod/<i>.stl")
    library.index()
    library.label("folders")
    rod = "models/rod/rod0.stl"
    for call, length in [
        (lambda: library.search(rod, 4), 4),
        (lambda: library.search(folder="models/ring"), 4),
        (lambda: library.duplicates("identical"), 1),
        (lambda: library.duplicates("identical")[0], 2),
        (lambda: library.where_used(rod), 1),
        (lambda: library.eval("folders", ["default", "views"]), 2),
        (library.vectors, 13),
        (library.status, None),
        (library.index, None),
        (lambda: library.classify(rod), None),
        (lambda: akin3d.compare(rod, "models/rod/rod1.stl"), None),
        (lambda: akin3d.diff("models/rod", "models/ring"), None),
    ]:
        result = call()
        assert len({result, call(), pickle.loads(pickle.dumps(result))}) == 1
        assert length is None or len(result) == length
        page = result._repr_html_()
        assert page.count("<tr>") == 1 + len(result.table()) > 1 and "<i>" not in page
    assert library.search(rod, 4) != library.search(rod, 3)
    assert library.vectors("views") != library.vectors("normals")
    assert {library} == {akin3d.Library("library.db")}


def test_help_is_short_and_its_examples_run(lump, write_models):
    assert (
        max(map(len, pydoc.render_doc(akin3d.Library, renderer=pydoc.plaintext).split("\n"))) < 400
    )
    folder = write_models(3)
    (folder / "ring").rename(folder / "gear")
    for number in range(3):
        (folder / f"gear/ring{number}.stl").rename(folder / f"gear/gear{number}.stl")
    for copy in ["v1", "v2", "downloads"]:
        shutil.copytree(folder / "rod", copy)
    mesh = lump(0)
    mesh.export("bracket.stl")
    base = akin3d.Library("base.db")
    base.index(folder)
    base.label("folders")
    for name, documented in {
        "package": akin3d,
        "class": akin3d.Library,
        **FUNCTIONS,
        **METHODS,
    }.items():
        examples = doctest.DocTestParser().get_examples(inspect.getdoc(documented))
        assert examples, name
        names = {"akin3d": akin3d, "library": base.copy_to(":memory:"), "mesh": mesh}
        names |= {"vertices": mesh.vertices, "faces": mesh.faces}
        exec("".join(it.source for it in examples), names)  # noqa: S102


def test_a_report_names_its_settings_and_keeps_each_methods_look(library):
    library.import_vectors("mine", np.random.default_rng(0).random((12, 3)), library.paths())
    library.eval("folders", protocol="half-split", splits=2, report="report")
    page = Path("report/index.html").read_text()
    assert re.search(r"distances of default, .*oracle: views \(", page)
    assert "Scored only alone: mine (l1)." in page

    def looks(figure):
        legend = r'<path [^>]* d="([^"]*)" fill="([^"]*)"/>\n<text[^>]*"start">([\w-]+)'
        drawing = Path(f"report/{figure}.svg").read_text()
        return {name: (marker, colour) for marker, colour, name in re.findall(legend, drawing)}

    by_k, singles, combinations = map(looks, ["figure-2", "figure-4", "figure-5"])
    assert {"mine", "default"} <= combinations.keys()
    assert len(set(combinations.values())) == len(combinations)
    assert singles["mine"] == combinations["mine"]
    assert by_k["entropy-selection"] == singles["entropy-selection"]
    bars = Path("report/figure-6.svg").read_text()
    assert f'stroke="{combinations["default"][1]}" stroke-width="18"' in bars
    assert all(f">{it}</text>" in Path("report/tiers.svg").read_text() for it in ["rod", "plate"])
