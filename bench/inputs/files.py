"""Small and large model files of kinds that nothing was tuned to."""

import re
import zipfile
from collections.abc import Callable
from pathlib import Path

import trimesh

from inputs.samples import step_files
from inputs.shapes import generated, ring


def join_step(sources: list[Path], target: Path) -> None:
    """Writes the entities of all the sources as one file, renumbered."""
    sections = []
    for number, source in enumerate(sources, start=100):
        section = source.read_bytes().split(b"DATA;", 1)[1].rsplit(b"ENDSEC;", 1)[0]
        sections.append(re.sub(rb"#(\d+)", rb"#\g<1>%d" % number, section))
    header = sources[0].read_bytes().split(b"DATA;", 1)[0]
    target.write_bytes(header + b"DATA;" + b"".join(sections) + b"ENDSEC;\nEND-ISO-10303-21;\n")


def write_plate(path: Path) -> None:
    parts = [
        trimesh.load_mesh(it).subdivide() for it in generated(path.parent / "plate-parts", 200)
    ]
    scene = trimesh.Scene([it.apply_translation([300 * n, 0, 0]) for n, it in enumerate(parts)])
    scene.export(path)  # type: ignore[no-untyped-call]


def write_zip(path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in generated(path.parent / "zipped", 2000):
            archive.write(file, f"{file.parent.name}/{file.name}")


WRITERS: dict[str, Callable[[Path], object]] = {
    "cube.stl": lambda path: trimesh.creation.box().export(path),
    "scan.ply": lambda path: ring(1581, 1581, 0.005).export(path),
    "text.obj": lambda path: ring(707, 707, 0.005).export(path),
    "plate.3mf": write_plate,
    "assembly.step": lambda path: join_step(step_files("pairs"), path),
    "kit.zip": write_zip,
}


def inputs(folder: Path, names: list[str]) -> list[Path]:
    folder.mkdir(exist_ok=True)
    for name in names:
        if not (folder / name).exists():
            WRITERS[name](folder / name)
    return [folder / name for name in names]
