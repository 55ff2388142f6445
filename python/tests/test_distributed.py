import os
import shutil
import signal
import zipfile

import akin3d
import numpy as np
import pytest
from distributed import Client, LocalCluster
from postgres import Server


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, processes=True, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture
def folder(write_models):
    folder = write_models(60)
    (folder / "empty.stl").touch()
    shutil.copy(folder / "rod" / "rod7.stl", folder / "copy.stl")
    with zipfile.ZipFile(folder / "kit.zip", "w") as kit:
        kit.write(folder / "ring" / "ring3.stl", "inner.stl")
    return folder


def assert_equals_a_one_process_library(library, folder):
    alone = akin3d.Library("alone.db")
    expected_report = alone.index(folder)
    found, expected = library.vectors(), alone.vectors()
    assert found.ids == expected.ids
    np.testing.assert_equal(found.columns, expected.columns)
    for query in expected.ids[::20]:
        ours, theirs = (
            [(it.path, it.distance) for it in one.search(query)] for one in [library, alone]
        )
        assert ours == theirs
    again = library.index()
    assert (again.unchanged, again.described, again.skipped) == (182, 0, expected_report.skipped)
    assert library.status().shapes == 180


def once_midway(disturb):
    """A listener that disturbs the scan after its third task, and fails unless it got to."""

    def listen(stage, done, total):
        if stage == "Indexing on the cluster" and done == 3:
            assert total > 2 * done
            disturb()
            listen.disturbed = True

    listen.disturbed = False
    return listen


def test_a_cluster_builds_what_one_process_does_and_follows_changes(client, server, folder):
    library = akin3d.Library(server.new_database())
    report = akin3d.distributed.index(client, library, folder, batch=10)
    assert (report.added, report.unchanged, len(report.skipped)) == (182, 0, 1)
    assert_equals_a_one_process_library(library, folder)

    (folder / "rod" / "rod0.stl").rename(folder / "moved.stl")
    report = akin3d.distributed.index(client, library)
    assert (report.added, report.removed, report.unchanged, report.described) == (1, 1, 181, 0)


def test_a_file_is_no_library_for_a_cluster(client):
    with pytest.raises(akin3d.ArgumentError, match="postgres://"):
        akin3d.distributed.index(client, akin3d.Library(), ".")


def test_a_killed_worker_loses_nothing_and_adds_nothing_twice(client, server, folder):
    victim = min(client.run(os.getpid).values())
    listener = once_midway(lambda: os.kill(victim, signal.SIGKILL))
    library = akin3d.Library(server.new_database())
    akin3d.distributed.index(client, library, folder, batch=10, progress=listener)
    client.wait_for_workers(2)
    assert listener.disturbed and victim not in client.run(os.getpid).values()
    assert_equals_a_one_process_library(library, folder)


@pytest.mark.skipif("AKIN3D_TEST_WITHOUT_POSTGRES" in os.environ, reason="no PostgreSQL")
def test_a_database_that_crashes_and_restarts_is_awaited(client, folder):
    with Server() as server:
        listener = once_midway(lambda: (server.stop(), server.start()))
        library = akin3d.Library(server.url())
        akin3d.distributed.index(client, library, folder, batch=10, progress=listener)
        assert listener.disturbed
        assert_equals_a_one_process_library(library, folder)


def test_a_cluster_shares_the_embedding(client, server, write_models):
    library, stages = akin3d.Library(server.new_database()), []
    options = {"descriptors": "vision", "batch": 2, "progress": lambda *it: stages.append(it)}
    report = akin3d.distributed.index(client, library, write_models(2), **options)
    assert (report.embedded, library.status().unembedded) == (6, 0)
    assert ("Embedding on the cluster", 3, 3) in stages
    assert not any(stage == "Embedding pictures" for stage, *_ in stages)
    assert "ring" in library.search(text="a doughnut")[0].path
