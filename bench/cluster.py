"""Measures what a library in PostgreSQL costs for each model, step by step.

The work folder is that of `scale.py --only build`. PostgreSQL must be on the PATH.
"""

import argparse
import statistics
from collections import Counter
from pathlib import Path
from time import perf_counter

import akin3d
import akin3d.distributed
import psutil
from distributed import Client, LocalCluster
from measure import Targets, data
from servers import Postgres, postgres


class Stages:
    """A listener that adds up the seconds of each stage."""

    def __init__(self) -> None:
        self.seconds: Counter[str] = Counter()
        self.last = perf_counter()

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        self.seconds[stage] += round(1000 * (perf_counter() - self.last))
        self.last = perf_counter()

    def __str__(self) -> str:
        return ", ".join(f"{stage} {ms / 1000:.1f} s" for stage, ms in self.seconds.items())


def server_seconds(server: Postgres) -> float:
    master = psutil.Process(int((server.data / "postmaster.pid").read_text().split()[0]))
    return float(sum(sum(it.cpu_times()[:4]) for it in [master, *master.children()]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the work folder")
    work, targets = parser.parse_args().folder.resolve(), Targets()
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with postgres() as server:
        with LocalCluster(**options) as cluster, Client(cluster) as client:  # type: ignore[no-untyped-call]
            library, folders = (
                akin3d.Library(server.new_database()),
                [work / "models-1000", work / "models-10000"],
            )
            stages, before = Stages(), server_seconds(server)
            report = akin3d.distributed.index(client, library, folders, progress=stages)
            print(
                f"{report.added:,} models on two workers: {stages}; the server's CPU {server_seconds(server) - before:.1f} s"
            )

        whole, url, stages = akin3d.Library(work / "100000.db"), server.new_database(), Stages()
        remote = whole.copy_to(url, progress=stages)
        models = remote.status().models
        sizes = "SELECT pg_database_size(current_database()), pg_relation_size('akin3d.codes_by_distance')"
        disk, index = (int(it) / models for it in server.sql(sizes, url).split("|"))
        print(
            f"{models:,} models copied: {stages}; {disk:.0f} bytes each, {index:.0f} of them in the index"
        )

        queries = (
            sorted(data("psb/test").glob("*.off"))[::18]
            + sorted(work.glob("models-1000/*/*.ply"))[::20]
        )
        shared, seconds = [], []
        for query in queries:
            expected, start = {it.path for it in whole.search(query)}, perf_counter()
            shared.append(len(expected & {it.path for it in remote.search(query)}) / 10)
            seconds.append(perf_counter() - start)
        print(f"a search takes {1000 * statistics.median(seconds):.0f} ms")
        targets.at_least("first ten shared with the file's", statistics.mean(shared), 0.95)
    targets.finish()


if __name__ == "__main__":
    main()
