"""Signs: patterns that show the cause of an error in its text, or what a job needs in its commands."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal

from gpupick.catalog.tables import BUILT_IN, check_patterns, load_table
from gpupick.model import Need
from gpupick.model.codes import Code, Level
from gpupick.model.records import RecordError

# "spawns-workers": a launcher that starts a process for each GPU itself. "crosses-nodes": it can reach other nodes.
Shows = Literal["need", "uses-a-gpu", "spawns-workers", "crosses-nodes"]
# What comes before a number format: `--dtype `, `trainer.precision="`, `--torch_dtype=torch.`
_FORMAT_OPTION = r"(?:dtype|precision|amp|[-_]type|quantization|format)[\w.-]*[= ]+['\"]?(?:torch\.)?"
_SWITCH_STARTS = r"(?<![\w-])--"
_SWITCH_IS_ON = r"(?![= ]+['\"]?(?i:false|0|no|off)\b)(?![\w.-])"  # and is not the start of a longer option


@dataclass(frozen=True)
class ErrorSign:
    code: Code
    message: str
    fix: str
    example: str
    patterns: tuple[str, ...]
    unless: tuple[Code, ...] = ()  # the codes of other signs that explain the same text better
    level: Level = "error"

    def __post_init__(self) -> None:
        check_patterns(self.patterns)

    def shows_in(self, text: str) -> bool:
        return any(re.search(pattern, text, re.IGNORECASE | re.MULTILINE) for pattern in self.patterns)


@dataclass(frozen=True)
class CommandSign:
    shows: Shows
    example: str
    counterexample: str
    need: Need | None = None
    formats: tuple[str, ...] = ()
    switches: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_patterns((*self.formats, *self.switches, *self.patterns))
        check_patterns((self.pattern,))  # a flag or a group's name may be valid alone but not among the others
        if (self.shows == "need") != (self.need is not None):
            raise RecordError("`need` goes with `shows: need`, and with nothing else")

    @property
    def pattern(self) -> str:
        """One regular expression for all that it lists."""
        formats = [f"{_FORMAT_OPTION}(?:{name})" for name in self.formats]
        switches = [f"{_SWITCH_STARTS}(?:{name}){_SWITCH_IS_ON}" for name in self.switches]
        return "|".join((*formats, *switches, *self.patterns))


@cache
def error_signs() -> tuple[ErrorSign, ...]:
    return load_table(BUILT_IN / "signs" / "errors.yaml", ErrorSign)


@cache
def command_signs() -> tuple[CommandSign, ...]:
    return load_table(BUILT_IN / "signs" / "commands.yaml", CommandSign, nested=(Need,))


def pattern_for(shown: Shows) -> re.Pattern[str]:
    """It finds any sign that shows this in a command."""
    return re.compile("|".join(sign.pattern for sign in command_signs() if sign.shows == shown))
