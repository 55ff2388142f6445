"""Times reading STEP against cascadio (OpenCASCADE) on one large file made of real parts.

Our time is that of `akin3d info`, from the start of the process to its end, with the worker.
cascadio's leaves out its import; it runs with its defaults, on all cores, and writes a GLB.
"""

import json
import re
import tempfile
from pathlib import Path
from time import perf_counter

from measure import Targets, binary, data, fastest, measure


def join(sources: list[Path], target: Path) -> None:
    """Writes the entities of all the sources as one file, renumbered."""
    sections = []
    for number, source in enumerate(sources, start=100):
        section = source.read_bytes().split(b"DATA;", 1)[1].rsplit(b"ENDSEC;", 1)[0]
        sections.append(re.sub(rb"#(\d+)", rb"#\g<1>%d" % number, section))
    header = sources[0].read_bytes().split(b"DATA;", 1)[0]
    target.write_bytes(header + b"DATA;" + b"".join(sections) + b"ENDSEC;\nEND-ISO-10303-21;\n")


def with_cascadio(path: Path) -> tuple[float, int, float]:
    """Its seconds, triangles and area in square millimetres."""
    import cascadio
    import trimesh

    output = path.with_suffix(".glb")
    start = perf_counter()
    cascadio.step_to_glb(str(path), str(output))
    seconds = perf_counter() - start
    mesh = trimesh.load_scene(output, process=False).to_mesh()
    return seconds, len(mesh.faces), mesh.area * 1e6


def compare(name: str, sources: list[Path], targets: Targets) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.step")
        join(sources, path)
        ours = fastest(2, lambda: measure([binary(), "info", "--json", path]))
        seconds, triangles, area = with_cascadio(path)
        size = path.stat().st_size
    [model] = json.loads(ours.stdout)["models"]
    print(f"{name}: {len(sources)} files as one of {size / 1e6:.1f} MB")
    print(f"  akin3d {ours.wall:.2f} s, {model['triangles']} triangles")
    print(f"  cascadio {seconds:.2f} s, {triangles} triangles")
    targets.at_most(f"{name}, difference in area", abs(model["area"] / area - 1), 0.01)
    targets.at_least(f"{name}, speed over cascadio", seconds / ours.wall, 2)


def step_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix.lower() in (".step", ".stp"))


def main() -> None:
    targets = Targets()
    compare("machine parts", step_files(data("pairs")), targets)
    samples = step_files(data("formats"))
    splines = [path for path in samples if b"B_SPLINE_SURFACE" in path.read_bytes()]
    compare("spline surfaces", splines * 2, targets)
    targets.finish()


if __name__ == "__main__":
    main()
