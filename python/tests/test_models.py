import subprocess
import sys
import venv
from pathlib import Path

import akin3d
import numpy as np
import pytest
import trimesh

CARRIER = Path(__file__).parents[2] / "tests/revisions/stale/carrier.step"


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


def test_polygons_are_cut_as_a_files_are():
    # The first face is concave, so a fan from its first corner would cover too much.
    points = [[4, 0, 0], [1, 1, 0], [0, 4, 0], [0, 0, 0], [0, 0, 3], [4, 0, 3]]
    for faces in [[[0, 1, 2, 3], [3, 0, 5, 4]], [[0, 1, 2, 3], [3, 0, 4]]]:
        lines = [f"v {x} {y} {z}" for x, y, z in points]
        lines += ["f " + " ".join(str(it + 1) for it in face) for face in faces]
        Path("model.obj").write_text("\n".join(lines) + "\n")
        np.testing.assert_equal(akin3d.describe([points, faces]), akin3d.describe("model.obj"))


def test_a_bad_mesh_in_a_batch_is_named_or_leaves_a_row_of_nan():
    models = [lopsided(), (TRIANGLE, [[0, 1, 1]]), None, trimesh.creation.box()]
    with pytest.raises(akin3d.ModelError, match=r"models\[1\].*no surface"):
        akin3d.describe_all(models[:2])
    with pytest.warns(match=r"2 skipped; the first is models\[1\]"):
        rows = akin3d.describe_all(iter(models), "voxel", skip_bad=True)["voxel"]
    assert np.isnan(rows).all(axis=1).tolist() == [False, True, True, False]
    np.testing.assert_equal(rows[3], akin3d.describe(models[3], "voxel")["voxel"])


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
        ((TRIANGLE, [[0, 1]]), akin3d.ModelError, "three or more"),
        ((TRIANGLE, [0, 1, 2]), akin3d.ModelError, "for each face"),
        (([[0, 0, np.nan], *TRIANGLE], [[0, 1, 2]]), akin3d.ModelError, "vertex 0 .* not finite"),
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


def test_the_reading_process_finds_a_package_that_was_put_on_the_path_at_run_time():
    folders = [str(Path(it.__file__).parents[1]) for it in [akin3d, np]]
    script = f"import sys; sys.path += {folders}; import akin3d; akin3d.read({str(CARRIER)!r})"
    venv.create("bare")
    subprocess.run(["bare/bin/python", "-I", "-c", script], check=True)


def test_the_package_is_the_command_too():
    command = [sys.executable, "-m", "akin3d"]
    assert subprocess.check_output([*command, "--version"], text=True).split() == [
        "akin3d",
        akin3d.__version__,
    ]
    assert subprocess.run([*command, "status"], check=False).returncode == 1
