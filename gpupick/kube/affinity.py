"""Node affinity that admits the good nodes and none of the bad: labels where they tell them apart, else names."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from gpupick.kube.conventions import ARCH_LABEL, NAMING_LABELS, NODE_NAME
from gpupick.model import NodeGroup, Requirement

Term = tuple[Requirement, ...]


@lru_cache(maxsize=8192)
def labels_of(group: NodeGroup) -> dict[str, str]:
    return dict(feature.partition("=")[::2] for feature in group.node.features)


def admits(requirement: Requirement, labels: Mapping[str, str]) -> bool:
    value, values = labels.get(requirement.key), requirement.values
    if requirement.operator in ("Gt", "Lt"):
        numbers = [int(text) for text in (value or "", *values[:1]) if text.lstrip("-").isdecimal()]
        return len(numbers) == 2 and (
            numbers[0] > numbers[1] if requirement.operator == "Gt" else numbers[0] < numbers[1]
        )
    present = value in values if requirement.operator in ("In", "NotIn") else value is not None
    return present == (requirement.operator in ("In", "Exists"))


def affinity(good: Sequence[NodeGroup], bad: Sequence[NodeGroup], naming_keys: Sequence[str]) -> tuple[Term, ...]:
    """`naming_keys` are stated even where no bad node exists today, since clusters grow new node pools."""
    by_key: dict[str | None, list[NodeGroup]] = {}
    for group in good:
        by_key.setdefault(next((key for key in naming_keys if key in labels_of(group)), None), []).append(group)
    terms = (
        term
        for key, groups in by_key.items()
        for term in _terms(
            groups, bad, [own for own in (key, ARCH_LABEL) if own and all(own in labels_of(g) for g in groups)]
        )
    )
    distinct = tuple(dict.fromkeys(terms))
    return distinct if all(distinct) else ()  # an empty term would match nothing, but means "any node"


def _terms(good: Sequence[NodeGroup], bad: Sequence[NodeGroup], keys: list[str]) -> Iterator[Term]:
    term = [_keeping(key, good, bad) for key in keys]
    left = [group for group in bad if all(admits(requirement, labels_of(group)) for requirement in term)]
    every_key = sorted({key for group in (*good, *left) for key in labels_of(group)}, key=_aptness)
    while left:
        options = [_keeping(key, good, left) for key in every_key]
        survivors = [[group for group in left if admits(option, labels_of(group))] for option in options]
        useful = [index for index, groups in enumerate(survivors) if len(groups) < len(left)]
        if not useful:
            break
        best = min(useful, key=lambda index: (_aptness(every_key[index])[0], len(survivors[index])))
        term.append(options[best])
        left = survivors[best]
    splitting = next((key for key in every_key if len({labels_of(group).get(key) for group in good}) > 1), None)
    if left and splitting:  # each label alone may let a bad node through that their combination does not
        for value in dict.fromkeys(labels_of(group).get(splitting) for group in good):
            yield from _terms([group for group in good if labels_of(group).get(splitting) == value], bad, keys)
    else:
        yield (*term, *(Requirement(NODE_NAME, "NotIn", (name,)) for group in left for name in group.names))


def _keeping(key: str, good: Sequence[NodeGroup], bad: Sequence[NodeGroup]) -> Requirement:
    """The strictest expression on this key that all of `good` meet."""
    values = {labels_of(group).get(key) for group in good}
    if values == {None}:
        return Requirement(key, "DoesNotExist")
    if None not in values:
        return Requirement(key, "In", tuple(sorted(value or "" for value in values)))
    others = {labels_of(group).get(key) for group in bad} - values
    return Requirement(key, "NotIn", tuple(sorted(value or "" for value in others)))


def _aptness(key: str) -> tuple[int, str]:
    """First the labels that name the card or how it is held, last those that only happen to differ."""
    if key in NAMING_LABELS[:-2] or any(
        word in key for word in ("sharing", "partition", "product", "memory", "vram", "hami")
    ):
        return 0, key
    return 1 if key in (*NAMING_LABELS, "gpu") or key.endswith("replicas") else 2, key
