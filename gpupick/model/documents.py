"""YAML from a user's file, within limits. PyYAML is imported late: most runs read none."""

from __future__ import annotations

from typing import Any

from gpupick.model.records import RecordError

MOST_NESTING = 40
_MOST_ADDED_BY_ALIASES = 10_000  # values; without aliases a file has fewer values than characters


def load_yaml(text: str) -> list[Any]:
    """Its documents. An alias may stand for a little, but not multiply the file."""
    import yaml

    try:
        _check_size(text)
        return [document for document in yaml.load_all(text, yaml.CSafeLoader) if document is not None]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise RecordError(f"line {line}: {error.problem}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise RecordError(str(error).splitlines()[0]) from None


def _check_size(text: str) -> None:
    """Before loading: the C loader recurses without a limit and would crash the interpreter."""
    import yaml

    sizes: dict[str | None, int] = {}
    open_collections: list[tuple[str | None, int]] = []
    total = 0
    for event in yaml.parse(text, yaml.CSafeLoader):
        total += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, total))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = open_collections.pop()
            sizes[anchor] = total - start
        if len(open_collections) > MOST_NESTING:
            raise RecordError(f"it is nested more than {MOST_NESTING} deep")
        if total > len(text) + _MOST_ADDED_BY_ALIASES:
            raise RecordError("its YAML aliases multiply it many times over")
