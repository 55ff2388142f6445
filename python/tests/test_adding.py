"""Models that have no file, and libraries in memory."""

import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import akin3d
import numpy as np
import pytest
import trimesh

FLAT = ([[0, 0, 0], [1, 0, 0], [2, 0, 0]], [[0, 1, 2]])


def test_added_meshes_are_searched_verified_drawn_and_forgotten(empty, lump):
    turn = trimesh.transformations.rotation_matrix(1, [1, 2, 3])
    left = lump(0).apply_transform(np.diag([-1, 1, 1, 1]))
    plate = lump(1) + lump(2).apply_translation([200, 0, 0])
    meshes = {"z": lump(0), "left": left, "m": lump(1), "turned": lump(0).apply_transform(turn)}
    assert empty.add(meshes | {"plate": plate}).added == len(empty) == 5
    assert empty.paths() == ["z", "left", "m", "turned", "plate"]

    found = empty.search("z", 2)
    assert [(it.path, it.row, it.verdict) for it in found] == [
        ("turned", 3, "same"),
        ("left", 1, "mirrored"),
    ]
    assert found[1].extents == pytest.approx(left.extents, rel=1e-5)
    assert found._repr_html_().count("<img") == 2
    assert [it.path for it in empty.where_used("m", report="uses.html")] == ["plate"]
    empty.search("z", 2, report="found.html")
    assert [Path(it).read_text().count("<img") for it in ["uses.html", "found.html"]] == [1, 2]
    assert empty.groups().tolist() == [0, 0, 1, 0, 2]
    assert empty.forget(["left", "plate"]) == 2
    assert empty.paths() == ["z", "m", "turned"]


def test_ids_count_on_and_a_known_id_keeps_its_row(empty, lump):
    empty.add(lump(seed) for seed in range(11))
    empty.add([lump(11), lump(0)])
    assert empty.paths() == [str(row) for row in range(13)]
    report = empty.add([lump(20), lump(3)], np.array([2, 3]))
    assert (report.added, report.updated, report.unchanged, report.described) == (0, 1, 1, 1)
    expected = akin3d.describe(lump(20), "patches")["patches"]
    np.testing.assert_equal(empty.vectors("patches")["patches"][2], expected)
    assert empty.search(12)[0].id == 0


def test_a_bad_mesh_is_named_and_adds_nothing_unless_it_may_be_skipped(empty, lump):
    meshes, ids = [lump(0), FLAT, "absent.stl", lump(1), 7], [*"abcde"]
    with pytest.raises(akin3d.ModelError, match=r"meshes\[1\].*no surface"):
        empty.add(meshes[:4], ids[:4])
    with pytest.raises(akin3d.ArgumentError, match="2 meshes but 5 ids"):
        empty.add(map(lump, range(2)), ids)
    assert empty.paths() == []
    report = empty.add(meshes, ids, skip_bad=True)
    assert ([it.path for it in report.skipped], empty.paths()) == ([*"bce"], [*"ad"])


def test_added_meshes_get_later_descriptors_and_keep_imported_ones(empty, lump):
    empty.add([lump(0), lump(1)], ["b", "a"])
    empty.import_vectors("mine", [[1], [2]])
    assert empty.index(descriptors="voxel").described == 2
    empty.add([lump(2)], ["c"], descriptors="d2")
    assert empty.vectors("mine")["mine"].tolist() == [[1], [2]]
    expected = akin3d.describe_all(map(lump, range(3)), "voxel,d2")
    np.testing.assert_equal(empty.vectors("voxel,d2").columns, expected)
    empty.remove_vectors("mine")
    assert empty.paths() == ["b", "a", "c"]


def test_an_id_that_looks_like_a_path_is_never_cleaned_up(lump):
    Path("models").mkdir()
    lump(0).export("models/a.stl")
    library, copy = akin3d.Library("library.db"), Path("models/a (1).stl").resolve()
    library.index("models")
    with pytest.raises(akin3d.ArgumentError, match="indexed file"):
        library.add([lump(1)], library.paths())
    library.add(["models/a.stl"], [copy])
    lump(0).export(copy)
    assert len(library.duplicates("same")) == 1
    command = [sys.executable, "-m", "akin3d", "cleanup", "plan", "--allow-same", "--json"]
    assert json.loads(subprocess.check_output([*command, "--db", "library.db"]))["groups"] == []


def test_a_library_in_memory_writes_nothing_and_can_be_saved_and_pickled(lump, clusters):
    library, points = akin3d.Library(":memory:"), akin3d.Library(":memory:")
    library.add(map(lump, range(4)))
    points.import_vectors("points", clusters[:300])
    library.close()
    found = library.search(0)
    found._repr_html_()
    assert (len(library), len(points), list(Path().iterdir())) == (4, 300, [])
    saved = library.copy_to("saved.db")
    for copy in [saved, saved.copy_to(":memory:"), pickle.loads(pickle.dumps(library))]:
        assert copy != library and copy.search(0) == found


def test_threads_add_to_and_search_one_library_in_memory(lump):
    library = akin3d.Library(":memory:")
    library.add([lump(0), lump(0).apply_scale(2)], ["first", "large"])

    def work(seed):
        library.add([lump(seed)], [seed])
        return library.search(lump(0), 2)

    with ThreadPoolExecutor(4) as pool:
        for found in pool.map(work, range(1, 13)):
            assert [it.verdict for it in found] == ["same", "scaled"]
    assert len(library) == 14
