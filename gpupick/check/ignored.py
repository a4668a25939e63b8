"""Directives that sbatch would pass over: misspelt ones, and those below the first command."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from gpupick.check.pasted import DASH
from gpupick.check.report import error, hint, warning
from gpupick.model import Finding
from gpupick.model.units import plural
from gpupick.slurm.directives import PREFIX, header_length, lines_of

_BEFORE_AN_OPTION = rf"(?=\s+(?:-|{DASH}))"
_SLIPS = r"[ \t]+#SBATCH|#(?i:SBATCH)|(?i:SBATCH)|#!SBATCH|#(?:SBTACH|SBACTH|SBATH|SBACH|BATCH)"
_MISSPELT = re.compile(rf"(?!#SBATCH|sbatch)(?:{_SLIPS}){_BEFORE_AN_OPTION}")
_TURNED_OFF = re.compile(rf"# +SBATCH{_BEFORE_AN_OPTION}")
_VARIABLE = re.compile(r"\$[({A-Za-z]")
_HERE_DOCUMENT = re.compile(r"""(?:[^#]|(?<=\S)#)*(?<!<)<<-?\s*['"\\]?(\w+)""")  # a comment's `#` starts a word


def ignored_directives(script: str) -> Iterator[Finding]:
    lines = lines_of(script)
    for number, (line, respelt) in enumerate(zip(lines, _respelt(lines)), 1):
        if line != respelt:
            message = f"sbatch passes over this line: it does not start with exactly `{PREFIX}`"
            yield warning("ignored-directive", message, f"start it with `{PREFIX}`", number)
        elif _TURNED_OFF.match(line):
            yield hint("ignored-directive", "the space after `#` turns this line off", "remove it if unmeant", number)
        elif line.startswith(PREFIX) and _VARIABLE.search(line.partition(" #")[0]):
            fix = "write the value, or pass it on the command line"
            yield hint("ignored-directive", "sbatch expands no variable in a directive", fix, number)
    if late := _late(lines):
        first_command, lost = header_length(lines) + 1, plural(len(late), f"`{PREFIX}` line")
        message = f"sbatch stops reading at the command on line {first_command}, and so ignores {lost}"
        yield error("ignored-directive", message, "move them above it", min(late) + 1)


def revived(script: str) -> str:
    """With misspelt directives spelt right, and late ones moved above the first command."""
    lines = _respelt(lines_of(script))
    late = _late(lines)
    header = lines[: header_length(lines)]
    position = max((number for number, line in enumerate(header, 1) if line.startswith(("#!", PREFIX))), default=0)
    moved = [lines[index].removesuffix("\n") + "\n" for index in sorted(late)]
    staying = [line for index, line in enumerate(lines) if index not in late]
    return "".join([*staying[:position], *moved, *staying[position:]])


def meant_header(script: str) -> str:
    """The directives of `revived`, each still on its own line: the commands are blanked instead."""
    lines = _respelt(lines_of(script))
    length, late = header_length(lines), _late(lines)
    return "".join(line if index < length or index in late else "\n" for index, line in enumerate(lines))


def _respelt(lines: Sequence[str]) -> list[str]:
    quoted = _in_here_documents(lines)
    return [
        line if index in quoted or not _MISSPELT.match(line) else _MISSPELT.sub(PREFIX, line, count=1)
        for index, line in enumerate(lines)
    ]


def _late(lines: Sequence[str]) -> set[int]:
    """The indices of the directives below the first command."""
    below = range(header_length(lines), len(lines))
    return {index for index in below if lines[index].startswith(PREFIX)} - _in_here_documents(lines)


def _in_here_documents(lines: Sequence[str]) -> set[int]:
    """Those lines belong to a script that this one writes."""
    inside, delimiter = set(), None
    for index, line in enumerate(lines):
        if delimiter:
            inside.add(index)
            if line.strip() == delimiter:
                delimiter = None
        elif start := _HERE_DOCUMENT.match(line):
            delimiter = start[1]
    return inside
