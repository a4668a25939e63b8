"""Frozen dataclasses that are cheap to define.

`@dataclass(frozen=True)` compiles six methods for each class, which was a third of a one-shot run.
These classes are real dataclasses (`replace`, `fields` and `asdict` work) whose methods are closures instead.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import MISSING, FrozenInstanceError, dataclass, fields
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar

T = TypeVar("T")

if TYPE_CHECKING:
    from typing_extensions import dataclass_transform
else:

    def dataclass_transform(**options: bool) -> Callable[[T], T]:
        return lambda function: function


@dataclass_transform(frozen_default=True)
def frozen(cls: type[T]) -> type[T]:
    """Equal when the fields are."""
    kind: Any = unique(cls)
    values = attrgetter(*(field.name for field in fields(kind)))
    kind.__eq__ = lambda self, other: values(self) == values(other) if type(other) is type(self) else NotImplemented
    kind.__hash__ = lambda self: hash(values(self))
    return cls


@dataclass_transform(frozen_default=True, eq_default=False)
def unique(cls: type[T]) -> type[T]:
    """Equal only to itself, and so quick to hash."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # or dataclass() works one out, slowly
    kind: Any = dataclass(init=False, repr=False, eq=False)(cls)
    names = {field.name: field.default for field in fields(kind)}
    defaults = {name: default for name, default in names.items() if default is not MISSING}
    factories = [(field.name, field.default_factory) for field in fields(kind) if field.default_factory is not MISSING]

    def init(self: Any, *ordered: object, **named: object) -> None:
        own = self.__dict__
        own.update(defaults)
        for name, factory in factories:
            own[name] = factory()
        own.update(zip(names, ordered), **named)
        if own.keys() != names.keys() or len(ordered) > len(names):
            raise TypeError(f"{cls.__name__} takes {', '.join(names)}")

    def refuse(self: Any, name: str, value: object = None) -> None:
        raise FrozenInstanceError(f"cannot change `{name}`")

    kind.__init__, kind.__setattr__, kind.__delattr__ = init, refuse, refuse
    kind.__repr__ = lambda self: f"{cls.__name__}({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"
    return cls


def with_changes(value: T, **changes: object) -> T:
    """`dataclasses.replace` without its checks, for a value that is copied once per node and caches nothing."""
    copy = object.__new__(type(value))
    vars(copy).update(vars(value), **changes)
    return copy
