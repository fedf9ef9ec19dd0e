"""What the figures share: new axes, legends, and users' text as it was typed."""

import textwrap
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.text import Text

from wayprint.runtime.text import printable


def axes(ax: Axes | None, width: float, height: float) -> Axes:
    """The given axes, or those of a new figure of this size in inches."""
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(figsize=(width, height), layout="compressed")[1]


def legend(ax: Axes, entries: Sequence[tuple[Artist, str]], **look: Any) -> None:
    """A legend beside the axes, where it hides nothing."""
    if entries:
        handles, names = [handle for handle, _ in entries], [wrapped(name) for _, name in entries]
        place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1.02, 1), "borderaxespad": 0}
        made = ax.legend(handles, names, frameon=False, alignment="left", **place, **look)
        as_typed(made.get_texts())


def name_ticks(axis: Axis, names: Sequence[str], **look: Any) -> None:
    """Put users' names on the ticks 0, 1, 2, ..."""
    axis.set_ticks(range(len(names)), [_visible(name) for name in names], **look)
    as_typed(axis.get_ticklabels())


def wrapped(text: str, width: int = 48) -> str:
    """Long text on several lines."""
    return text if len(text) <= width else textwrap.fill(text, width)


def as_typed(texts: Iterable[Text]) -> None:
    """Keep dollars from becoming formulas, and find fonts for scripts that the usual one lacks."""
    for text in texts:
        words = _visible(text.get_text())
        font = font_manager.findfont(text.get_fontproperties())
        families = [_family_with(letter) for letter in dict.fromkeys(words) if not _has(font, letter)]
        fallbacks = [family for family in dict.fromkeys(families) if family]
        text.set(text=words, parse_math=False, usetex=False, fontfamily=[*text.get_fontfamily(), *fallbacks])


def unframe(ax: Axes) -> None:
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def inches(names: Iterable[str]) -> float:
    """About how much room the longest of these names needs."""
    return 0.08 * max((len(line) for name in names for line in wrapped(name).split("\n")), default=0)


def ink() -> Any:
    """The colour of text in the user's matplotlib style."""
    return mpl.rcParams["text.color"]


def _visible(text: str) -> str:
    return printable(text).replace("\t", " ")


def _has(font: str, letter: str) -> bool:
    return letter == "\n" or font_manager.get_font(font).get_char_index(ord(letter)) != 0


@cache
def _family_with(letter: str) -> str | None:
    plain = [
        font for font in font_manager.fontManager.ttflist if font.style == "normal" and font.weight == 400
    ]
    for font in sorted(plain, key=lambda font: ("Sans" not in font.name, font.name)):
        try:
            if "Last Resort" not in font.name and _has(font.fname, letter):
                return font.name
        except OSError, RuntimeError:  # matplotlib's list outlives fonts that were removed
            continue
    return None
