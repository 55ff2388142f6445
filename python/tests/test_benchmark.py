"""The Princeton Shape Benchmark, which needs AKIN3D_TEST_DATA."""

from pathlib import Path

import akin3d
import pytest

# Each is a model of the test half with one of the training half.
LEAKS = {
    *[(297, 322), (697, 714), (715, 696), (1152, 1159), (1320, 1327), (1523, 1538)],
    *[(1058, 1071), (1068, 1057), (722, 700), (1258, 1167)],
}


@pytest.fixture(scope="module")
def train(outside_data):
    library = akin3d.Library(":memory:")
    library.index(outside_data / "psb/train")
    return library


def test_the_training_half_scores_from_arrays_as_from_files(train, outside_data):
    arrays, classes = akin3d.Library(":memory:"), outside_data / "psb/classes/train.cla"
    arrays.add(map(akin3d.read, train.paths()), [Path(it).stem for it in train.paths()])
    ours, theirs = (it.eval(classes, "default")["default"] for it in [arrays, train])
    assert ours.queries == theirs.queries > 900
    assert ours.r_precision == pytest.approx(theirs.r_precision, abs=0.001)


def test_the_ten_leaks_between_the_halves_are_grouped(train, outside_data):
    library = train.copy_to(":memory:")
    library.index(outside_data / "psb/test")
    halves = {"test": [], "train": []}
    for path, group in zip(map(Path, library.paths()), library.groups(), strict=True):
        halves[path.parent.name].append((int(path.stem[1:]), group))
    assert {(a, b) for a, x in halves["test"] for b, y in halves["train"] if x == y} >= LEAKS
