"""Runs the manual's examples page by page, as a user would type them, and checks its links.

A guide starts in an empty folder, and a reference page with a small library. A block is left out
only if an HTML comment above it says why, as in `<!-- not run: it builds the program -->`.
"""

import os
import re
import signal
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
import trimesh

ROOT = Path(__file__).resolve().parents[1]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
BINARY = Path(os.environ.get("AKIN3D_BINARY", TARGET / "debug" / "akin3d")).resolve()
BLOCK = re.compile(r"(<!-- not run: .*? -->\n)?```(\w+)\n(.*?)```", re.DOTALL)
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
ADDRESS = "postgres://me@db.example/parts"


@dataclass
class Example:
    is_python: bool
    code: str
    shown: list[str]


def examples(page):
    """Each shell command, and each run of Python blocks, with the output that the page shows."""
    found = []
    for left_out, kind, text in BLOCK.findall(page.read_text()):
        after_python = bool(found) and found[-1].is_python
        if left_out:
            continue
        if kind == "python" and after_python:
            found[-1].code += text
        elif kind == "python":
            found.append(Example(True, text, []))
        elif kind == "text" and after_python:
            found[-1].shown += text.splitlines()
        elif kind in ("sh", "console"):
            for line in text.splitlines():
                if kind == "sh" or line.startswith("$ "):
                    found.append(Example(False, line.removeprefix("$ "), []))
                else:
                    found[-1].shown.append(line)
    return found


def lay_out(home):
    """The files that the reference's examples name."""
    shapes = {
        "bracket": lambda n: trimesh.creation.box([9, 1, 4 + n]) + trimesh.creation.box([1, 7, 4]),
        "gear": lambda n: trimesh.creation.annulus(2, 9, 1 + n, sections=12),
    }
    names = []
    for kind, make in shapes.items():
        (home / "models" / kind).mkdir(parents=True)
        for number in range(6):
            make(number).export(home / "models" / kind / f"{kind}{number}.stl")
            names.append((f"{kind}{number}.stl", kind))
    shapes["bracket"](0.5).export(home / "bracket.stl")
    with zipfile.ZipFile(home / "kit.zip", "w") as kit:
        kit.write(home / "bracket.stl", "bracket.stl")
    (home / "classes.csv").write_text("".join(f"{name},{kind}\n" for name, kind in names))
    (home / "names.txt").write_text("".join(f"{name}\n" for name, _ in names))
    np.save(home / "mine.npy", np.arange(2.0 * len(names)).reshape(-1, 2))


class Shell:
    """A new user's shell. Only the cache folder is shared, so that the demo is made once."""

    def __init__(self, home, cache):
        (home / ".cache").symlink_to(cache)
        self.home = home
        self.variables = {
            name: it for name, it in os.environ.items() if not re.match("XDG_|AKIN3D_", name)
        }
        path = os.pathsep.join([str(BINARY.parent), os.environ["PATH"]])
        self.variables |= {"HOME": str(home), "PATH": path}

    def run(self, code, is_python=False):
        """The lines that it prints. A server is stopped once it listens."""
        if export := re.fullmatch(r"export (\w+)=(\S+)", code):
            self.variables[export[1]] = export[2]
            return []
        command = ["bash", "-c", code.replace("akin3d serve", "akin3d serve --port 0")]
        if is_python:
            (self.home / "example.py").write_text(code)
            command = [sys.executable, "example.py"]
        options = {"cwd": self.home, "env": self.variables, "start_new_session": True}
        lines = []
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
        ) as process:
            for line in process.stdout:
                lines.append(line.rstrip().replace(str(self.home), "/home/me"))
                if line.startswith("Serving "):
                    os.killpg(process.pid, signal.SIGTERM)
                    return lines
        assert process.returncode == 0, (code, lines)
        return lines


def wording(line):
    """Numbers may differ a little between processors, and so may the columns' widths."""
    return re.sub(r"-?[\d.]*\d", "0", line).split()


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


def name(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize("page", [it for it in PAGES if examples(it)], ids=name)
def test_the_examples_work_and_print_what_is_shown(page, tmp_path, cache, request):
    shell, address = Shell(tmp_path, cache), ADDRESS
    if ADDRESS in page.read_text():
        address = request.getfixturevalue("server").new_database()
    if page.parent.name == "reference":
        lay_out(tmp_path)
        shell.run("akin3d index models")
    for example in examples(page):
        printed = shell.run(example.code.replace(ADDRESS, address), example.is_python)
        # The shown lines must come in their order, with any others between them.
        rest = map(wording, printed)
        for line in example.shown:
            assert line == "…" or wording(line) in rest, (example.code, line, printed)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings}


def test_every_link_leads_somewhere_and_every_page_is_linked():
    linked = {ROOT / "README.md"}
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = (page.parent / path).resolve() if path else page
            assert target.exists(), (name(page), path)
            assert not anchor or anchor in anchors(target), (name(page), path, anchor)
            linked.add(target)
    assert {*PAGES, *ROOT.glob("docs/**/*.*")} <= linked
