"""Verdicts: of `compare`, of `diff` and in search results."""

import csv
import shutil
from pathlib import Path

import akin3d
import numpy as np
import pytest

REVISIONS = Path(__file__).parents[2] / "tests/revisions"
PLATE, POCKET = (REVISIONS / f"edits/plate-{it}.stl" for it in ["v1", "v2-pocket"])
MIRROR = np.diag([-1, 1, 1, 1])


@pytest.mark.parametrize("load", [Path, akin3d.read])
def test_a_pocket_is_listed_and_drawn(load):
    found = akin3d.compare(load(PLATE), load(POCKET), picture="pocket.png")
    [change] = found.changes
    assert (found.verdict, found.mirrored, change.kind) == ("revised", False, "removed")
    # Four walls of 12 × 3 mm, and a floor of 12 × 12.
    assert (change.area, change.depth, found.deviation_mm) == pytest.approx((288, 3, 3), rel=0.05)
    assert change.extents == pytest.approx((12, 12, 3), rel=0.05)
    assert found.shared[0] > found.shared[1] > 0.9
    assert Path("pocket.png").read_bytes().startswith(b"\x89PNG")
    assert len({found, akin3d.compare(load(PLATE), load(POCKET))}) == 1


def test_a_picture_replaces_a_users_file_only_by_force():
    mine = Path("mine.png")
    mine.write_text("mine")
    with pytest.raises(akin3d.Error, match="mine.png"):
        akin3d.compare(PLATE, POCKET, picture=mine)
    assert mine.read_text() == "mine"
    akin3d.compare(PLATE, POCKET, picture=mine, force=True)
    assert mine.read_bytes().startswith(b"\x89PNG")


def test_a_tolerance_and_any_scale_widen_the_verdict():
    step, stale = (REVISIONS / "stale" / it for it in ["carrier.step", "stale-wider-holes.stl"])
    assert akin3d.compare(step, stale).verdict == "near"
    assert akin3d.compare(step, stale, tolerance=0.2).verdict == "remeshed"
    vertices, faces = akin3d.read(stale)
    assert akin3d.compare(step, (3 * vertices, faces)).verdict != "near"
    found = akin3d.compare(step, (3 * vertices, faces), any_scale=True)
    assert (found.verdict, found.scale) == ("near", pytest.approx(3, rel=0.01))


def test_a_diff_pairs_by_geometry_and_writes_a_table_and_a_page(lump):
    for side, plate in [("v1", PLATE), ("v2", POCKET)]:
        Path(side).mkdir()
        shutil.copy(plate, f"{side}/plate.stl")
        lump(0).export(f"{side}/{side}-<b>.stl")
    lump(1).apply_scale(0.1).export("v1/gone.stl")
    lump(2).apply_scale(9).export("v2/new.stl")
    found = akin3d.diff("v1", "v2", csv="diff.csv", report="diff.html")
    pairs = {Path(it.new).name: (it.status, it.verdict, len(it.changes)) for it in found.pairs}
    assert pairs == {
        "plate.stl": ("changed", "revised", 1),
        "v2-<b>.stl": ("unchanged", "identical", 0),
    }
    assert [Path(it).name for it in found.added + found.removed] == ["new.stl", "gone.stl"]
    statuses = ["added", "changed", "removed", "unchanged"]
    with open("diff.csv", encoding="utf-8-sig") as table:
        assert sorted(row["status"] for row in csv.DictReader(table)) == statuses
    assert sorted(row["status"] for row in found.table()) == statuses
    page = Path("diff.html").read_text()
    assert "data:image/png" in page and "v2-&lt;b&gt;.stl" in page and "-<b>" not in page
    lenient = akin3d.diff("v1", "v2", tolerance=4)
    assert {it.verdict for it in lenient.pairs} == {"identical", "remeshed"}


def test_search_results_have_verdicts_and_the_own_hand_comes_first(library, lump):
    lump(0).apply_transform(MIRROR).export("models/left.stl")
    lump(0).apply_scale(2).export("models/right.stl")
    library.index()
    right, left, other = library.search(lump(0), 3)
    assert (right.verdict, right.mirrored) == ("scaled", False)
    assert (left.verdict, left.mirrored) == ("mirrored", True)
    assert right.shared == left.shared == pytest.approx((1, 1), abs=0.01)
    assert (other.verdict, other.shared, other.mirrored) == (None, None, False)
    assert {it.verdict for it in library.search(lump(0), verify=False)} == {None}


def test_groups_join_by_the_chosen_verdicts_and_sides_are_marked(library, lump):
    Path("models/test").mkdir()
    shutil.copy("models/rod/rod0.stl", "models/test/copy.stl")
    lump(0).export("models/test/lump.stl")
    large = lump(0).apply_scale(1.7)
    large.vertices[0] *= 1.01
    large.export("models/large.stl")
    shutil.copy(PLATE, "models/test/plate.stl")
    shutil.copy(POCKET, "models/pocket.stl")
    library.index()

    def together(*verdicts, **options):
        groups, names = library.groups(*verdicts, **options), library.paths()
        members = (np.flatnonzero(groups == it) for it in np.unique(groups))
        sets = ({Path(names[row]).stem for row in rows} for rows in members)
        return [it for it in sets if it & {"copy", "lump", "plate"} and len(it) > 1]

    assert together() == [{"large", "lump"}, {"copy", "rod0"}]
    assert together("identical") == together(any_scale=False) == [{"copy", "rod0"}]
    assert {"plate", "pocket"} in together("revised")

    leaks = library.duplicates(["identical", "revised"], against="models/test")
    [group] = leaks
    assert [(Path(it.path).stem, it.other_library) for it in group] == [
        ("copy", True),
        ("rod0", False),
    ]
    assert ("plate", "pocket") in [(Path(it.a).stem, Path(it.b).stem) for it in leaks.variants]
    akin3d.Library("test.db").index("models/test")
    assert len(library.duplicates("identical", against="test.db", folder="models/rod")) == 1

    Path("models/large.stl").unlink()
    lump(0).apply_scale(3).export("models/test/larger.stl")
    library.index("models/test")
    Path("models/test/larger.stl").unlink()
    with pytest.warns(match="not checked"):
        library.groups()
