"""Indexing on a Dask cluster, whose workers read the files and write to one PostgreSQL library.

Every worker needs akin3d, the library's server, and the models at the same paths.
"""

from __future__ import annotations

import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import TypeVar

from distributed import Client, as_completed

from akin3d import _arguments, _native
from akin3d._arguments import Path
from akin3d._checks import checked
from akin3d._records import build
from akin3d.errors import ArgumentError, UnreachableError
from akin3d.library import Library, Progress
from akin3d.results import IndexReport

__all__ = ["index"]

BATCH_BYTES = 256 << 20
"""A task ends after this many bytes of files, so that large ones are shared out too."""

BATCH_SHAPES = 64
"""A task embeds this many shapes, which takes a few seconds."""

Batch = TypeVar("Batch")
Result = TypeVar("Result")


@checked
def index(
    client: Client,
    library: Library,
    paths: Path | Iterable[Path] | None = None,
    *,
    descriptors: str | Iterable[str] | None = None,
    exclude: str | Iterable[str] = (),
    retry: bool = False,
    batch: int = 500,
    patience: float = 300,
    progress: Progress | None = None,
) -> IndexReport:
    """Does what `Library.index` does, with the reading and embedding shared among the workers.

    A task has at most `batch` files. One that is run again adds nothing twice, and counts what its
    first run recorded as unchanged. A server that is away is awaited for `patience` seconds.
    """
    if not _native.is_address(library._location or ""):
        raise ArgumentError("a cluster needs a library at a postgres:// address, and not a file")
    places, scan = _arguments.places(paths), _arguments.scan(descriptors, exclude, retry, False)
    pending = _patiently(lambda: library._open(bool(places)).pending(places, scan), patience)
    take_in = partial(_take_in, library, patience)
    shares = _share(client, take_in, _batches(pending, batch), "Indexing on the cluster", progress)

    # This finds the files recorded, so it only removes what is gone and links what is new.
    report = _patiently(
        lambda: library.index(places or None, embed=False, progress=progress), patience
    )
    for share in shares:
        report = replace(
            report,
            added=report.added + share.added,
            updated=report.updated + share.updated,
            removed=report.removed + share.removed,
            described=report.described + share.described,
            unchanged=max(0, report.unchanged - share.added - share.updated),
        )

    waiting = _patiently(lambda: library._open().unembedded(), patience)
    size = min(batch, BATCH_SHAPES)
    parts = (waiting[first : first + size] for first in range(0, len(waiting), size))
    embed = partial(_embed, library, patience)
    embedded = sum(_share(client, embed, parts, "Embedding on the cluster", progress))
    embedded += _patiently(lambda: library._open().embed(progress), patience)
    return replace(report, embedded=embedded)


def _share(
    client: Client,
    work: Callable[[Batch], Result],
    batches: Iterable[Batch],
    stage: str,
    progress: Progress | None,
) -> list[Result]:
    """Runs a task for each batch, the earlier ones first."""
    tasks = [
        client.submit(work, batch, pure=False, key=f"akin3d-index-{uuid.uuid4()}", priority=-place)
        for place, batch in enumerate(batches)
    ]
    try:
        shares = []
        for task in as_completed(tasks):  # type: ignore[no-untyped-call]
            shares.append(task.result())
            if progress:
                progress(stage, len(shares), len(tasks))
        return shares
    finally:
        client.cancel(tasks)  # type: ignore[no-untyped-call]


def _embed(library: Library, patience: float, shapes: list[int]) -> int:
    return _patiently(lambda: library._open().embed_shapes(shapes), patience)


def _take_in(library: Library, patience: float, files: list[str]) -> IndexReport:
    return build(IndexReport, _patiently(lambda: library._open().take_in(files), patience))


def _batches(files: list[tuple[str, int]], most: int) -> Iterator[list[str]]:
    batch: list[str] = []
    length = 0
    for path, size in files:
        batch.append(path)
        length += size
        if len(batch) >= most or length >= BATCH_BYTES:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch


def _patiently(work: Callable[[], Result], patience: float) -> Result:
    """Repeats `work` while the server is away, for up to `patience` seconds from when it left."""
    pause, left = 0.1, None
    while True:
        start = time.monotonic()
        try:
            return work()
        except UnreachableError:
            now = time.monotonic()
            # An attempt that outlasts any wait to connect had reached the server, which left anew.
            left = now if left is None or now - start > 30 else left
            if now - left >= patience:
                raise
        time.sleep(pause)
        pause = min(2 * pause, 5)
