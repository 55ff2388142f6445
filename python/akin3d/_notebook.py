"""Results as HTML tables."""

import os
from base64 import b64encode
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from html import escape
from typing import Any

import numpy as np

from akin3d.errors import Error

MOST_SHOWN = 60


def table(rows: Sequence[dict[str, Any]], draw: Callable[[str], bytes] | None = None) -> str:
    """Columns that are empty are left out. `draw` gives the picture of a row's path."""
    shown = rows[:MOST_SHOWN]
    names = dict.fromkeys(name for row in shown for name in row)
    keys = [name for name in names if any(row.get(name) is not None for row in shown)]
    head = [f"<th>{escape(key)}</th>" for key in keys]
    lines = [[f"<td>{escape(_text(row.get(key)))}</td>" for key in keys] for row in shown]
    if draw:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            images = pool.map(lambda row: _image(draw, row["path"]), shown)
        head = ["<th></th>", *head]
        lines = [[f"<td>{it}</td>", *line] for it, line in zip(images, lines, strict=True)]
    body = "".join(f"<tr>{''.join(cells)}</tr>" for cells in lines)
    more = f"<p>and {len(rows) - MOST_SHOWN} more</p>" if len(rows) > MOST_SHOWN else ""
    # These classes keep a notebook from taking dollar signs in names for mathematics.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><thead><tr>{"".join(head)}</tr></thead>'
        f"<tbody>{body or '<tr><td>No results</td></tr>'}</tbody></table>{more}"
    )


def _image(draw: Callable[[str], bytes], path: str) -> str:
    try:
        png = draw(path)
    except Error:  # An imported row has no geometry, and a drive may be unplugged.
        return ""
    return f'<img src="data:image/png;base64,{b64encode(png).decode()}" width="96" alt="">'


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 1e4 else f"{value:.4g}"
    if isinstance(value, tuple | list | np.ndarray):
        return ", ".join(map(_text, value))
    return "" if value is None else str(value)
