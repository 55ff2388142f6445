import multiprocessing
import subprocess
import sys
from pathlib import Path

import akin3d
import numpy as np
import pytest
import trimesh


def lopsided():
    arm = trimesh.creation.box([9, 1, 2]).apply_translation([5, 1, 3])
    return trimesh.creation.box([2, 4, 8]) + arm


def test_a_file_a_trimesh_a_scene_and_arrays_are_described_alike():
    mesh = lopsided()
    mesh.export("model.off")
    expected = akin3d.describe(Path("model.off"))
    assert {name: len(vector) for name, vector in expected.items()} == {
        "views": 2496,
        "patches": 512,
        "normals": 512,
        "geodesic": 64,
    }
    awkward = np.asfortranarray(mesh.vertices.astype(">f4")), mesh.faces.astype("u2")
    for given in [mesh, mesh.scene(), (mesh.vertices.tolist(), mesh.faces.tolist()), awkward]:
        np.testing.assert_equal(akin3d.describe(given), expected)
    np.testing.assert_equal(akin3d.describe(akin3d.read("model.off")), expected)


def test_distances_follow_each_descriptors_own_rule():
    models = [lopsided(), trimesh.creation.icosphere(2), trimesh.creation.box()]
    rows = akin3d.describe_all(models, ["voxel", "views"])
    by_hand = np.abs(rows["voxel"] - rows["voxel"][0]).sum(axis=1)
    np.testing.assert_allclose(
        akin3d.distances("voxel", rows["voxel"][0], rows["voxel"]), by_hand, 1e-5
    )
    turned = lopsided().apply_transform(trimesh.transformations.rotation_matrix(1, [1, 2, 3]))
    away = akin3d.distances("views", akin3d.describe(turned, "views")["views"], rows["views"])
    assert away[0] < 0.2 * away[1:].min()


def test_compare_finds_the_transform_between_two_meshes():
    move = trimesh.transformations.rotation_matrix(1, [1, 2, 3], [4, 5, 6]) @ np.diag([2, 2, 2, 1])
    found = akin3d.compare(lopsided(), lopsided().apply_transform(move))
    assert (found.verdict, found.scale) == ("scaled", pytest.approx(2))
    np.testing.assert_allclose(found.transform, move, atol=1e-3)


TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]


@pytest.mark.parametrize(
    ("model", "error", "cause"),
    [
        ("absent.stl", FileNotFoundError, "absent.stl"),
        (Path(__file__), akin3d.ModelError, "test_models.py"),
        ((TRIANGLE, [[0, 1, 3]]), akin3d.ModelError, "does not have"),
        ((TRIANGLE, [[0, 1, -1]]), akin3d.ModelError, "does not have"),
        ((TRIANGLE, [[0, 1, 1]]), akin3d.ModelError, "no surface"),
        ((TRIANGLE, [[0, 1, 2.5]]), akin3d.ModelError, "integers"),
        ((TRIANGLE, [[0, 1, 2, 0]]), akin3d.ModelError, "triangles"),
        (([[0, 0, np.nan], *TRIANGLE], [[0, 1, 2]]), akin3d.ModelError, "not finite"),
        (trimesh.Trimesh(), akin3d.ModelError, "no surface"),
        (np.zeros((9, 3)), TypeError, "not ndarray"),
    ],
)
def test_a_bad_model_raises_an_error_that_names_the_cause(model, error, cause):
    with pytest.raises(error, match=cause):
        akin3d.describe(model)


def test_the_reading_process_imports_nothing_from_the_working_folder():
    Path("akin3d.py").write_text("raise SystemExit(3)")
    trimesh.creation.box([1, 2, 3]).export("box.glb")
    script = "import akin3d; print(len(akin3d.read('box.glb')[1]))"
    assert subprocess.check_output([sys.executable, "-P", "-c", script]) == b"12\n"


@pytest.mark.filterwarnings("ignore:.*fork.*")
def test_a_fork_is_told_why_it_cannot_work():
    akin3d.describe(lopsided())
    with (
        multiprocessing.get_context("fork").Pool(1) as pool,
        pytest.raises(RuntimeError, match="spawn"),
    ):
        pool.apply(akin3d.describe, [lopsided()])


def test_the_package_is_the_command_too():
    command = [sys.executable, "-m", "akin3d"]
    assert subprocess.check_output([*command, "--version"], text=True).split() == [
        "akin3d",
        akin3d.__version__,
    ]
    assert subprocess.run([*command, "status"], check=False).returncode == 1
