"""From bound tokens to a Need. Every token is used or is an error."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from gpupick.catalog import Catalog
from gpupick.model import Need, NeedError
from gpupick.model.units import number
from gpupick.need.amounts import AMOUNTS, bind_amounts
from gpupick.need.hardware import require_possible
from gpupick.need.quantities import read_quantities
from gpupick.need.tokens import Lexer, Token

_NEGATABLE = {"card", "card or plural", "architecture", "vendor", "mig", "shared", "flag", "cpu arch", "gaming"}
_EXCLUSIONS = {"card": "not_models", "architecture": "not_architectures", "vendor": "not_vendors"}
_SIZES = {"size", "vram size"}
_UNLISTED_CAPABILITIES = (2.0, 3.0, 3.2, 5.0, 5.3, 6.2, 7.2, 8.7, 11.0)  # real, but of no card in the catalog
_EXAMPLE = "say what the job needs, like `fp64 20gb+` or `2x a100 8h`"


@dataclass(frozen=True)
class Reading:
    need: Need
    notes: tuple[str, ...] = ()  # what was corrected or assumed


def read_need(text: str, catalog: Catalog) -> Reading:
    reader = _Reader(Lexer(text, catalog))
    need = reader.read()
    require_possible(need, catalog)
    return Reading(need, tuple(reader.lexer.notes))


class _Reader:
    def __init__(self, lexer: Lexer) -> None:
        self.lexer, self.catalog = lexer, lexer.catalog
        self.tokens = bind_amounts(lexer)
        self.fields: dict[str, Any] = {}

    def read(self) -> Need:
        self._resolve_plurals()
        for index, token in enumerate(self.tokens):
            if self._words(token).lower() == "geforce" and not self._brands_a_card(index):
                token.kind = "gaming"
        self._read_negations()
        self._check_alternatives()
        self.fields |= read_quantities([token for token in self.tokens if token.kind in AMOUNTS], self.lexer)
        for index, token in enumerate(self.tokens):
            if token.kind not in (*AMOUNTS, "comma", "pause", "or", "used"):
                getattr(self, "_" + token.kind.replace(" ", "_"), self._stray)(token, index)
        workloads = [token for token in self.tokens if token.kind == "workload"]
        if not self.fields and (workloads or not any(token.kind in ("gpu", "used") for token in self.tokens)):
            words = [piece.text for piece in self.lexer.pieces]
            if words and (workloads or {"any", "anything", "whatever"}.isdisjoint(words)):
                raise NeedError("the need states nothing that can be checked", _EXAMPLE)
        return Need(**self.fields)

    def _error(self, token: Token, message: str, fix: str) -> NeedError:
        return self.lexer.error(message, fix, token.start, token.end)

    def _set(self, token: Token, field: str, value: object) -> None:
        if self.fields.setdefault(field, value) != value:
            raise self._error(token, "{} contradicts another part of the need", "keep one of them")

    def _add(self, field: str, *values: str) -> None:
        self.fields[field] = tuple(dict.fromkeys((*self.fields.get(field, ()), *values)))

    def _words(self, token: Token) -> str:
        return self.lexer.text[token.start : token.end]

    def _resolve_plurals(self) -> None:
        several = any(
            (token.kind == "gpus" and token.value > 1) or token.kind == "not" or token.value == "nvlink"
            for token in self.tokens
        )
        for token in self.tokens:
            if token.kind == "card or plural":
                own, plural = token.value
                token.kind, token.value = "card", plural if several else own
                other = own if several else plural
                self.lexer.notes.append(f"read `{self._words(token)}` as {token.value[0]}; write `{other[0]}` for that")

    def _read_negations(self) -> None:
        for index, token in enumerate(self.tokens):
            if token.kind == "unneeded" and token.value == "last":
                scope = [other for other in self.tokens[:index][-1:] if other.kind in (*_NEGATABLE, *_BARE_LABELS)]
            elif token.kind in ("not", "unneeded"):
                scope = self._scope(token, index)
            else:
                continue
            if not scope and self._words(token) != "!":
                fix = "a card, an architecture, a vendor or `mig` can be ruled out"
                raise self._error(token, "cannot tell what {} rules out", fix)
            for target in scope:
                if token.kind == "not":
                    self._exclude(target)
                target.kind = "used"
            token.kind = "used"

    def _scope(self, negation: Token, index: int) -> list[Token]:
        """The list that follows: `no k80, p100 or v100`."""
        scope: list[Token] = []
        joints: list[Token] = []
        for token in self.tokens[index + 1 :]:
            joined = not scope or (joints and joints[-1].start >= scope[-1].end)
            if token.kind in _NEGATABLE and joined and (not scope or _continues(scope[-1], token, joints[-1])):
                scope.append(token)
            elif token.kind == "card" and scope and scope[-1].kind == "vendor" and not joined:
                scope[-1].kind = "used"  # `not an nvidia a100` rules out the card alone
                scope[-1] = token
            elif token.kind in ("or", "comma") or (scope and self._words(token).lower() in ("and", "&")):
                joints.append(token)
            elif token.kind == "card" and scope and scope[-1].kind == "card":
                scope.append(token)
                joints.append(Token("comma", None, token.start, token.start))
            elif not (token.kind in ("brand", "gpu", "praise") or (token.kind in ("pause", "not") and not scope)):
                break
            elif token.kind in ("brand", "praise") and not scope and self._brands_a_card(self.tokens.index(token)):
                token.kind = "used"
        inside = [joint for joint in joints if scope and scope[0].end <= joint.start <= scope[-1].start]
        if negation.value == "one" and inside and inside[-1].kind == "comma":
            name = self._words(scope[-1])
            raise self._error(scope[-1], "is {} wanted or ruled out?", f"write `not {name}`, or put it first")
        for joint in inside:
            joint.kind = "used"
        return scope

    def _exclude(self, token: Token) -> None:
        if token.bound:
            raise self._error(token, "cannot rule out a range such as {}", "say what is wanted, like `ampere or newer`")
        if token.kind in _EXCLUSIONS:
            self._add(_EXCLUSIONS[token.kind], *(token.value if token.kind == "card" else [token.value]))
        elif token.kind in ("mig", "shared"):
            self._set(token, "mig", False)
        elif token.kind == "gaming":
            self._data_centre(token, 0)
        elif token.kind == "cpu arch":
            self._set(token, "cpu_arch", "aarch64" if token.value == "x86_64" else "x86_64")

    def _check_alternatives(self) -> None:
        """A need is a list of conditions that all hold. Only cards, architectures and sizes can be alternatives."""
        for index, token in enumerate(self.tokens):
            if token.kind != "or":
                continue
            left, right = self.tokens[:index][::-1], self.tokens[index + 1 :]
            if left and right and {left[0].kind, right[0].kind} <= _SIZES:
                max(left[0], right[0], key=lambda size: size.value).kind = "used"
            elif self._words(token) != "/" and not (_named(left) and _named(left) == _named(right)):
                fix = "`or` joins cards or architectures; `gpupick list` shows what fits each condition"
                raise self._error(token, "cannot read this {}", fix)

    def _card(self, token: Token, index: int) -> None:
        if token.bound == "newer" or (token.bound == "above" and "newer than" in self.lexer.plain):
            self._from_architecture(token, self.catalog.cards_of(token.value)[0].architecture or "")
        elif token.bound:
            fix = "say what matters, like `40gb+`, `fp64` or `ampere or newer`"
            raise self._error(token, "cards have no one order, so there is no telling what ranks with {}", fix)
        else:
            self._add("models", *token.value)

    def _architecture(self, token: Token, index: int) -> None:
        if token.bound:
            self._from_architecture(token, token.value)
        else:
            self._add("architectures", token.value)

    def _from_architecture(self, token: Token, name: str) -> None:
        if name not in self.catalog.architectures:
            raise self._error(token, "the architecture of {} is unknown", "name the cards that will do")
        vendor, strict = self.catalog.architectures[name].vendor, token.bound == "above"
        line = [other.name for other in self.catalog.architectures.values() if other.vendor == vendor]
        if vendor != "nvidia":  # other vendors keep several lines, such as CDNA and RDNA
            line = [other for other in line if other[:4] == name[:4]]
        position = line.index(name)
        wanted = line[: position + 1] if token.bound == "at most" else line[position + strict :]
        if not wanted:
            raise self._error(token, "the catalog has nothing newer than {}", "drop that condition")
        if token.bound != "at most" and (capabilities := self.catalog.capabilities_of(wanted[0])):
            self._raise_capability(capabilities[0])
        else:
            self._add("architectures", *wanted)

    def _raise_capability(self, capability: float) -> None:
        self.fields["min_compute_capability"] = max(capability, self.fields.get("min_compute_capability", 0))

    def _min_capability(self, token: Token, index: int) -> None:
        if token.bound == "at most":
            raise self._error(token, "{} is an upper limit", "name the architectures, like `volta or older`")
        value = token.value
        if split := re.fullmatch(r"\D*(\d\d?)_(\d)", self.lexer.plain[token.start : token.end + 2]):
            value, self.tokens[index + 1].kind = float(f"{split[1]}.{split[2]}"), "used"
        value = value / 10 if value >= 30 else value  # sm_80
        known = {card.compute_capability for card in self.catalog.cards}
        if value not in known and value not in _UNLISTED_CAPABILITIES:
            raise self._error(token, "there is no {}", "give one like 7.5, 8.0 or 9.0")
        self._raise_capability(round(value + 0.1 * (token.bound == "above"), 1))

    def _cuda(self, token: Token, index: int) -> None:
        self._set(token, "vendor", "nvidia")

    def _cuda_version(self, token: Token, index: int) -> None:
        version = re.findall(r"\d+(?:\.\d+)?", self._words(token))[0]
        if token.bound in ("at most", "above") or token.value >= 20:
            raise self._error(token, "cannot read {} as a build", "give the program's CUDA version, like `cuda 12.4`")
        if token.bound:
            self.fields["cuda_or_newer"] = True
        elif "." not in version:
            self.lexer.notes.append(f"read `{self._words(token)}` as {version}.0; a later one runs on more cards")
        self._set(token, "cuda", version if "." in version else f"{version}.0")

    def _data_centre(self, token: Token, index: int) -> None:
        self.fields["no_gaming_cards"] = True

    def _gaming(self, token: Token, index: int) -> None:
        raise self._error(token, "{} cards can be ruled out but not asked for", "name the card, like `3090`")

    def _needs_capability(self, token: Token, index: int) -> None:
        self._raise_capability(token.value)
        self.lexer.notes.append(f"read `{self._words(token)}` as compute capability {token.value} or more")

    def _flag(self, token: Token, index: int) -> None:
        self.fields[token.value] = True

    def _rate(self, token: Token, index: int) -> None:
        if not any(other.value == "fp64" for other in self.tokens) or token.bound == "at most":
            raise self._error(token, "only FP64 can have a least rate such as {}", "write it like `fp64>=9`")
        self._set(token, "min_fp64_tflops", token.value)

    def _number(self, token: Token, index: int) -> None:
        if index and self.tokens[index - 1].value == "fp64" and token.bound:
            self._rate(token, index)
        elif self._words(token).lower() not in ("one", "single"):
            said = number(token.value)
            raise self._error(token, "{} has no unit", f"write `{said}gb`, `{said} gpus` or `{said}h`")

    def _duration(self, token: Token, index: int) -> None:
        if not 0 < token.value <= 24 * 365:
            raise self._error(token, "{} is no time limit that a job can have", "give a time up to a year, like `8h`")
        self._set(token, "hours", round(token.value, 6))

    def _part(self, token: Token, index: int) -> None:
        if not 0 < token.value <= 1:
            raise self._error(token, "{} is no share of one GPU", "give a share up to 100%, or a count like `2 gpus`")
        if token.value < 1:
            self._set(token, "fraction", round(token.value, 4))
        else:
            self._set(token, "mig", False)

    def _profile(self, token: Token, index: int) -> None:
        self._set(token, "mig", True)
        self._set(token, "mig_profile", token.value)
        self.fields.setdefault("min_vram_gb", float(re.findall(r"\d+", token.value)[1]))

    def _mig(self, token: Token, index: int) -> None:
        self._set(token, "mig", True)

    def _shared(self, token: Token, index: int) -> None:
        self.fields["shared"] = True

    def _whole(self, token: Token, index: int) -> None:
        following = [other.kind for other in self.tokens[index + 1 : index + 2]]
        if following == ["node"]:
            raise self._error(token, "a whole node has no one size", "give its GPU count, like `4 gpus`")
        if following not in (["flag"], ["duration"]):
            self._set(token, "mig", False)

    def _one_node(self, token: Token, index: int) -> None:
        self._set(token, "nodes", 1)

    def _node_names(self, token: Token, index: int) -> None:
        self._add("node_names", *token.value)

    def _form(self, token: Token, index: int) -> None:
        self._set(token, "form_factor", token.value)

    def _vendor(self, token: Token, index: int) -> None:
        self._set(token, "vendor", token.value)

    def _cpu_arch(self, token: Token, index: int) -> None:
        self._set(token, "cpu_arch", token.value)

    def _brands_a_card(self, index: int) -> bool:
        return _first_kind(self.tokens[index:], skipping=("brand", "praise")) in _NEGATABLE

    def _brand(self, token: Token, index: int) -> None:
        if _first_kind(self.tokens[index:], skipping=("brand",)) not in ("card", "used"):
            raise self._error(token, "{} is a line of cards, not one card", "name the card; see `gpupick catalog`")

    def _praise(self, token: Token, index: int) -> None:
        passed_over = ("praise", "gpu", "pause", "workload")
        beside = {_first_kind(side, passed_over) for side in (self.tokens[index:], self.tokens[:index][::-1])}
        if beside.isdisjoint(("flag", "used", "rate", "card", *_SIZES, "host size", "memory size", "mig", "profile")):
            raise self._error(token, "{} cannot be checked", "say what matters, like `40gb+`, `fp64` or `ampere+`")

    def _workload(self, token: Token, index: int) -> None:
        self.lexer.notes.append(f"`{self._words(token)}` sets no condition")

    def _gpu(self, token: Token, index: int) -> None:
        """The noun alone adds nothing: every need is for a GPU."""

    _node = _gpu

    def _stray(self, token: Token, index: int) -> None:
        if token.kind in ("vram", "memory") and "min_vram_gb" in self.fields:
            return
        if not (token.kind == "time" and any(other.kind == "duration" for other in self.tokens)):
            raise self._error(token, "{} has no amount", "give one, like `24gb`, `64gb ram`, `8 cpus` or `8h`")


_BARE_LABELS = ("vram", "memory", "host", "time", "cpu")


def _first_kind(tokens: list[Token], skipping: tuple[str, ...]) -> str:
    return next((token.kind for token in tokens if token.kind not in skipping), "")


def _named(tokens: list[Token]) -> str:
    kind = _first_kind(tokens, ("gpus", "gpu", "size", "vram size", "vendor", "brand", "form", "comma", "pause"))
    return kind if kind in ("card", "architecture") else ""


def _continues(last: Token, token: Token, joint: Token) -> bool:
    """`no k80, nvlink` ends the list at the comma; `no mig or k80` does not."""
    return joint.kind == "or" or last.kind == token.kind in ("card", "architecture")
