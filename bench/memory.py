"""Checks that `index --memory 128` holds for instances and nested archives, whatever the threads."""

import argparse
import random
import zipfile
from collections.abc import Callable
from pathlib import Path

from measure import Run, run_parts

FILES = 4


def write_instances(path: Path, seed: int) -> None:
    """A 3MF that places a strip of 2,000 triangles 1,000 times."""
    points = (f'<vertex x="{at // 2}" y="{at % 2}" z="{at % 7 + seed}"/>' for at in range(2002))
    faces = (f'<triangle v1="{at}" v2="{at + 1}" v3="{at + 2}"/>' for at in range(2000))
    items = (f'<item objectid="1" transform="1 0 0 0 1 0 0 0 1 0 {at} 0"/>' for at in range(1000))
    mesh = f"<vertices>{''.join(points)}</vertices><triangles>{''.join(faces)}</triangles>"
    resources = f'<resources><object id="1"><mesh>{mesh}</mesh></object></resources>'
    model = f"<model>{resources}<build>{''.join(items)}</build></model>"
    with zipfile.ZipFile(path.with_suffix(".3mf"), "w") as package:
        package.writestr("3D/3dmodel.model", model)


def write_nested(path: Path, seed: int) -> None:
    """A zip around a zip of one model and 100 MiB of other files, written in pieces."""
    with (
        zipfile.ZipFile(path.with_suffix(".zip"), "w") as outer,
        outer.open("inner.zip", "w") as stream,
        zipfile.ZipFile(stream, "w") as inner,
    ):
        inner.writestr("a.obj", f"v 0 0 0\nv 1 0 0\nv 0 {seed + 1} 0\nf 1 2 3\n")
        for number in range(100):
            inner.writestr(f"{number}.jpg", random.Random(number).randbytes(1 << 20))


def check(run: Run, name: str, write: Callable[[Path, int], None]) -> None:
    for seed in range(FILES):
        write(run.scratch / str(seed), seed)
    peaks = []
    for threads in ["1", "4"]:
        options = ["--memory", "128", "--threads", threads]
        cost = run.library(threads).cost_of("index", run.scratch, *options)
        assert cost.document["added"] == FILES, cost.stdout
        peaks.append(cost.peak_bytes / 2**20)
    print(f"{name}: {peaks[0]:.0f} MiB on one thread, {peaks[1]:.0f} on four")
    run.targets.at_most(f"{name}, four threads over one", peaks[1] / peaks[0], 1.5)


def instances(run: Run) -> None:
    check(run, "instances", write_instances)


def nested(run: Run) -> None:
    check(run, "nested", write_nested)


if __name__ == "__main__":
    run_parts(argparse.ArgumentParser(description=__doc__), instances, nested)
