"""From words to options, as GNU getopt does it for sbatch, srun and salloc."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

Takes = Literal["value", "optional", "nothing"]  # an optional value must be in the option's own word
Flaw = Literal["unknown", "stray", "no value", "unwanted value", "open quote", "colon", "spaced equals", "untranslated"]


class Word(NamedTuple):
    text: str
    line: int  # from 1
    start: int
    end: int
    flaw: Flaw | None = None


@dataclass(frozen=True)
class Option:
    name: str | None  # the long name; None for a word that is no option
    value: str | None
    written: str
    line: int
    start: int
    end: int
    flaw: Flaw | None = None
    bundled: bool = False  # like the `G2` of `-vG2`: its span is a part of a word
    spilled: Word | None = None  # its value, where that came from the next line
    from_variable: bool = False


class Grammar(NamedTuple):
    takes: Mapping[str, Takes]  # by long name
    short: Mapping[str, str]
    aliases: Mapping[str, str]

    def long_name(self, written: str) -> str | None:
        """getopt takes any abbreviation that fits one option only."""
        if written in self.takes or written in self.aliases:
            return self.aliases.get(written, written)
        names = self.completions(written)
        return names[0] if len(names) == 1 else None

    def completions(self, written: str) -> list[str]:
        spellings = (name for name in (*self.takes, *self.aliases) if name.startswith(written))
        return sorted({self.aliases.get(name, name) for name in spellings})


def read_options(words: Sequence[Word], grammar: Grammar) -> Iterator[Option]:
    """Goes on past a word that getopt would stop at, so that every flaw is seen."""
    remaining = iter(words)
    for word in remaining:
        for option in _options_in(word, grammar):
            if option.name and option.value is None and grammar.takes[option.name] == "value":
                option = _with_value(option, next(remaining, None))
            yield replace(option, flaw=word.flaw) if word.flaw else option


def _options_in(word: Word, grammar: Grammar) -> list[Option]:
    whole = Option(None, None, word.text, word.line, word.start, word.end)
    if word.text in ("-", "--") or not word.text.startswith("-"):
        return [replace(whole, flaw="stray")]
    if word.text.startswith("--"):
        return [_long_option(whole, grammar)]
    return _short_options(whole, grammar)


def _long_option(whole: Option, grammar: Grammar) -> Option:
    written, equals, value = whole.written[2:].partition("=")
    name = grammar.long_name(written)
    option = replace(whole, name=name, value=value if equals else None)
    if not name:
        return replace(option, flaw="unknown")
    return replace(option, flaw="unwanted value") if equals and grammar.takes[name] == "nothing" else option


def _short_options(whole: Option, grammar: Grammar) -> list[Option]:
    """Each letter is an option, up to the first that takes a value: the rest of the word is that value."""
    options = []
    for index, letter in enumerate(whole.written[1:], 1):
        name, rest = grammar.short.get(letter), whole.written[index + 1 :]
        if not name:
            return [replace(whole, flaw="unknown")]
        if grammar.takes[name] != "nothing":
            options.append(replace(whole, name=name, value=rest or None, start=whole.start + index))
            break
        options.append(replace(whole, name=name, start=whole.start + index, end=whole.start + index + 1))
    if len(options) == 1:
        return [replace(options[0], start=whole.start, end=whole.end)]
    return [replace(option, bundled=True) for option in options]


def _with_value(option: Option, word: Word | None) -> Option:
    """The next word is the value, even if it looks like an option or stands on the next line."""
    if word is None:
        return replace(option, flaw="no value")
    option = replace(option, value=word.text, flaw=word.flaw)
    return replace(option, end=word.end) if word.line == option.line else replace(option, spilled=word)
