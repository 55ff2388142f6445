from pathlib import Path

import akin3d
import numpy as np
import pytest
import trimesh


def kinds(found):
    return [Path(it.path).parent.name for it in found]


def test_words_images_and_meshes_find_models_until_vision_is_dropped(location, write_models):
    library = akin3d.Library(location)
    assert library.index(write_models(2), descriptors="vision", embed=False).embedded == 0
    assert library.status().unembedded == 6
    assert library.index().embedded == 6

    found = library.search(text="a doughnut", n=2)
    assert (kinds(found), found.unembedded) == (["ring"] * 2, 0)
    assert library.search(text="a kangaroo").nothing_fits
    ring = trimesh.creation.torus(12, 2.5, 16, 8)
    Path("ring.png").write_bytes(akin3d.picture(ring))
    for example in ["ring.png", akin3d.picture(ring), ring]:
        assert kinds(library.search(example, 2)) == ["ring"] * 2
    vectors = library.vectors("vision")
    described = akin3d.describe(vectors.ids[0], "vision")["vision"]
    np.testing.assert_array_equal(described, vectors.columns["vision"][0])
    assert np.linalg.norm(described) == pytest.approx(1, abs=1e-3)

    assert library.add([ring], ["hoop"]).embedded == 1
    assert "hoop" in [it.path for it in library.search(text="a doughnut", n=3)]

    library.drop_vision()
    with pytest.raises(akin3d.Error, match="default,vision"):
        library.search(text="a doughnut")
