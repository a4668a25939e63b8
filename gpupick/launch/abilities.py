"""What a command's options demand of the card, such as `--bf16`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from gpupick.catalog.signs import command_signs
from gpupick.model import Job, Need
from gpupick.model.command import commands_in

_MOST_CHARACTERS = 20_000  # to bound the time that the patterns take
# Weights and caches can be stored in a format that the card has no arithmetic for.
_STORAGE = re.compile(r"quant|cache|save|output|export")


class Ability(NamedTuple):
    need: Need
    words: str  # those of the command that show it
    essential: bool  # the program fails without it; otherwise it is only slower


def abilities_in(job: Job) -> Iterator[Ability]:
    if job.launcher == "single":
        return
    commands = [command.words for command in commands_in(job.wrap)] if job.wrap else [job.command]
    # A word with spaces is a prompt or a title, and no option.
    words = (word for command in commands for word in command if " " not in word)
    text = " ".join(words)[:_MOST_CHARACTERS]
    for sign in command_signs() if text else ():
        if sign.need:
            shown = [_whole_words(found) for found in re.finditer(sign.pattern, text)]
            yield from _ability(sign.need, shown)


def _ability(need: Need, shown: Sequence[str]) -> Iterator[Ability]:
    """Every card computes in double precision, if slowly. A file's name says nothing of the card."""
    essential = [] if need.fp64 else [words for words in shown if not _STORAGE.search(words) and "/" not in words]
    if essential:
        yield Ability(need, essential[0], essential=True)
    elif welcome := [words for words in shown if need.fp64 or "/" not in words]:
        yield Ability(need, welcome[0], essential=False)


def with_ability(need: Need, ability: Ability) -> Need:
    """The need may already ask for a newer card than the command does."""
    capabilities = (need.min_compute_capability, ability.need.min_compute_capability)
    return replace(need.overlaid(ability.need), min_compute_capability=max(filter(None, capabilities), default=None))


def _whole_words(found: re.Match[str]) -> str:
    before, after = found.string[: found.start()], found.string[found.end() :]
    return before.rpartition(" ")[2] + found[0] + after.partition(" ")[0]
