"""Dataclasses from and to the plain data of JSON and YAML, checked against their annotations."""

from __future__ import annotations

import dataclasses
import math
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, Literal, NamedTuple, TypeVar, get_args, get_origin

from gpupick.model.spelling import did_you_mean

T = TypeVar("T")
_SCALARS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "str": ("text (put it in quotes)", lambda value: isinstance(value, str)),
    "bool": ("true or false", lambda value: isinstance(value, bool)),
    "int": ("a whole number, 0 or more", lambda value: type(value) is int and 0 <= value < 2**64),
    "float": ("a number, 0 or more", lambda value: type(value) in (int, float) and 0 <= value < math.inf),
}


class RecordError(ValueError):
    """Data of the wrong shape. The reader of the file adds which file, and may look for the line that has `word`."""

    def __init__(self, message: str, word: str = "") -> None:
        super().__init__(message)
        self.word = word


class _Names(NamedTuple):
    """What an annotation may name: a Literal of its own module, or one of the `nested` dataclasses."""

    module: dict[str, Any]
    nested: tuple[type, ...]


def load(kind: type[T], data: object, nested: tuple[type, ...] = ()) -> T:
    """`nested` holds the dataclasses that `kind`'s annotations name."""
    if not isinstance(data, dict):
        raise RecordError(f"expected keys and values, found `{brief(data)}`")
    fields = _fields(kind)  # type: ignore[arg-type]
    for key in data:
        if key not in fields:
            raise RecordError(f"unknown key `{key}`{did_you_mean(str(key), fields)}", str(key))
    for name, field in fields.items():
        if name not in data and field.default is dataclasses.MISSING:
            raise RecordError(f"`{name}` is missing")
    names = _Names(vars(sys.modules[kind.__module__]), nested)
    return kind(**{key: _value(key, str(fields[key].type), value, names) for key, value in data.items()})


def dump(record: Any) -> Any:
    """Plain data, without the fields that are at their defaults."""
    if isinstance(record, tuple):
        return [dump(item) for item in record]
    if not dataclasses.is_dataclass(record):
        return record
    values = ((field, getattr(record, field.name)) for field in dataclasses.fields(record))
    return {field.name: dump(value) for field, value in values if value != field.default}


def brief(value: object) -> str:
    # Never the text of a collection: YAML aliases can make that enormous.
    if isinstance(value, list):
        return "a list"
    if isinstance(value, dict):
        return "a mapping"
    return str(value)[:40]


@cache
def _fields(kind: type) -> dict[str, dataclasses.Field[Any]]:
    return {field.name: field for field in dataclasses.fields(kind)}


def _value(key: str, annotation: str, value: object, names: _Names) -> object:
    # Annotations are read as text because Python 3.9 cannot evaluate `int | None`.
    if annotation.endswith(" | None"):
        return None if value is None else _value(key, annotation.removesuffix(" | None"), value, names)
    if annotation.startswith("tuple["):
        if not isinstance(value, list):
            raise RecordError(f"`{key}` must be a list, not `{brief(value)}`", key)
        return tuple(_value(key, annotation[len("tuple[") : -len(", ...]")], item, names) for item in value)
    if annotation in _SCALARS:
        expected, accepts = _SCALARS[annotation]
        if not accepts(value):
            raise RecordError(f"`{key}` must be {expected}, not `{brief(value)}`", key)
        return value
    named = names.module.get(annotation)
    if get_origin(named) is Literal:
        if value not in get_args(named):
            raise RecordError(f"`{key}` must be one of: {', '.join(filter(None, get_args(named)))}", key)
        return value
    if named not in names.nested:
        raise RecordError(f"`{key}` does not belong in this file", key)
    return load(named, value, names.nested)
