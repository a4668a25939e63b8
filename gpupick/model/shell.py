"""Words as a shell reads them back."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterable


def quote(word: str) -> str:
    if word.replace("\n", "").replace("\t", "").isprintable():
        return shlex.quote(word)
    # A raw carriage return makes sbatch refuse the script, and a raw escape would drive the terminal.
    return "$'" + "".join(_escaped(char) for char in word) + "'"


def join(words: Iterable[str]) -> str:
    return " ".join(map(quote, words))


def command_line(words: Iterable[str]) -> str:
    """With a program called `A=b` quoted, which the shell would take for an assignment."""
    program, *arguments = map(quote, words)
    if "=" in program and "'" not in program:
        program = f"'{program}'"
    return " ".join([program, *arguments])


def _escaped(char: str) -> str:
    if char.isprintable() and char not in "\\'":
        return char
    return "".join(f"\\x{byte:02x}" for byte in os.fsencode(char))
