"""Cutting a need into tokens, each of which remembers where it stands."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from typing import Any, NamedTuple

from gpupick.catalog import Catalog
from gpupick.model import NeedError
from gpupick.model.clock import parse_minutes
from gpupick.model.hostlist import expand
from gpupick.model.spelling import closest
from gpupick.need.vocabulary import COMPLETIONS, VOCABULARY

MOST_CHARACTERS = 2000
_LONGEST_PHRASE = 6
_PIECE = re.compile(
    r"""(?P<profile>(?<![a-z\d])[1-7]g\.\d+gb?\b)
      | (?P<clock>(?<![a-z\d.])(?:\d+-\d+(?::\d\d){1,2}|(?<=time[\s=])\d+-\d+
                              |\d+:\d\d:\d\d|\d+:\d\d(?=\s|,|$))(?<!:\d\d\d))
      | (?P<ratio>(?<![a-z\d])[1-9]/[1-9]\d?(?:th|rd)?\b)
      | (?P<number>\d{1,3}(?:,\d{3})+(?=\s*mi?b)|\d+(?:\.\d+)?|(?<![\w.])\.\d+)
      | (?P<word>(?<=\d)x|[a-z]+)
      | (?P<symbol>(?<![^\s,])-(?=[a-z]*\d)|[^\s_'"`-])""",
    re.VERBOSE,
)
_NODE_NAMES = re.compile(
    r"(?<![\w-])-*(?:nodes?|nodelist|hostname)(\s*[=:]\s*|\s+)([a-z](?:[\w.-]|\[[\d,-]+\])*)", re.IGNORECASE
)
_PLAIN = str.maketrans("×✕–—\u2010−’‘“”", "xx----''\"\"")


@dataclass
class Token:
    kind: str
    value: Any
    start: int
    end: int
    bound: str | None = None  # "at least", "above", "at most", "newer" or "better"
    per: str | None = None  # "gpu", "node", "cpu", "each" or "total"


class Piece(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


class Lexer:
    def __init__(self, text: str, catalog: Catalog) -> None:
        self.text, self.catalog = text, catalog
        self.notes: list[str] = []
        if len(text) > MOST_CHARACTERS:
            raise NeedError(f"the need is longer than {MOST_CHARACTERS} characters", "keep to what the job requires")
        self.plain = "".join(map(_plain_character, text)).translate(_PLAIN)
        found = _PIECE.finditer(self.plain)
        self.pieces = [Piece(match.lastgroup or "", match[0], *match.span()) for match in found]

    def tokens(self) -> list[Token]:
        tokens: list[Token] = []
        index = 0
        while index < len(self.pieces):
            token = self._node_names(index, tokens) or self._token(index)
            if token is None:
                self._correct(index)
                tokens, index = [], 0  # a phrase that began before the mended word may match now
                continue
            tokens.append(token)
            while index < len(self.pieces) and self.pieces[index].start < token.end:
                index += 1
        return tokens

    def error(self, message: str, fix: str, start: int, end: int) -> NeedError:
        return NeedError(message.replace("{}", f"`{self.text[start:end]}`"), fix, self.text, (start, end))

    def _node_names(self, index: int, before: list[Token]) -> Token | None:
        """`node gpu022`, but not `2 nodes a100`."""
        match = _NODE_NAMES.match(self.text, self.pieces[index].start)
        if not match or (before and before[-1].kind == "number" and not match[1].strip()):
            return None
        first = next((i for i, piece in enumerate(self.pieces) if piece.start >= match.start(2)), index)
        known = self._token(first)
        if not match[1].strip() and (not re.search(r"\d", match[2]) or (known and known.end >= match.end(2))):
            return None
        return Token("node names", tuple(expand(match[2].rstrip("."))), *match.span())

    def _token(self, index: int) -> Token | None:
        """The longest reading that starts here."""
        readings = [self._name(index), self._keyword(index), self._literal(index)]
        return max(filter(None, readings), key=lambda token: token.end, default=None)

    def _keyword(self, index: int) -> Token | None:
        for end in range(min(len(self.pieces), index + _LONGEST_PHRASE), index, -1):
            run = self.pieces[index:end]
            meaning = VOCABULARY.get(tuple(piece.text for piece in run))
            # The `a` of `a100` and the `d` of `i d8` are no words.
            if meaning and not (len(run[-1].text) == 1 and meaning[0] != "times" and self._starts_a_name(end - 1)):
                return Token(*meaning, run[0].start, run[-1].end)
        return None

    def _starts_a_name(self, index: int) -> bool:
        piece = self.pieces[index]
        follows_digit = piece.start > 0 and self.plain[piece.start - 1].isdigit()
        return piece.kind == "word" and self.plain[piece.end : piece.end + 1].isdigit() and not follows_digit

    def _name(self, index: int) -> Token | None:
        catalog = self.catalog
        for end in range(min(len(self.pieces), index + _LONGEST_PHRASE), index, -1):
            run = self.pieces[index:end]
            name, span = "".join(piece.text for piece in run).replace(".", ""), (run[0].start, run[-1].end)
            if not self._holds_together(run) or (name.isdigit() and self._has_unit(end)):
                continue
            if name in catalog.model_names or (name.endswith("s") and name[:-1] in catalog.model_names):
                return self._card(name, end, *span)
            if name.removesuffix("s") in catalog.architecture_names:
                return Token("architecture", catalog.architecture_names[name.removesuffix("s")], *span)
            if name in catalog.vendors:
                return Token("vendor", name, *span)
        return None

    def _holds_together(self, run: list[Piece]) -> bool:
        """False for `a 40`, `k20 x 2` and `a10 0`, which only look like names."""
        for left, right in zip(run, run[1:]):
            gap = self.plain[left.end : right.start]
            if right.kind not in ("word", "number") or (left.kind == right.kind == "number"):
                return False
            if " " in gap and (len(left.text) == 1 or (left.kind == "number" and right.text in "agsx")):
                return False
        return not (run[-1].text == "x" and run[0].kind == "word" and self.plain[run[-1].end :][:1].isdigit())

    def _has_unit(self, index: int) -> bool:
        unit = self._keyword(index) if index < len(self.pieces) else None
        return unit is not None and unit.kind.endswith("unit")

    def _card(self, name: str, after: int, start: int, end: int) -> Token:
        names = self.catalog.model_names
        if after < len(self.pieces) and self.pieces[after].text in ("ti", "super"):
            raise self.unknown_card(start, self.pieces[after].end)
        models = names.get(name) or names[name[:-1]]
        cards = self.catalog.cards_of(models)
        if name in names and name[:-1] in names and self.text[end - 1] == "s" and all(card.rare for card in cards):
            # `V100s` is a plural; `v100s` may be one.
            plural = names[name[:-1]]
            if not self.text[start:end].islower():
                return Token("card", plural, start, end)
            return Token("card or plural", (models, plural), start, end)
        if len({card.architecture for card in cards}) > 1 and len(models) > 1:
            raise self.error("{} can be several cards", f"name one of: {', '.join(models)}", start, end)
        return Token("card", models, start, end)

    def _literal(self, index: int) -> Token | None:
        kind, text, start, end = self.pieces[index]
        if kind == "number":
            if len(text) > 12:
                raise self.error("{} is too large a number", "check it", start, end)
            return Token("number", float(text.replace(",", "")), start, end)
        if kind == "profile":
            return Token("profile", text if text.endswith("b") else f"{text}b", start, end)
        if kind == "ratio":
            above, below = re.findall(r"\d+", text)
            return Token("part", int(above) / int(below), start, end)
        if kind == "clock":
            minutes = parse_minutes(text)
            if minutes is None or re.fullmatch(r"\d+:\d+", text):
                fix = "write it like `2h30m` or `02:30:00`"
                raise self.error("{} may be hours and minutes, or minutes and seconds as in Slurm", fix, start, end)
            return Token("duration", minutes / 60, start, end)
        if text == "+":
            glued = start > 0 and not self.plain[start - 1].isspace()
            alone = not self.plain[end:].strip() or self.plain[end:].lstrip()[0] == ","
            return Token("after", "at least", start, end) if glued or alone else Token("pause", None, start, end)
        return Token("not", "one", start, end) if text == "-" else None

    def _correct(self, index: int) -> None:
        """Mend a plainly misspelt keyword. Words with digits may be cards, which are never corrected."""
        piece = self.pieces[index]
        start = piece.start - len(re.findall(r"[^\W_]*$", self.text[: piece.start])[0])
        end = max(piece.end, piece.start + len(re.findall(r"[^\W_]*", self.text[piece.start :])[0]))
        if piece.kind == "word" and self.plain[piece.end : piece.end + 1].isdigit():
            raise self.unknown_card(start, end)
        keywords = self._keywords()
        if piece.kind == "word" and (word := _correction(piece.text, keywords)):
            self.pieces[index] = piece._replace(text=word)
            self.notes.append(f"read `{self.text[piece.start : piece.end]}` as `{word}`")
            return
        suggestions = closest(
            piece.text, {*COMPLETIONS, *self.catalog.architectures, *self.catalog.vendors} - {piece.text}
        )
        fix = f"did you mean `{suggestions[0]}`?" if suggestions else "write a need like `fp64 20gb+` or `2x a100 8h`"
        raise self.error("cannot read {}", fix, start, end)

    def _keywords(self) -> set[str]:
        known = {word for phrase in VOCABULARY for word in phrase if word.isalpha()}
        return known | {name for name in (*self.catalog.architecture_names, *self.catalog.vendors) if name.isalpha()}

    def unknown_card(self, start: int, end: int) -> NeedError:
        near = closest(self.text[start:end], (*self.catalog.models, "fp64", "bf16", "fp8"), most=3)
        fix = f"did you mean {' or '.join(f'`{name}`' for name in near)}?" if near else "see `gpupick catalog`"
        return self.error("{} is no card or word that gpupick knows", fix, start, end)


def _plain_character(character: str) -> str:
    """Lower case and without compatibility forms, one for one so that positions hold."""
    plain = unicodedata.normalize("NFKC", character).lower()
    return " " if unicodedata.category(character) == "Cf" else plain if len(plain) == 1 else character


def _correction(word: str, keywords: set[str]) -> str | None:
    from rapidfuzz.distance import OSA

    if word in keywords or len(word) < 4:
        return None
    reach = 2 if len(word) >= 9 else 1
    near = [(OSA.distance(word, key), key) for key in keywords if key[0] == word[0] and len(key) >= 4]
    near = sorted((distance, key) for distance, key in near if distance <= reach)
    if len(word) == 4:  # so short that one other letter makes another word
        near = [(distance, key) for distance, key in near if len(key) > 4 or sorted(key) == sorted(word)]
    best = [key for distance, key in near if distance == near[0][0]]
    if len({VOCABULARY.get((key,), key.rstrip("s")) for key in best}) != 1:
        return None
    return best[0]
