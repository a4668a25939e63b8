"""Binding numbers to their units, comparisons and nouns, so that each amount becomes one token."""

from __future__ import annotations

from gpupick.need.tokens import Lexer, Token

_VALUES = {"number", "size", "duration", "rate", "card", "card or plural", "architecture"}
_COUNTED = {"gpu": "gpus", "cpu": "cpus", "node": "nodes"}
_MEMORIES = {"vram": "vram size", "host": "host size", "memory": "memory size"}
_LABELS = {*_COUNTED, *_MEMORIES, "time", "capability", "cuda"}
_BARRIERS = {"comma", "pause", "or"}
_NAMES_A_GPU = {"card", "card or plural", "gpu", "architecture", "vendor", "cuda", "mig", "profile"}
_DESCRIBES_A_GPU = {"size", "vram size", "flag", "brand", "praise", "whole", "shared", "form", "data centre"}
AMOUNTS = {*_COUNTED.values(), *_MEMORIES.values(), "size"}


def bind_amounts(lexer: Lexer) -> list[Token]:
    tokens = lexer.tokens()
    _mark_across(tokens, lexer.plain)
    tokens = [token for token in tokens if token.kind != "filler"]
    for step in (_bind_units, _bind_comparisons, _bind_colons, _bind_labels, _bind_counts, _bind_per):
        tokens = step(tokens, lexer)
    return tokens


def _kind(tokens: list[Token], index: int) -> str:
    return tokens[index].kind if 0 <= index < len(tokens) else ""


def _mark_across(tokens: list[Token], text: str) -> None:
    """In `8 gpus on 2 nodes` and `over 2 nodes`, the small word says that 8 is the total."""
    for index, token in enumerate(tokens):
        following = (_kind(tokens, index + 1), _kind(tokens, index + 2))
        if text[token.start : token.end] in ("on", "over", "in", "using") and following == ("number", "node"):
            token.kind, token.value = "across", None


def _bind_units(tokens: list[Token], lexer: Lexer) -> list[Token]:
    bound: list[Token] = []
    for token in tokens:
        word, last = lexer.plain[token.start : token.end], _kind(bound, len(bound) - 1)
        if token.kind in _UNITS and last == "after" and _kind(bound, len(bound) - 2) == "number":  # `12+ GB`
            bound[-2:] = [Token("before", bound[-1].value, bound[-1].start, bound[-1].end), bound[-2]]
            last = "number"
        if word == "min" and last == "number":
            token = Token("time unit", 1 / 60, token.start, token.end)
        elif word == "m" and last == "number" and any(earlier.kind in _MEMORIES for earlier in bound[-3:]):
            token = Token("size unit", 1 / 1024, token.start, token.end)
        if token.kind == "part" and last == "number" and word.isalpha():  # three quarters
            bound[-1] = Token("part", bound[-1].value * token.value, bound[-1].start, token.end)
        elif token.kind == "and a half" and last in ("number", "duration"):
            unit = 1 if last == "number" or "day" not in lexer.plain[bound[-1].start : bound[-1].end] else 24
            bound[-1] = Token(last, bound[-1].value + unit / 2, bound[-1].start, token.end)
        elif token.kind in _UNITS and last in ("number", "part"):
            kind, factor = _UNITS[token.kind], 0.01 if token.kind == "percent" else token.value or 1
            bound[-1] = Token(kind, bound[-1].value * factor, bound[-1].start, token.end)
        elif token.kind == "time unit" and word in ("hour", "day", "week"):  # `a day`
            bound.append(Token("duration", token.value, token.start, token.end))
        else:
            bound.append(token)
        _join_durations(bound)
    return bound


_UNITS = {"size unit": "size", "time unit": "duration", "percent": "part", "rate unit": "rate"}


def _join_durations(tokens: list[Token]) -> None:
    """`1h30m`, `2 days and 12 hours`: a smaller unit after a larger one."""
    gap = 3 if _kind(tokens, len(tokens) - 2) in ("pause", "comma") else 2
    if _kind(tokens, len(tokens) - 1) == _kind(tokens, len(tokens) - gap) == "duration":
        first, second = tokens[-gap], tokens[-1]
        if (first.value % 24 == 0 and second.value < 24) or (first.value % 1 == 0 and second.value < 1):
            tokens[-gap:] = [Token("duration", first.value + second.value, first.start, second.end)]


def _bind_comparisons(tokens: list[Token], lexer: Lexer) -> list[Token]:
    for index, token in enumerate(tokens):
        if token.kind not in ("before", "after"):
            continue
        target = _nearest_value(tokens, index, 1) if token.kind == "before" else None
        if target is None and token.value != "above":  # `24gb minimum`, `2 hours max`
            target = _nearest_value(tokens, index, -1)
        if target is not None:
            target.bound = token.value
        elif lexer.plain[token.start : token.end] in ("+", "plus", "from", ".."):
            token.kind = "pause"
        else:
            raise lexer.error(
                "{} compares with nothing", "put a size or an architecture beside it", token.start, token.end
            )
    return [token for token in tokens if token.kind not in ("before", "after")]


