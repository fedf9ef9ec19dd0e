"""Explanations as text for a terminal, and as HTML for a notebook."""

from html import escape
from typing import TYPE_CHECKING, NamedTuple

from wayprint.runtime.errors import counted
from wayprint.runtime.text import printable

if TYPE_CHECKING:
    from wayprint.explanation.results import Evidence, Explanation, Marks

PREVIEWED = 5


class Section(NamedTuple):
    """A title, and lines under it, each with a short margin such as a weight."""

    title: str
    lines: list[tuple[str, str]]


class Shown:
    """``str`` gives all sections. A prompt or a notebook shows the first few."""

    def _sections(self) -> list[Section]:
        raise NotImplementedError

    def _preview(self) -> list[Section]:
        return self._sections()

    def __str__(self) -> str:
        return _text(self._sections())

    def __repr__(self) -> str:
        return _text(self._preview()) or f"<{type(self).__name__}: none>"

    def _repr_html_(self) -> str:
        return "".join(map(_html, self._preview()))


def of_explanation(one: Explanation) -> Section:
    piece = "" if one.piece is None else f", piece {one.piece}"
    title = (
        f"Track {one.id}{piece}: {one.predicted} ({_chance(one.confidence)}), "
        f"rather than {one.runner_up} ({_chance(one.runner_up_confidence)})"
    )
    if one.label not in (None, one.predicted):
        title += f"; it is labelled {one.label}"
    lines = [("", f"For {one.predicted}:"), *_weighed(one.supporting, "nothing stands out")]
    if one.opposing:
        lines += [("", f"For {one.runner_up}:"), *_weighed(one.opposing, "")]
    if one.similar:
        named = (s.id if s.label is None else f"{s.id} ({s.label})" for s in one.similar)
        lines.append(
            ("", f"Most like the training {'tracks' if one.similar[1:] else 'track'} {', '.join(named)}")
        )
    return Section(title, lines)


def of_marks(marks: Marks) -> Section:
    return Section(f"What marks {marks.label}", _weighed(marks.evidence, "nothing stands out"))


def cut_short(sections: list[Section], total: int, noun: str, plural: str | None = None) -> list[Section]:
    if total <= PREVIEWED:
        return sections
    rest = counted(total - PREVIEWED, f"more {noun}", plural and f"more {plural}")
    return [*sections[:PREVIEWED], Section(f"... and {rest}; print shows all.", [])]


def _weighed(evidence: tuple[Evidence, ...], otherwise: str) -> list[tuple[str, str]]:
    return [(f"{abs(one.weight):.0%}", one.text) for one in evidence] or [("-", otherwise)]


def _chance(probability: float) -> str:
    """A probability, which rounding must not turn into a certainty."""
    if 0.995 <= probability < 1:
        return "over 99%"
    return "under 1%" if 0 < probability <= 0.005 else f"{probability:.0%}"


def _text(sections: list[Section]) -> str:
    paragraphs = (
        "\n".join([title, *(f"  {margin:>5}  {text}" if margin else f"  {text}" for margin, text in lines)])
        for title, lines in sections
    )
    return printable("\n\n".join(paragraphs))


def _html(section: Section) -> str:
    left = 'style="text-align:left"'
    rows = "".join(
        f"<tr><td>{margin}</td><td {left}>{escape(text)}</td></tr>"
        if margin
        else f'<tr><th colspan="2" {left}>{escape(text)}</th></tr>'
        for margin, text in section.lines
    )
    # The classes keep Jupyter's MathJax from reading what lies between two dollar signs as a formula.
    opening = '<div class="tex2jax_ignore mathjax_ignore">'
    return f"{opening}<p><b>{escape(section.title)}</b></p><table>{rows}</table></div>"
