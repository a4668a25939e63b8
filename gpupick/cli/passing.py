"""Taking the options of sbatch, srun and salloc out of a command line, in any spelling that those programs take."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from gpupick.cli.flags import Flag
from gpupick.model import UsageError
from gpupick.model.options import spelt
from gpupick.model.spelling import closest
from gpupick.slurm.misreadings import flaw_of
from gpupick.slurm.mistakes import Mistake
from gpupick.slurm.options import NEWEST, grammar_of_any_release, programs_named
from gpupick.slurm.passing.checking import error_for
from gpupick.slurm.words import Option, Word, read_options

# Several options pasted as one argument are read as a need.
_PASTED = re.compile(r"--(gres|gpus|mem|time|nodes|cpus)\S* ")
_OPTION = re.compile(r"--?[A-Za-z]\S*$|--[\w-]+=|-[A-Za-z]")
_OF_EVERY_VERB = ("-h", "--help", "--version")
_UNHEARD_OF = (Mistake.MISSPELT, Mistake.PERHAPS_A_PLUGIN, Mistake.UNKNOWN_LETTER)


class Parted(NamedTuple):
    own: list[str]  # gpupick's flags and the need's words
    passed: list[str]  # each as `--name` or `--name=value`
    notes: list[str]


class Parter:
    """For one verb: its own flags shadow the program's. With no program, any of them will do."""

    def __init__(self, flags: Sequence[Flag], program: str | None) -> None:
        self.flags = {name: flag for flag in flags for name in flag.names}
        self.programs = programs_named(program)
        self.grammar = grammar_of_any_release(self.programs)

    def part(self, words: Sequence[str]) -> Parted:
        parted = Parted([], [], [])
        while words:
            taken, words = words[: self.width(words)], words[self.width(words) :]
            if _PASTED.match(taken[0]):
                parted.own.append(f" {taken[0]}")  # the space makes it no option
            elif self._is_slurms(taken[0]):
                for option in self._read(taken):
                    self._add(option, parted)
            else:
                parted.own.extend(taken)
        return parted

    def width(self, words: Sequence[str]) -> int:
        """2 if the first word is an option and the second its value, else 1."""
        if flag := self.flags.get(words[0]):
            return 2 if flag.metavar else 1
        return 2 if self._is_slurms(words[0]) and self._read(words)[-1].spilled else 1

    def _is_slurms(self, word: str) -> bool:
        is_own = word.partition("=")[0] in (*self.flags, *_OF_EVERY_VERB)
        return bool(_OPTION.match(word)) and not is_own and not _PASTED.match(word)

    def _read(self, words: Sequence[str]) -> list[Option]:
        """The options of the first word. Each word counts as a line, so a value from the next is `spilled`."""
        numbered = [Word(text, number, 0, 0) for number, text in enumerate(words[:2])]
        return list(takewhile(lambda option: option.line == 0, read_options(numbered, self.grammar)))

    def _add(self, option: Option, parted: Parted) -> None:
        self._require_plain(option)
        name, written = option.name or "", option.written.partition("=")[0]
        if written.startswith("--") and written[2:] not in (name, *self.grammar.aliases):
            parted.notes.append(f"read `{written}` as `--{name}`")
        is_own = f"--{name}" in (*self.flags, *_OF_EVERY_VERB) and name != "quiet"  # `-Q` is Slurm's alone
        (parted.own if is_own else parted.passed).append(spelt(name, option.value))

    def _require_plain(self, option: Option) -> None:
        """Slurm takes some of these slips, and then does what was not meant."""
        name, written, value = option.name, option.written.partition("=")[0], option.value or ""
        if len(written) > 3 and (written[1:] in self.grammar.takes or f"-{written}" in self.flags):
            raise UsageError(f"`{written}` is no option", f"did you mean `-{written}`?")
        if option.flaw:
            raise self._error_for(option)
        if option.spilled and (value.startswith("--") or value in (*self.flags, *_OF_EVERY_VERB)):
            raise UsageError(f"`{written}` needs a value, and `{value}` is an option", f"write `--{name}=VALUE`")
        if value.startswith("=") and not (option.spilled or written.startswith("--")):
            raise UsageError(f"the `=` of `{option.written}` would be a part of its value", f"write `--{name}{value}`")

    def _error_for(self, option: Option) -> UsageError:
        obstacle = flaw_of(option, self.programs[0], NEWEST)
        if obstacle.cause not in _UNHEARD_OF:
            return error_for(obstacle)
        written = option.written.partition("=")[0]
        names = (*self.grammar.takes, *(name[2:] for name in self.flags if name.startswith("--")))
        alike = closest(written.lstrip("-").replace("_", "-"), names)
        fix = f"did you mean `--{alike[0]}`?" if alike else "see `--help` of each"
        return UsageError(f"`{written}` is no option of this command or of {self.programs[0]}", fix)