def _nearest_value(tokens: list[Token], index: int, step: int) -> Token | None:
    index += step
    while _kind(tokens, index) in (*_LABELS, "equals", "per", "brand", "vendor", "form", "whole", "before"):
        index += step
    return tokens[index] if _kind(tokens, index) in _VALUES else None


def _amount(value: Token, label: Token) -> Token | None:
    if label.kind in _COUNTED and value.kind == "number":
        kind = _COUNTED[label.kind]
    elif label.kind in _MEMORIES and value.kind in ("number", "size"):
        kind = _MEMORIES[label.kind]
    elif label.kind == "time" and value.kind == "duration":
        kind = "duration"
    elif label.kind == "capability" and value.kind == "number":
        kind = "min capability"
    elif label.kind == "cuda" and value.kind == "number" and label.start < value.start and value.value >= 5:
        kind = "cuda version"
    else:
        return None
    start, end = min(value.start, label.start), max(value.end, label.end)
    return Token(kind, value.value, start, end, value.bound, label.value)


def _bind_colons(tokens: list[Token], lexer: Lexer) -> list[Token]:
    """`cpus: 8`, and the counts of `a100:4` and `80GB:2`."""
    bound: list[Token] = []
    for token in tokens:
        if _kind(bound, len(bound) - 1) == "equals" and len(bound) > 1:
            label = bound[-2]
            if amount := _amount(token, label):
                if amount.kind == "memory size":
                    amount.kind = "host size"  # a key, as in other tools' resource lists
                bound[-2:] = [amount]
                continue
            if token.kind == "number" and label.kind in (*_NAMES_A_GPU, "size", "form", "vram size"):
                token.kind = "gpus"
        bound.append(token)
    return [token for token in bound if token.kind != "equals"]


def _bind_labels(tokens: list[Token], lexer: Lexer) -> list[Token]:
    """`64gb ram 8 cpus` and `ram 64gb cpus 8`: a run that ends with a value has its labels first."""
    bound: list[Token] = []
    index = 0
    while index < len(tokens):
        token, following = tokens[index], tokens[min(index + 1, len(tokens) - 1)]
        amount = _amount(token, following)
        if amount and _is_the_cards_size(tokens, index):
            amount = None
        versioned = token.kind == "cuda" and _kind(tokens, index + 2) not in _COUNTED
        if not amount and (versioned or token.kind in ("capability", "time") or _labels_lead(tokens, index)):
            amount = _amount(following, token)
        bound.append(amount or token)
        index += 2 if amount else 1
    return bound


def _labels_lead(tokens: list[Token], index: int) -> bool:
    """Whether pairing labels with the values after them leaves no label of the run without one."""
    while index + 1 < len(tokens) and _amount(tokens[index + 1], tokens[index]):
        index += 2
        if index < len(tokens) and _amount(tokens[index - 1], tokens[index]):
            continue
        return _kind(tokens, index) not in ("card", "times") or tokens[index - 1].kind != "number"
    return False


def _is_the_cards_size(tokens: list[Token], index: int) -> bool:
    """In `a100 80gb ram 64gb`, `ram` belongs to the second size."""
    follows_card = _kind(tokens, index - 1) == "card" and tokens[index].kind == "size"
    return follows_card and _kind(tokens, index + 1) == "host" and _labels_lead(tokens, index + 1)


def _bind_counts(tokens: list[Token], lexer: Lexer) -> list[Token]:
    """`2x a100`, `a100 x2`, `two 80 GB cards`, `8 gpus, 4 per node`, and the 80 of `a100-80`."""
    for index, token in enumerate(tokens):
        if token.kind != "number":
            continue
        after = index + 1
        while _kind(tokens, after) in _DESCRIBES_A_GPU:
            after += 1
        before = tokens[index - 1] if index else token
        if before.kind == "brand":
            raise lexer.unknown_card(before.start, token.end)
        if "times" in (before.kind, _kind(tokens, index + 1)):
            token.kind = "gpus"
        elif before.kind == "card" and any(c.vram_gb == token.value for c in lexer.catalog.cards_of(before.value)):
            token.kind = "size"
        elif _kind(tokens, after) in _NAMES_A_GPU or (_kind(tokens, after) == "per" and tokens[after].value == "node"):
            token.kind = "gpus"
    return [token for token in tokens if token.kind != "times"]


def _bind_per(tokens: list[Token], lexer: Lexer) -> list[Token]:
    for index, token in enumerate(tokens):
        if token.kind not in ("per", "across"):
            continue
        per = token.value or "total"
        earlier = [other for other in reversed(tokens[:index]) if other.kind in AMOUNTS - {"nodes"}]
        later = [other for other in tokens[index + 1 :] if other.kind in AMOUNTS - {"nodes"}]
        if token.kind == "across" and _kind(tokens, index + 1) == "nodes":
            earlier, later = [other for other in earlier if other.kind == "gpus" and not other.per], []
        elif per == "node" and earlier and earlier[0].kind in ("size", "vram size"):  # `4 a100 80gb per node`
            earlier = [other for other in earlier if other.kind == "gpus"] or earlier
        opens_clause = index == 0 or tokens[index - 1].kind in (*_BARRIERS, "nodes")
        for target in (later or earlier if opens_clause and token.kind == "per" else earlier or later)[:1]:
            target.per = per
    return [token for token in tokens if token.kind not in ("per", "across")]
