import fcntl
import json
import pickle
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import akin3d
import numpy as np
import pytest
import trimesh


def kinds(found):
    return [Path(it.path).parent.name for it in found]


def test_a_search_gives_what_the_command_prints(library, location):
    found = library.search("models/rod/rod0.stl", 5)
    command = [sys.executable, "-m", "akin3d", "search", "models/rod/rod0.stl", "-n", "5", "--json"]
    printed = json.loads(subprocess.check_output([*command, "--db", location]))["results"]
    assert [it.path for it in found] == [it["path"] for it in printed]
    assert [it.distance for it in found] == pytest.approx([it["distance"] for it in printed])
    assert kinds(found[:3]) == ["rod"] * 3


def test_every_kind_of_example_finds_its_own_kind(library):
    ring = trimesh.creation.torus(11, 2.5)
    examples = [ring, (ring.vertices, ring.faces), akin3d.describe(ring), library.search(ring)[0]]
    with ThreadPoolExecutor(4) as pool:
        for found in pool.map(lambda it: library.search(it, 3), examples):
            assert kinds(found) == ["ring"] * 3
    assert kinds(library.search(ring, folder="models/rod")) == ["rod"] * 4
    assert len(pickle.loads(pickle.dumps(library)).search(ring, 99)) == 12


def test_a_result_of_one_library_is_an_example_for_another(library):
    rings = akin3d.Library("rings.db")
    rings.index("models/ring")
    found = rings.search("models/ring/ring0.stl")[0]
    assert kinds(library.search(found, 2, unlike=Path("models/rod/rod0.stl"))) == ["ring"] * 2


def test_a_column_of_few_models_is_combined_only_when_it_is_named(library):
    library.import_vectors("few", np.eye(2), ["rod0", "rod1"])
    search = partial(library.search, "models/rod/rod0.stl", 99, method="equal-weights")
    assert (len(search()), len(search(descriptors="views,few"))) == (11, 1)


def test_an_imported_column_changes_no_other_method(library):
    def results():
        methods = ["default", "equal-weights", "entropy-selection", "entropy-combination"]
        found = [library.search("models/rod/rod0.stl", method=it) for it in methods]
        return found, dict(library.eval("folders", protocol="half-split", splits=3))

    library.label("folders")
    before = results()
    library.import_vectors("noise", np.random.default_rng(0).random((12, 4)), library.paths())
    found, scores = results()
    assert scores.pop("noise").r_precision < 1
    assert (found, scores) == before


def test_labels_train_classify_and_score_eval(library):
    assert (
        library.label({"rod0.stl": "thin", "rod1": "thin", "gone": "x", "rod2": None}).labelled == 2
    )
    assert library.classify(trimesh.creation.cylinder(1, 25)).label == "thin"
    scores = library.eval("folders", ["default", "views"]).methods
    assert (scores["default"].r_precision, scores["views"].nearest_neighbour) == (1, 1)


def test_an_imported_descriptor_is_scored_beside_the_others(library):
    ids = library.paths()
    order = np.arange(len(ids), dtype=float)[:, None]
    assert library.import_vectors("order", order, map(Path, ids)).vectors == 12
    np.testing.assert_equal(library.vectors("order").columns["order"], order)
    # At each of the two borders between folders, the later model is drawn across by the tie.
    assert library.eval("folders", "order").methods["order"].nearest_neighbour == pytest.approx(
        10 / 12
    )


def test_a_report_replaces_a_users_page_only_by_force(library):
    page = Path("index.html")
    page.write_text("mine")
    with pytest.raises(akin3d.Error, match="index.html"):
        library.eval("folders", report=".")
    assert page.read_text() == "mine"
    library.eval("folders", report=".", force=True)
    assert "akin3d evaluation" in page.read_text()


def test_duplicates_and_uses_are_found(library):
    shutil.copy("models/rod/rod1.stl", "models/copy.stl")
    rod = trimesh.load("models/rod/rod2.stl")
    (rod + rod.copy().apply_translation([50, 0, 0])).export("models/pair.stl")
    assert library.index().added == 2
    [group] = library.duplicates("identical").groups
    assert [Path(it.path).name for it in group.members] == ["copy.stl", "rod1.stl"]
    assert library.duplicates("identical", folder="models/rod").groups == []
    assert library.duplicates("identical", folder=["models/rod", "models/copy.stl"]).groups
    [usage] = library.where_used("models/rod/rod2.stl").results
    assert (Path(usage.path).name, usage.count, usage.placements[0].transform.shape) == (
        "pair.stl",
        2,
        (4, 4),
    )
    assert library.forget("models/rod") == 4


