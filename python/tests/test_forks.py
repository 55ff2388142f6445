"""Workers that are forked after their parent has used akin3d, as PyTorch's loaders are."""

import multiprocessing
from pathlib import Path

import akin3d
import pytest

CARRIER = Path(__file__).parents[2] / "tests/revisions/stale/carrier.step"
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*")


def in_forks(work, count):
    context = multiprocessing.get_context("fork")
    answers = context.Queue()
    workers = [context.Process(target=lambda: answers.put(work())) for _ in range(count)]
    try:
        for worker in workers:
            worker.start()
        return [answers.get(timeout=120) for _ in workers]
    finally:
        for worker in workers:
            worker.kill()
            worker.join()


def test_forks_and_their_forks_read_describe_and_search(empty, lump, write_models):
    folder = write_models(2)
    lump(0).apply_scale(2).export(folder / "lump.stl")
    empty.index(folder)
    empty.add([lump(0).apply_scale(3)])

    def work():
        vertices, faces = akin3d.read(CARRIER)
        return (
            akin3d.describe((vertices, faces))["views"].tolist(),
            [(it.row, it.distance, it.verdict) for it in empty.search(lump(0))],
            empty.search_many(empty.paths(), 3)[1].tolist(),
            akin3d.compare(lump(0), lump(1)),
            akin3d.Library(":memory:").index(folder).added,
        )

    expected = work()
    assert [it[2] for it in expected[1][:2]] == ["scaled", "scaled"]
    assert in_forks(work, 2) == [expected] * 2
    assert in_forks(lambda: (work(), *in_forks(work, 1)), 1) == [(expected, expected)]
    assert work() == expected
