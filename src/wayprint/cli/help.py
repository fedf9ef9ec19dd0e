"""Help in two columns. Laying it out with Rich would double the time of ``--help``."""

import textwrap
from typing import Any

from cyclopts.help import PlainFormatter

_INDENT, _WIDEST = 25, 110


class TwoColumns(PlainFormatter):
    def __call__(self, console: Any, options: Any, panel: Any) -> None:
        if not panel.entries:
            return
        lines = [f"{panel.title}:"]
        for entry in panel.entries:
            name = "  " + " ".join(entry.display_labels_with_metavar).ljust(_INDENT - 3) + " "
            segments = console.render(entry.description or "", options.update_width(10_000))
            text = " ".join("".join(segment.text for segment in segments).split())
            text += f" [{', '.join(entry.choices)}]" if entry.choices else ""
            text += "" if entry.default in (None, "False") else f" [default: {entry.default}]"
            width = min(console.width, _WIDEST)
            lines += textwrap.wrap(text, width, initial_indent=name, subsequent_indent=" " * _INDENT)
        console.out("\n".join(lines) + "\n", highlight=False)
