"""Released spellings of what `dataclasses` does. gpupick itself uses that module."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, TypeVar

T = TypeVar("T")


def frozen(cls: type[T]) -> type[T]:
    """Equal when the fields are."""
    return dataclass(frozen=True)(cls)


def unique(cls: type[T]) -> type[T]:
    """Equal only to itself."""
    return dataclass(frozen=True, eq=False)(cls)


def with_changes(value: Any, **changes: object) -> Any:
    return replace(value, **changes)
