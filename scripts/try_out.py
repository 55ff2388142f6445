"""Runs `demo`, `index`, `search` and `serve` with an installed command, in an empty folder."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

# A glTF file is read in a second process, which every kind of install must be able to start.
TRIANGLE = {
    "asset": {"version": "2.0"},
    "scenes": [{"nodes": [0]}],
    "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [
        {"byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}
    ],
}


def try_out(program: str, home: Path) -> None:
    os.chdir(home)
    os.environ.update(HOME=str(home), XDG_CACHE_HOME=str(home), AKIN3D_DB="library.db")

    def akin3d(*words: str) -> Any:
        return json.loads(subprocess.check_output([program, *words, "--json"]))

    demo = akin3d("demo")
    Path("triangle.gltf").write_text(json.dumps(TRIANGLE))
    scan = akin3d("index", str(Path(demo["folder"], "gear")), "triangle.gltf")
    assert (scan["added"], scan["skipped"]) == (7, []), scan
    assert "gear" in akin3d("search", demo["query"])["results"][0]["path"]

    with subprocess.Popen(
        [program, "serve", "--port", "0", "--json"], stdout=subprocess.PIPE
    ) as server:
        try:
            assert server.stdout
            url = json.loads(server.stdout.readline())["url"]
            fetch = build_opener(ProxyHandler({})).open
            assert b"<script" in fetch(url).read(), "the web page was not built in"
            assert json.load(fetch(f"{url}api/status"))["models"] == 7
        finally:
            server.terminate()
    print(f"{program}: demo, index, search and serve work")


if __name__ == "__main__":
    found = shutil.which(sys.argv[1]) or sys.exit(f"{sys.argv[1]}: no such program")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        try_out(os.path.abspath(found), Path(scratch))
