import os
from pathlib import Path

import akin3d
import numpy as np
import pytest
import trimesh


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ["HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"]:
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    monkeypatch.delenv("AKIN3D_DB", raising=False)


def place(request):
    if request.param == "postgres":
        return request.getfixturevalue("server").new_database()
    return {"file": "library.db", "memory": ":memory:"}[request.param]


@pytest.fixture(params=["file", "postgres"])
def location(request):
    return place(request)


@pytest.fixture(params=["file", "postgres", "memory"])
def empty(request):
    with akin3d.Library(place(request)) as library:
        yield library


@pytest.fixture(scope="session")
def lump():
    """Makes a surface with no symmetry, which is another for each seed."""

    def make(seed):
        random, mesh = np.random.default_rng(seed), trimesh.creation.icosphere(2)
        waves = np.sin(3 * mesh.vertices[:, [1, 2, 0]] + random.uniform(0, 6, 3))
        mesh.vertices *= random.uniform([25, 15, 8], [35, 22, 13]) + 4 * waves
        return mesh

    return make


@pytest.fixture
def write_models(tmp_path):
    """Writes `count` rods, plates and rings, which all differ, into a folder for each kind."""

    def write(count):
        random = np.random.default_rng(0)
        kinds = {
            "rod": lambda a, b: trimesh.creation.cylinder(a, 20 * b, sections=12),
            "plate": lambda a, b: trimesh.creation.box([20 * a, 15 * b, 1]),
            "ring": lambda a, b: trimesh.creation.torus(10 * a, 2 * b, 16, 8),
        }
        for kind, make in kinds.items():
            (tmp_path / "models" / kind).mkdir(parents=True)
            for number in range(count):
                mesh = make(*random.uniform(1, 1.5, 2))
                mesh.export(tmp_path / "models" / kind / f"{kind}{number}.stl")
        return tmp_path / "models"

    return write


@pytest.fixture
def library(location, write_models):
    with akin3d.Library(location) as library:
        library.index(write_models(4))
        yield library


@pytest.fixture(scope="session")
def outside_data():
    if "AKIN3D_TEST_DATA" not in os.environ:
        pytest.skip("AKIN3D_TEST_DATA is not set")
    return Path(os.environ["AKIN3D_TEST_DATA"])


@pytest.fixture(scope="session")
def clusters():
    """6,000 vectors in 60 clusters: enough for a snapshot's sketch and for a server's index."""
    random = np.random.default_rng(1)
    centres = random.normal(size=(60, 48))
    return (centres[np.arange(6000) % 60] + 0.5 * random.normal(size=(6000, 48))).astype("f4")
