"""Measures the server and the page: search latency, load during a scan, typed words, the viewer and the grid.

The last two drive Chromium, and need "npm ci" in crates/server/web. Memory is read from /proc.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from time import perf_counter, sleep
from typing import Any
from urllib.parse import quote, urlsplit

import trimesh
from measure import REPOSITORY, Targets, binary, data, measure

CLIENTS = 32
LOAD_SECONDS = int(os.environ.get("AKIN3D_BENCH_SECONDS", "60"))


@dataclass(frozen=True)
class Server:
    url: str
    pid: int

    def connect(self) -> HTTPConnection:
        return HTTPConnection(urlsplit(self.url).netloc)

    def get(self, path: str) -> Any:
        connection = self.connect()
        connection.request("GET", path)
        response = connection.getresponse()
        assert response.status == 200, response.read()
        return json.load(response)

    def ids(self) -> list[str]:
        return [model["id"] for model in self.get("/api/models?limit=1000")["models"]]

    def mebibytes(self) -> float:
        """Its own memory, without the mapped files that the system can drop."""
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.findall(r"RssAnon:\s*(\d+)", status)[0]) / 1024


def serving(indexed: Path, work: Path, *scanned: Path) -> AbstractContextManager[Server]:
    """A server of the models in `indexed`, which meanwhile scans another folder if given one."""
    measure([binary(), "index", indexed, "--db", work / "library.db"])
    return served(work / "library.db", *scanned)


@contextmanager
def served(library: str | Path, *scanned: Path) -> Iterator[Server]:
    command = [binary(), "serve", *scanned, "--port", "0", "--db", library, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        try:
            yield Server(json.loads(process.stdout.readline())["url"], process.pid)
        finally:
            process.terminate()


def search(work: Path, targets: Targets) -> None:
    """The library call is timed inside the server, in the very request that is timed outside."""
    with serving(data("psb/test"), work) as server:
        connection, whole, inner = server.connect(), [], []
        for model in server.ids():
            start = perf_counter()
            connection.request("GET", f"/api/search?like={model}")
            response = connection.getresponse()
            response.read()
            whole.append(1000 * (perf_counter() - start))
            inner.append(float(response.headers["Server-Timing"].partition("dur=")[2]))
    print(f"library call, median ms: {median(inner):.3g}")
    targets.at_most("search by id over HTTP, median ms", median(whole), 2 * median(inner) + 1)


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


def load(work: Path, targets: Targets) -> None:
    """The scan is of psb/train, changed again and again, so the library's size stays the same."""
    folder = shutil.copytree(data("psb/train"), work / "changing")
    files = sorted(folder.rglob("*.off"))
    with serving(data("psb/test"), work, folder) as server, ThreadPoolExecutor(CLIENTS) as pool:
        ids = [it["id"] for it in server.get(f"/api/models?folder={data('psb/test')}")["models"]]
        until = perf_counter() + LOAD_SECONDS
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
    targets.at_most("failed requests", statuses.total() - statuses[200], 0)
    targets.at_most("memory, last quarter over second", peaks[3] / peaks[1], 1.15)


def idle(work: Path, targets: Targets) -> None:
    """Each connection has made one request, as a browser's has."""
    with serving(REPOSITORY / "tests/faults", work) as server:
        server.get("/api/status")
        before, connections = server.mebibytes(), [server.connect() for _ in range(900)]
        for connection in connections:
            connection.request("GET", "/api/status")
            connection.getresponse().read()
        targets.at_most("900 idle connections, MiB", server.mebibytes() - before, 30)


def in_browser(name: str, url: str) -> float:
    """The figure of one case in crates/server/web/tests/speed.bench.ts."""
    printed = subprocess.check_output(
        ["npx", "playwright", "test", "--grep", name],
        cwd=REPOSITORY / "crates/server/web",
        env={**os.environ, "AKIN3D_BENCH_URL": url},
        text=True,
    )
    return float(re.findall(r"figure ([\d.]+)", printed)[0])


def viewer(work: Path, targets: Targets) -> None:
    ring = trimesh.creation.torus(40, 15, major_sections=1600, minor_sections=625)
    ring.export(work / "ring.stl")
    with serving(work / "ring.stl", work) as server:
        seconds = in_browser("viewer", f"{server.url}models/{server.ids()[0]}")
    targets.at_most(f"opening {len(ring.faces):,} triangles, seconds", seconds, 2)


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


def grid(work: Path, targets: Targets) -> None:
    """The copies are not folded, so each has a tile, and a thumbnail at its own address."""
    lay_out_many(work / "models")
    with serving(work / "models", work) as server:
        start = perf_counter()
        server.get("/api/models?fold=true")
        print(f"first listing of 100,000 models: {1000 * (perf_counter() - start):.0f} ms")
        # The search for re-exports, which that request starts, may outdate the listing once.
        sleep(3)
        server.get("/api/models?fold=true")
        phrases = ["hotend mount", "gantry idler", "Z-Motor kit 7", "voron skirt"]
        times = [time for phrase in phrases for time in typing_times(server, phrase)]
        print(f"typed words among 100,000 models, median ms: {median(times):.3g}")
        targets.at_most("typed words among 100,000 models, slowest ms", max(times), 50)
        frames = in_browser("grid", f"{server.url}?unfolded=true")
        targets.at_least("frames a second while scrolling", frames, 30)


def main() -> None:
    parts = {part.__name__: part for part in (search, load, idle, viewer, grid)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    targets = Targets()
    for name in parser.parse_args().only or parts:
        with tempfile.TemporaryDirectory() as work:
            parts[name](Path(work), targets)
    targets.finish()


if __name__ == "__main__":
    main()
