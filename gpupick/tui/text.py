"""Styled text. Nothing here parses markup, so `gpu[01-04]` stays as it is."""

from __future__ import annotations

import re

from textual.content import Content

from gpupick.model import GpupickError
from gpupick.model.units import printable

_SCRIPT_STYLES = (
    (r"(?m)^#.*", "dim"),
    (r"(?m)^#SBATCH.*", "not dim"),
    (r"(?m)^(#SBATCH|srun|salloc)\b", "dim"),
    (r"(?<=\s)--[\w-]+", "$text-primary"),
    (r"(?m)^[ -]*[\w./-]+:(?=\s)", "$text-primary"),
    (r"(?<=[a-z]=)\S+", "bold"),
)


def prose(text: str, style: str = "") -> Content:
    """With what stands in backticks set in bold."""
    parts = "\n".join(map(printable, text.split("\n"))).split("`")
    return Content.assemble(*((part, f"{style} bold" if index % 2 else style) for index, part in enumerate(parts)))


def problem(error: GpupickError) -> Content:
    return prose(error.message, "$text-error") + prose(f"; {error.fix}")


def highlighted(script: str) -> Content:
    content = Content("\n".join(map(printable, script.rstrip("\n").split("\n"))))
    for pattern, style in _SCRIPT_STYLES:
        content = content.highlight_regex(re.compile(pattern), style=style)
    return content


def highlighted_diff(diff: str) -> Content:
    styles = {"+": "$text-success", "-": "$text-error", "@": "dim"}
    return Content("\n").join(
        Content.styled(printable(line), styles.get(line[:1], "")) for line in diff.split("\n")[2:-1]
    )
