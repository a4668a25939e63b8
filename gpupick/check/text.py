"""Damage from editors and web pages, and directives that sbatch would pass over."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gpupick.check.report import REFUSED, Fault, error, hint, warning
from gpupick.slurm.directives import PREFIX, header_length, lines_of

_PASTED = str.maketrans(
    {"\u00a0": " ", "\u202f": " ", "\u2009": " ", "\u200b": "", "“": '"', "”": '"', "‘": "'", "’": "'"}
)
_DASH = "[\u2010-\u2015\u2212]"
_MISSPELT = re.compile(
    r"[ \t]+#SBATCH|#?(?!SBATCH\b)(?i:SBATCH)|#(?:SBTACH|SBACTH|SBATH|SBACH|BATCH|SBATCHH)|SBATCH|#!SBATCH"
)
_DIRECTIVE = rf"(?=\s+(?:-|{_DASH}))"


def cleaned(text: str) -> str:
    """As its author meant it. Line numbers stay."""
    return "".join(map(_cleaned_line, _plain_lines(text)))


def _plain_lines(text: str) -> list[str]:
    return lines_of(text.removeprefix("\ufeff").replace(_line_end(text), "\n"))


def _line_end(text: str) -> str:
    """Among lines that end in LF, a lone CR is the script's own business."""
    return "\r\n" if "\n" in text else "\r"


def _cleaned_line(line: str) -> str:
    if "SBATCH" not in line.upper()[:40] and not re.match(r"\s*(\$ )?(srun|salloc|sbatch)\s", line):
        return line
    code, mark, comment = re.match(r"(\s*#?[^#]*)(#?)(.*)", line, re.DOTALL).groups()  # type: ignore[union-attr]
    code = re.sub(rf"(?<=\s)(?:{_DASH}{{1,2}}-?|-{_DASH})(?=[a-z]{{2}})", "--", code.translate(_PASTED))
    code = re.sub(rf"(?<=\s){_DASH}(?=[A-Za-z])", "-", code)
    return re.sub(r"(?<=\s)--\S+?(?==|\s|$)", lambda name: re.sub(_DASH, "-", name[0]), code) + mark + comment


def revived(script: str) -> str:
    """With misspelt directives spelt right, and late ones moved above the first command."""
    lines = [PREFIX + line[match.end() :] if (match := _misspelt(line)) else line for line in lines_of(script)]
    late = dict(_late(lines))
    if not late:
        return "".join(lines)
    length = header_length(lines)
    head = max((index + 1 for index, line in enumerate(lines[:length]) if line.startswith(("#!", PREFIX))), default=0)
    moved = (line if line.endswith("\n") else f"{line}\n" for line in late.values())
    return "".join(
        [*lines[:head], *moved, *(line for index, line in enumerate(lines[head:], head) if index not in late)]
    )


def damage(text: str, is_script: bool) -> Iterator[Fault]:
    """Each of these makes sbatch refuse the file or misread a line."""
    if text.startswith("\ufeff") and is_script:
        message = "the file starts with a byte-order mark, so sbatch sees no `#!` line"
        yield Fault(error("pasted-text", message, "save it as UTF-8 without one", 1), REFUSED)
    if (end := _line_end(text)) in text and is_script:
        first = text[: text.index(end)].count("\n") + 1
        message = f"the lines end in {'CR' if len(end) == 1 else 'CRLF'}, which sbatch cannot read"
        yield Fault(error("pasted-text", message, "save it with LF line ends", first), REFUSED)
    lines = _plain_lines(text)
    for number, line in enumerate(lines, 1):
        if _cleaned_line(line) != line and line.startswith(("#SBATCH", "srun", "salloc", "sbatch")):
            message = "this line has a typographic dash, quote or space, as text from a web page does"
            yield Fault(error("pasted-text", message, f"write `{_cleaned_line(line).strip()}`", number), REFUSED)
            yield Fault(hint("ignored-directive", "sbatch cannot read that as an option", "", number))
    if is_script and not (lines and lines[0].startswith("#!")):
        yield Fault(error("no-shebang", "the first line is not `#!`", "start the file with `#!/bin/bash`", 1), REFUSED)


def ignored_directives(script: str) -> Iterator[Fault]:
    lines = lines_of(script)
    quoted = _in_here_documents(lines)
    for index, line in enumerate(lines):
        if _misspelt(line) and index not in quoted:
            message = f"sbatch passes over this line: it does not start with exactly `{PREFIX}`"
            yield Fault(warning("ignored-directive", message, f"start it with `{PREFIX}`", index + 1))
        elif re.match(rf"# +SBATCH{_DIRECTIVE}", line):
            yield Fault(
                hint("ignored-directive", "the space after `#` turns this line off", "remove it if unmeant", index + 1)
            )
        elif line.startswith(PREFIX) and re.search(r"\$[({A-Za-z]", line.partition(" #")[0]):
            message = "sbatch expands no variable in a directive"
            yield Fault(
                hint("ignored-directive", message, "write the value, or pass it on the command line", index + 1)
            )
    if late := [index + 1 for index, _ in _late(lines)]:
        first = header_length(lines) + 1
        message = f"sbatch stops reading at the command on line {first}, and so ignores {len(late)} `{PREFIX}` lines"
        yield Fault(error("ignored-directive", message, "move them above it", late[0]))


def _misspelt(line: str) -> re.Match[str] | None:
    match = None if line.startswith((PREFIX, "sbatch")) else _MISSPELT.match(line)
    return match if match and re.match(_DIRECTIVE, line[match.end() :]) else None


def _late(lines: list[str]) -> Iterator[tuple[int, str]]:
    length, quoted = header_length(lines), _in_here_documents(lines)
    return (
        (index, line)
        for index, line in enumerate(lines)
        if index > length and line.startswith(PREFIX) and index not in quoted
    )


def _in_here_documents(lines: list[str]) -> set[int]:
    """Those lines belong to a script that this one writes."""
    inside, end = set(), None
    for index, line in enumerate(lines):
        if end:
            inside.add(index)
            end = None if line.strip() == end else end
        elif start := re.match(r"""[^#]*(?<!<)<<-?\s*['"\\]?(\w+)""", line):
            end = start[1]
    return inside
