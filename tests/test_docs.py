"""Runs the examples in the README and in docs/, page by page, as a user would type them.

Each page gets a folder with the files that the examples name. A block is left out only if an HTML
comment above it says why, as in `<!-- not run: it builds the program -->`.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
import zipfile
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import trimesh
from postgres import Server

ROOT = Path(__file__).parents[1]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
BINARY = Path(os.environ.get("AKIN3D_BINARY", TARGET / "debug" / "akin3d")).resolve()
BLOCK = re.compile(r"(<!-- not run: .*? -->\n)?```(sh|console|python)\n(.*?)```", re.DOTALL)
PAGES = [
    it
    for it in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if BLOCK.search(it.read_text())
]


@pytest.fixture(scope="module")
def server():
    with Server(fsync="off") as running:
        yield running


def lay_out(home):
    shapes = {
        "bracket": lambda n: trimesh.creation.box([9, 1, 4 + n]) + trimesh.creation.box([1, 7, 4]),
        "gear": lambda n: trimesh.creation.annulus(2, 9, 1 + n, sections=12),
        "pulley": lambda n: trimesh.creation.torus(9, 1 + n / 2, 12, 8),
    }
    lines = []
    for kind, make in shapes.items():
        (home / "models" / kind).mkdir(parents=True)
        make(0.5).export(home / f"{kind}.stl")
        for number in range(6):
            make(number).export(home / "models" / kind / f"{kind}{number}.stl")
            lines.append(f"{kind}{number}.stl,{kind}\n")
    shutil.copy(home / "models/gear/gear0.stl", home / "models/gear/gear0 (1).stl")
    lines.append("gear0 (1).stl,gear\n")
    shapes["bracket"](0.5).export(home / "bracket-export.obj")
    shapes["gear"](0.25).export(home / "gear-b.stl")
    with zipfile.ZipFile(home / "kit.zip", "w") as kit:
        kit.write(home / "pulley.stl", "pulley.stl")
    (home / "classes.csv").write_text("".join(lines))
    (home / "names.txt").write_text("".join(f"{it.split(',')[0]}\n" for it in lines))
    np.save(home / "mine.npy", np.arange(2.0 * len(lines)).reshape(-1, 2))
    shutil.copy(ROOT / "crates/vision/tests/reference/house.jpg", home / "photo.jpg")
    (home / "tests").symlink_to(ROOT / "tests")


def script(kind, text):
    """What to type. In a console block, the lines without a prompt are output."""
    lines = [it[2:] for it in text.splitlines() if it[:2] == "$ "] if kind == "console" else [text]
    return "\n".join(lines)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_work(page, tmp_path, server):
    lay_out(tmp_path)
    address = server.new_database()
    path = os.pathsep.join([str(BINARY.parent), os.environ["PATH"]])
    environment = {
        name: it for name, it in os.environ.items() if not re.match("XDG_|AKIN3D_", name)
    }
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    environment.setdefault("HF_HOME", str(cache / "huggingface"))
    environment |= {"HOME": str(tmp_path), "PATH": path, "PGPASSWORD": server.password}

    def run(*command):
        options = {"cwd": tmp_path, "env": environment, "start_new_session": True, "text": True}
        with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as process:
            served = any(line.startswith("Serving ") for line in process.stdout)
            if served:
                os.killpg(process.pid, signal.SIGTERM)
        assert served or process.returncode == 0, command

    run("akin3d", "index", "models")
    blocks = [
        (kind, text) for skipped, kind, text in BLOCK.findall(page.read_text()) if not skipped
    ]
    programs = []
    for (kind, text), (following, _) in pairwise([*blocks, (None, None)]):
        text = text.replace("postgres://me@db.example/parts", address).replace(
            " serve ", " serve --port 0 "
        )
        if kind != "python":
            run("bash", "-ec", script(kind, text))
            continue
        # A page's Python goes on from block to block.
        programs.append(text)
        if following != "python":
            (tmp_path / "example.py").write_text("\n".join(programs))
            run(sys.executable, "example.py")
