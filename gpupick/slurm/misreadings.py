"""What to say of a word that is no option, and of a value that its option does not take."""

from __future__ import annotations

import math
import re
from dataclasses import replace

from gpupick.model.spelling import closest
from gpupick.model.units import MB_PER_GB, listing
from gpupick.model.verdict import REFUSED, STARTS, Obstacle
from gpupick.slurm import values
from gpupick.slurm.mistakes import Mistake
from gpupick.slurm.options import NEWEST, OPTIONS, PLUGIN_PREFIXES, Entry, Program, grammar_for
from gpupick.slurm.releases import Release
from gpupick.slurm.words import Option


def flaw_of(option: Option, program: Program, release: Release) -> Obstacle:
    line, name = option.line or None, option.name or ""
    if option.flaw == "open quote":
        return Obstacle(Mistake.OPEN_QUOTE, REFUSED, option.value or option.written, line=line)
    if option.flaw == "no value":
        return Obstacle(Mistake.NO_VALUE, REFUSED, name, options=(name,), line=line)
    if option.flaw == "unwanted value":
        return Obstacle(Mistake.UNWANTED_VALUE, REFUSED, name, options=(name,), line=line)
    if option.flaw == "stray":
        return Obstacle(Mistake.STRAY_WORD, REFUSED, option.written, line=line)
    mistake, allowed = _unknown(option.written, program, release)
    return Obstacle(
        mistake, REFUSED if mistake.level == "error" else STARTS, option.written, program, allowed, line=line
    )


def _unknown(written: str, program: Program, release: Release) -> tuple[Mistake, str]:
    """A site's plugin may add long options, so only a likely slip is sure to be refused."""
    grammar, name = grammar_for(program, release), written.lstrip("-").partition("=")[0]
    is_long = written.startswith("--")
    if is_long and (completions := grammar.completions(name)):
        return Mistake.AMBIGUOUS, listing(f"`--{completion}`" for completion in completions)
    if known := [entry for entry in OPTIONS if name in (entry.name, entry.letter) and name not in grammar.takes]:
        return _elsewhere(known, program, release)
    if is_long and name.startswith(PLUGIN_PREFIXES):
        return Mistake.OF_A_PLUGIN, ""
    if near := closest(name.replace("_", "-"), grammar.takes):
        return Mistake.MISSPELT, near[0]
    return Mistake.PERHAPS_A_PLUGIN if is_long else Mistake.UNKNOWN_LETTER, ""


def _elsewhere(entries: list[Entry], program: Program, release: Release) -> tuple[Mistake, str]:
    for entry in entries:
        if program in entry.programs.split():
            if release < entry.since:
                return Mistake.OTHER_RELEASE, "{}.{:02} or later".format(*entry.since)
            return Mistake.OTHER_RELEASE, "before {}.{:02}".format(*entry.until)
    return Mistake.OTHER_PROGRAM, entries[0].programs.split()[0]


def bad_value(entry: Entry, option: Option) -> Obstacle:
    text = option.value or ""
    obstacle = Obstacle(Mistake.BAD_VALUE, REFUSED, entry.name, text, entry.example, (entry.name,), option.line or None)
    if option.written in entry.variables.split():
        return replace(obstacle, cause=Mistake.BAD_VARIABLE, subject=option.written)
    if entry.read is values.megabytes and (size := _size_meant(text)):
        return replace(obstacle, allowed=size, mend=((entry.name, size),))
    try:
        entry.read(text, NEWEST)
    except ValueError:
        return obstacle
    return replace(obstacle, cause=Mistake.NEWER_VALUE)


def _size_meant(text: str) -> str | None:
    """For `1.5G` and `16GiB`."""
    size = re.fullmatch(r"(\d{1,9}(?:\.\d{1,9})?) ?([MGT])I?B?", text.upper(), re.ASCII)
    if not size:
        return None
    if size[1].isdigit():
        return size[1] + size[2]
    return f"{math.ceil(float(size[1]) * MB_PER_GB ** 'MGT'.index(size[2]))}M"


def misplaced_equals(option: Option, following: Option | None) -> Obstacle | None:
    """`-p=gpu` and `--mem = 8G`. getopt takes both, but not as they are meant."""
    name, text, line = option.name or "", option.value or "", option.line or None
    if following and following.flaw == "stray" and following.line == option.line and option.value in ("", "="):
        return Obstacle(Mistake.SPACED_EQUALS, REFUSED, name, allowed=following.written, options=(name,), line=line)
    if text.startswith("=") and text != "=":
        return Obstacle(
            Mistake.EQUALS_AFTER_LETTER, REFUSED, name, option.written, text[1:], (name,), line, ((name, text[1:]),)
        )
    return None
