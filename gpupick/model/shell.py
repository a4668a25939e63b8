"""Words as a shell reads them back."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterable, Sequence

_SLURM_NAME = r"SLURMD?_[A-Za-z0-9_]+"


class Code(str):
    """One word of shell code, which is not quoted again."""


def _variable(names: str) -> re.Pattern[str]:
    """`$NAME`, `${NAME}` or `${NAME:-default}`, with nothing in it that a shell would run."""
    return re.compile(rf"\$(?:{names})(?![A-Za-z0-9_])|\$\{{(?:{names})(?::?-[A-Za-z0-9_./-]*)?\}}")


SLURM_VARIABLE = _variable(_SLURM_NAME)


def quote(word: str) -> str:
    if word.replace("\n", "").replace("\t", "").isprintable():
        return shlex.quote(word)
    # A raw carriage return makes sbatch refuse the script, and a raw escape would drive the terminal.
    return "$'" + "".join(_escaped(char) for char in word) + "'"


def join(words: Iterable[str]) -> str:
    return " ".join(map(quote, words))


def expanding(word: str, also: Sequence[str] = ()) -> Code:
    """Quoted, but for Slurm's variables and those named in `also`, which expand when the job runs."""
    if isinstance(word, Code):
        return word
    pieces, position = [], 0
    for found in _variable("|".join((_SLURM_NAME, *also))).finditer(word):
        text = word[position : found.start()]
        pieces += [quote(text) if text else "", f'"{found[0]}"']
        position = found.end()
    rest = word[position:]
    return Code("".join(pieces) + (quote(rest) if rest or not pieces else ""))


def command_line(words: Sequence[Code]) -> str:
    """With a program called `A=b` quoted, which the shell would take for an assignment."""
    program, *arguments = words
    return " ".join([re.sub(r"^[\w+]+=", r"'\g<0>'", program), *arguments])


def _escaped(char: str) -> str:
    if char.isprintable() and char not in "\\'":
        return char
    return "".join(f"\\x{byte:02x}" for byte in os.fsencode(char))