def test_a_notebook_gets_pictures_and_names_stay_text(library):
    Path("models/rod/rod1.stl").rename('models/rod/"><img onerror=x>.stl')
    library.index()
    page = library.search("models/rod/rod0.stl", 3)._repr_html_()
    assert page.count("<img") == page.count("data:image/png;base64,iVBORw0KGgo") == 3
    assert "&quot;&gt;&lt;img onerror=x&gt;.stl" in page


def test_errors_have_their_kinds(location):
    library = akin3d.Library(location)
    with pytest.raises(FileNotFoundError, match="no library here"):
        library.search("a.stl")
    library.import_vectors("points", np.eye(3))
    for call, cause in [
        (lambda: library.index([]), "no paths"),
        (lambda: library.index(".", descriptors="colour"), "not a descriptor"),
        (lambda: library.search("0", method="magic"), "not a method"),
        (lambda: library.search({"points": [1, 2]}), "3 finite numbers"),
        (lambda: library.search({"points": [1, 2, 3e38]}), "within"),
        (lambda: library.import_vectors("bad", [[0], [np.nan]]), r"vectors\[1\] holds NaN"),
        (lambda: library.eval({}, protocol="other"), "leave-one-out"),
    ]:
        with pytest.raises(akin3d.ArgumentError, match=cause):
            call()


def test_a_large_library_follows_definition_3_as_its_labels_change(location, clusters):
    library = akin3d.Library(location)
    columns = {"a": clusters, "b": np.roll(clusters, 7, axis=0) ** 2}
    for name, vectors in columns.items():
        library.import_vectors(name, vectors)
    classes = {row: row % 7 for row in range(0, 6000, 2)}
    library.label(classes)
    for query in [0, 11, 222]:
        expected = 0
        for vectors in columns.values():
            away = np.abs(vectors - vectors[query]).sum(axis=1)
            nearest = [row for row in away.argsort() if row in classes and row != query][:3]
            shares = np.unique([str(classes[row]) for row in nearest], return_counts=True)[1] / 3
            expected += away / away.max() / (1 - (shares * np.log2(shares)).sum())
        found = library.search(str(query), method="entropy-combination")
        assert [int(it.path) for it in found] == list(expected.argsort()[1:11])
        assert [it.distance for it in found] == pytest.approx(np.sort(expected)[1:11], rel=1e-4)
        # The next query's nearest get a class that is newer than the stored sheet of labels.
        later = dict.fromkeys([row for row in range(6000) if row % 60 in (11, 42)], "new")
        classes |= later
        library.label(later, add=True)
    assert library.classify("11").label == "new"


def test_broad_and_narrow_filters_give_the_best_that_pass(clusters):
    library = akin3d.Library("library.db")
    library.import_vectors("points", clusters)
    away = np.abs(clusters - clusters[0]).sum(axis=1)
    for text in ["1", "555"]:
        expected = [str(row) for row in away.argsort() if text in str(row)][:10]
        assert [it.path for it in library.search("0", method="points", name=text)] == expected


@pytest.fixture
def busy_library(write_models):
    """A library that another scan seems to hold, until the returned file is closed."""
    akin3d.Library("library.db").index(write_models(1))
    with open("library.db-lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield lock


def test_python_runs_while_a_call_waits(busy_library):
    waiting = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        scan = pool.submit(akin3d.Library("library.db").index, progress=lambda *_: waiting.set())
        assert waiting.wait(60)
        busy_library.close()
        assert scan.result().unchanged == 3


def test_ctrl_c_stops_a_call_and_the_library_stays_usable(busy_library):
    script = """
import akin3d
library = akin3d.Library("library.db")
try:
    library.index(progress=lambda stage, *_: print(stage, flush=True))
except KeyboardInterrupt:
    print(library.status().models)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as run:
        assert run.stdout.readline() == "Waiting for another scan\n"
        run.send_signal(signal.SIGINT)
        assert run.stdout.read().splitlines()[-1] == "3"


def test_a_piece_and_a_scan_find_their_part(library):
    part = trimesh.creation.icosphere(3)
    part.vertices *= [30, 20, 12] + 4 * np.sin(3 * part.vertices[:, [1, 2, 0]] + 1)
    part.export("models/part.stl")
    library.index()
    side = part.submesh([part.triangles_center[:, 2] > 0], append=True)
    noise = np.random.default_rng(0).normal(0, 0.05, (8000, 3))
    points = trimesh.sample.sample_surface(side, 8000, seed=0)[0] + noise
    for example in [side.copy().apply_scale(3), points, trimesh.PointCloud(points)]:
        first = library.search(example)[0]
        assert (Path(first.path).name, first.verdict) == ("part.stl", "within")
        assert first.shared == pytest.approx([1, side.area / part.area], abs=0.1)
    assert "nothing distinctive" in library.search(points * [1, 1, 0]).note
    with pytest.raises(akin3d.ModelError, match="n × 3"):
        library.search(points[:, :2])
