"""Search results as pictures."""

import os
from base64 import b64encode
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from html import escape

from akin3d.errors import Error

MOST_SHOWN = 60

Card = tuple[int, str, str]
"""A model's id, its path and a caption."""


def gallery(cards: Sequence[Card], draw: Callable[[int], bytes] | None) -> str:
    def image(model: int) -> str:
        try:
            png = draw(model) if draw else b""
        except Error:  # An imported row has no geometry, and a drive may be unplugged.
            png = b""
        source = f"data:image/png;base64,{b64encode(png).decode()}"
        return f'<img src="{source}" width="160" height="160" alt="">' if png else ""

    def figure(card: Card) -> str:
        model, path, caption = card
        return (
            f'<figure title="{escape(path)}" style="margin:4px;width:160px;overflow-wrap:anywhere">'
            f"{image(model)}<figcaption>{escape(os.path.basename(path))}<br>{escape(caption)}"
            "</figcaption></figure>"
        )

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        figures = "".join(pool.map(figure, cards[:MOST_SHOWN]))
    more = f"<p>and {len(cards) - MOST_SHOWN} more</p>" if len(cards) > MOST_SHOWN else ""
    # These classes keep a notebook from taking dollar signs in names for mathematics.
    style = 'class="tex2jax_ignore mathjax_ignore" style="display:flex;flex-wrap:wrap"'
    return f"<div {style}>{figures or 'No results'}</div>{more}"
