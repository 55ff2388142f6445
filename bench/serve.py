"""Measures the server and the page: search latency, load during a scan, typed words, the viewer and the grid.

The last two drive Chromium, and need "npm ci" in crates/server/web. Memory is read from /proc.
"""

import argparse
import os
import random
import re
import shutil
import subprocess
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from pathlib import Path
from statistics import median
from time import perf_counter, sleep
from urllib.parse import quote

from inputs.shapes import ring
from measure import REPOSITORY, Run, data, run_parts
from servers import Server, served

CLIENTS = 32


def serving(indexed: Path, run: Run, *scanned: Path) -> AbstractContextManager[Server]:
    """A server of the models in `indexed`, which meanwhile scans another folder if given one."""
    run.library().command("index", indexed)
    return served(run.library().location, *scanned)


def search(run: Run) -> None:
    """The library call is timed inside the server, in the very request that is timed outside."""
    with serving(data("psb/test"), run) as server:
        connection, whole, inner = server.connect(), [], []
        for model in server.ids():
            start = perf_counter()
            inner.append(server.milliseconds_inside(f"/api/search?like={model}", connection))
            whole.append(1000 * (perf_counter() - start))
    print(f"library call, median ms: {median(inner):.3g}")
    run.targets.at_most("search by id over HTTP, median ms", median(whole), 2 * median(inner) + 1)


def client(server: Server, ids: list[str], seed: int, until: float) -> Counter[int]:
    """Asks for what the page does, without a pause, and counts the statuses."""
    choose, connection, statuses = random.Random(seed).choice, server.connect(), Counter[int]()
    while perf_counter() < until:
        model = choose(ids)
        paths = [
            f"/api/search?like={model}",
            f"/api/models/{model}/thumbnail",
            f"/api/models/{model}/mesh",
            f"/api/models?offset={model}&limit=50",
            f"/api/models?name={model}",
            "/api/status",
        ]
        connection.request("GET", choose(paths))
        response = connection.getresponse()
        response.read()
        statuses[response.status] += 1
    return statuses


def load(run: Run) -> None:
    """The scan is of psb/train, changed again and again, so the library's size stays the same."""
    folder = shutil.copytree(data("psb/train"), run.scratch / "changing")
    files = sorted(folder.rglob("*.off"))
    with serving(data("psb/test"), run, folder) as server, ThreadPoolExecutor(CLIENTS) as pool:
        ids = [it["id"] for it in server.get(f"/api/models?folder={data('psb/test')}")["models"]]
        until = perf_counter() + run.options.seconds
        clients = [pool.submit(client, server, ids, seed, until) for seed in range(CLIENTS)]
        memory, scanning = [], []
        while perf_counter() < until:
            sleep(0.5)
            memory.append(server.mebibytes())
            scanning.append(bool(server.get("/api/status")["activities"]))
            for file in [] if scanning[-1] else files:
                with file.open("a") as changed:
                    changed.write("\n")
        statuses = sum((it.result() for it in clients), Counter[int]())
    quarter = len(memory) // 4
    peaks = [max(memory[start : start + quarter]) for start in range(0, 4 * quarter, quarter)]
    print(f"{statuses.total()} requests; scanning in {sum(scanning)} of {len(scanning)} samples")
    print("peak MiB by quarter:", *(f"{peak:.0f}" for peak in peaks))
    run.targets.at_most("failed requests", statuses.total() - statuses[200], 0)
    run.targets.at_most("memory, last quarter over second", peaks[3] / peaks[1], 1.15)


def idle(run: Run) -> None:
    """Each connection has made one request, as a browser's has."""
    with serving(REPOSITORY / "tests/faults", run) as server:
        server.get("/api/status")
        before, connections = server.mebibytes(), [server.connect() for _ in range(900)]
        for connection in connections:
            connection.request("GET", "/api/status")
            connection.getresponse().read()
        run.targets.at_most("900 idle connections, MiB", server.mebibytes() - before, 30)


def in_browser(name: str, url: str) -> float:
    """The figure of one case in crates/server/web/tests/speed.bench.ts."""
    printed = subprocess.check_output(
        ["npx", "playwright", "test", "--grep", name],
        cwd=REPOSITORY / "crates/server/web",
        env={**os.environ, "AKIN3D_BENCH_URL": url},
        text=True,
    )
    return float(re.findall(r"figure ([\d.]+)", printed)[0])


def viewer(run: Run) -> None:
    ring(1600, 625).export(run.scratch / "ring.stl")
    with serving(run.scratch / "ring.stl", run) as server:
        seconds = in_browser("viewer", f"{server.url}models/{server.ids()[0]}")
    run.targets.at_most("opening two million triangles, seconds", seconds, 2)


def lay_out_many(folder: Path) -> None:
    """100,000 copies of some of psb/test's models, under the names and folders of real printer parts."""
    sources = sorted(data("psb/test").rglob("*.off"), key=lambda file: file.stat().st_size)[:200]
    parts = sorted(it.relative_to(data("printers")) for it in data("printers").rglob("*.stl"))
    for number in range(100_000):
        kit, part = divmod(number, len(parts))
        path = folder / f"kit {kit}" / parts[part].with_suffix(".off")
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(sources[number % len(sources)], path)


def typing_times(server: Server, phrase: str) -> Iterator[float]:
    """For each letter, the milliseconds that the page's two requests take together."""
    for end in range(1, len(phrase) + 1):
        words, start = quote(phrase[:end]), perf_counter()
        page = server.get(f"/api/models?fold=true&limit=200&words={words}")
        server.get(f"/api/folders?words={words}")
        yield 1000 * (perf_counter() - start)
        assert page["total"] > 0, phrase[:end]


def grid(run: Run) -> None:
    """The copies are not folded, so each has a tile, and a thumbnail at its own address."""
    lay_out_many(run.scratch / "models")
    with serving(run.scratch / "models", run) as server:
        start = perf_counter()
        server.get("/api/models?fold=true")
        print(f"first listing of 100,000 models: {1000 * (perf_counter() - start):.0f} ms")
        # The search for re-exports, which that request starts, may outdate the listing once.
        sleep(3)
        server.get("/api/models?fold=true")
        phrases = ["hotend mount", "gantry idler", "Z-Motor kit 7", "voron skirt"]
        times = [time for phrase in phrases for time in typing_times(server, phrase)]
        print(f"typed words among 100,000 models, median ms: {median(times):.3g}")
        run.targets.at_most("typed words among 100,000 models, slowest ms", max(times), 50)
        frames = in_browser("grid", f"{server.url}?unfolded=true")
        run.targets.at_least("frames a second while scrolling", frames, 30)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60, help="how long the load lasts")
    run_parts(parser, search, load, idle, viewer, grid)
