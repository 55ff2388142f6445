"""Makes the fixture of a released format, with that release's own program, on both stores.

Usage: python scripts/make_fixture.py PROGRAM FOLDER ARCHIVE.tar.xz

FOLDER must not exist; its path is stored in the libraries. `initdb` and `pg_dump` must be on the PATH.
The archive holds the models with their quarantine, both libraries, and the release's own answers.
"""

import json
import random
import shutil
import struct
import subprocess
import sys
from pathlib import Path
from typing import Any

from postgres import Server

# Enough for a snapshot.
BOXES = 260
FACES = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]
QUESTIONS = [
    ["label"],
    ["not-duplicate"],
    ["status", "--skipped"],
    ["search", "models/low/0.stl", "--descriptors", "default"],
    ["search", "models/high/1.stl", "--method", "mine"],
    ["search", "models/painted/model.obj", "--method", "mine"],
]


def box(sides: list[float]) -> bytes:
    triangles = [triangle for a, b, c, d in FACES for triangle in [(a, b, c), (a, c, d)]]
    rows = [[sides[i] * (corner >> i & 1) for corner in it for i in range(3)] for it in triangles]
    return struct.pack("<80xI", 12) + b"".join(struct.pack("<12x9f2x", *row) for row in rows)


def write_models(folder: Path) -> None:
    draw = random.Random(1).uniform
    files = {
        f"{('low', 'high')[n % 2]}/{n}.stl": box([draw(1, 90) for _ in range(3)])
        for n in range(BOXES)
    }
    files |= {f"low/{name}.stl": files["low/0.stl"] for name in ["twin", "third"]}
    files |= {"low/turned.stl": box([3, 2, 1]), "low/upright.stl": box([1, 2, 3])}
    files |= {"high/1 (1).stl": files["high/1.stl"], "old/5.stl": box([5, 5, 5]), "empty.stl": b""}
    files["painted/model.obj"] = (
        b"mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\nf 1 2 3\nf 1 2 4\n"
    )
    files |= {"painted/m.mtl": b"newmtl skin\nmap_Kd skin.png\n", "painted/skin.png": b"red"}
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def fill(program: str, folder: Path, library: str) -> list[Any]:
    def run(*arguments: str) -> Any:
        command = [program, *arguments, "--db", library, "--json"]
        return json.loads(subprocess.check_output(command, cwd=folder))

    models = folder / "models"
    shutil.rmtree(models, ignore_errors=True)
    write_models(models)
    run("index", "models", "--exclude", "old")
    run("label", "folders")
    run("not-duplicate", "models/low/0.stl", "models/low/twin.stl")
    run("not-duplicate", "models/low/turned.stl", "models/low/upright.stl")
    vectors = [f"{n}.stl,{n},{n % 7}" for n in range(BOXES)] + ["model.obj,2.2,2"]
    (folder / "mine.csv").write_text("\n".join(vectors))
    run("import", "mine.csv")
    run("duplicates")
    run("where-used", "models/low/0.stl")
    plan = f'keep "{models}/high/1.stl"\nmove "{models}/high/1 (1).stl"\n'
    (folder / "plan.txt").write_text(plan)
    run("cleanup", "apply", "plan.txt")
    return [{"question": question, "answer": run(*question)} for question in QUESTIONS]


def main(program: str, folder: Path, archive: Path) -> None:
    folder.mkdir()
    answers = fill(program, folder, "library.db")
    with Server() as server:
        address = server.new_database()
        fill(program, folder, address)
        dump = ["pg_dump", "--no-owner", "--file", str(folder / "library.sql"), address]
        subprocess.check_call(dump)
    (folder / "answers.json").write_text(json.dumps({"folder": str(folder), "answers": answers}))
    kept = ["models", "library.db", "library.db-derived", "library.sql", "answers.json"]
    options = ["--create", "--xz", "--format=pax", "--owner=0", "--group=0", "--numeric-owner"]
    subprocess.check_call(["tar", *options, "--file", archive.resolve(), *kept], cwd=folder)
    shutil.rmtree(folder)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]).resolve(), Path(sys.argv[3]))
