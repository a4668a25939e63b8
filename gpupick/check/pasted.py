"""Damage from editors and web pages."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gpupick.check.report import error
from gpupick.model import Finding
from gpupick.slurm.directives import PREFIX, lines_of

DASH = "[\u2010-\u2015\u2212]"
_BYTE_ORDER_MARK = "\ufeff"
_PLAIN_MARKS = str.maketrans(
    {"\u00a0": " ", "\u202f": " ", "\u2009": " ", "\u200b": "", "“": '"', "”": '"', "‘": "'", "’": "'"}
)
_APOSTROPHE = re.compile(r"(?<=\w)’(?=\w)")  # sbatch takes it as it is, and a plain one would open a quote
_COMMAND_LINE = re.compile(r"\s*(\$ )?(srun|salloc|sbatch)\s")
_BEFORE_COMMENT = re.compile(r"^\s*#?[^#]*")
_BEFORE_LONG_OPTION = re.compile(rf"(?<=\s)(?:{DASH}{{1,2}}-?|-{DASH})(?=[a-z]{{2}})")
_BEFORE_LETTER = re.compile(rf"(?<=\s){DASH}(?=[A-Za-z])")
_LONG_OPTION = re.compile(r"(?<=\s)--\S+?(?==|\s|$)")
_HEAD_OF_A_LINE = 40  # characters, within which a directive has its word however it is indented


def cleaned(text: str) -> str:
    """As its author meant it. Line numbers stay."""
    return "".join(map(_cleaned_line, _plain_lines(text)))


def damage(text: str, is_script: bool) -> Iterator[Finding]:
    """Each of these gets the text refused before any option is judged."""
    if is_script:
        yield from _damage_to_the_file(text)
    for number, line in enumerate(_plain_lines(text), 1):
        if line.startswith((PREFIX, "srun", "salloc", "sbatch")) and _cleaned_line(line) != line:
            message = "this line has a typographic dash, quote or space, as text from a web page does"
            yield error("pasted-text", message, f"write `{_cleaned_line(line).strip()}`", number)


def _damage_to_the_file(script: str) -> Iterator[Finding]:
    if script.startswith(_BYTE_ORDER_MARK):
        message = "the file starts with a byte-order mark, so sbatch sees no `#!` line"
        yield error("pasted-text", message, "save it as UTF-8 without one", 1)
    before, end, _ = script.partition(_foreign_line_end(script))
    if end:
        message = f"the lines end in {'CR' if len(end) == 1 else 'CRLF'}, which sbatch cannot read"
        yield error("pasted-text", message, "save it with LF line ends", before.count("\n") + 1)
    if not script.removeprefix(_BYTE_ORDER_MARK).startswith("#!"):
        yield error("no-shebang", "the first line is not `#!`", "start the file with `#!/bin/bash`", 1)


def _plain_lines(text: str) -> list[str]:
    return lines_of(text.removeprefix(_BYTE_ORDER_MARK).replace(_foreign_line_end(text), "\n"))


def _foreign_line_end(text: str) -> str:
    """Among lines that end in LF, a lone CR is the script's own business."""
    return "\r\n" if "\n" in text else "\r"


def _cleaned_line(line: str) -> str:
    """Only options are touched: other commands and comments may hold any text."""
    if "SBATCH" in line[:_HEAD_OF_A_LINE].upper() or _COMMAND_LINE.match(line):
        return _BEFORE_COMMENT.sub(lambda options: _cleaned_options(options[0]), line)
    return line


def _cleaned_options(text: str) -> str:
    text = "’".join(part.translate(_PLAIN_MARKS) for part in _APOSTROPHE.split(text))
    text = _BEFORE_LONG_OPTION.sub("--", text)
    text = _BEFORE_LETTER.sub("-", text)
    return _LONG_OPTION.sub(lambda name: re.sub(DASH, "-", name[0]), text)
