"""Sets of node groups as the bits of an int, which makes trying many requests cheap."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache, reduce
from operator import and_, or_
from typing import TypeVar

from gpupick.model import Inventory, NodeGroup, Pool

T = TypeVar("T")
EVERY_GROUP = -1  # all bits are set


def bits(mask: int) -> Iterator[int]:
    """Each of its groups, as a mask of one bit."""
    while mask:
        lowest = mask & -mask
        yield lowest
        mask ^= lowest


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def intersection(masks: Iterable[int]) -> int:
    return reduce(and_, masks, EVERY_GROUP)


def size(mask: int) -> int:
    return bin(mask).count("1")


def greedy_cover(wanted: int, gives: Mapping[T, int], cost: Callable[[T], float] = lambda choice: 1) -> list[T]:
    """A few choices that together give all of `wanted`. Of those that gain as much for their cost, the first."""
    chosen: list[T] = []
    left = wanted
    while left:
        chosen.append(max(gives, key=lambda choice: size(gives[choice] & left) / cost(choice)))
        left &= ~gives[chosen[-1]]
    for choice in list(chosen):  # later choices may have made an earlier one needless
        if not wanted & ~union(gives[other] for other in chosen if other != choice):
            chosen.remove(choice)
    return chosen


class Groups:
    """The node groups on which a GPU job might land, each with its bit."""

    def __init__(self, every_pool: tuple[Pool, ...], also: tuple[NodeGroup, ...]) -> None:
        pools_on: dict[NodeGroup, list[Pool]] = defaultdict(list, {group: [] for group in also})
        for pool in every_pool:
            for group in pool.groups:
                pools_on[group].append(pool)
        self.group = {1 << index: group for index, group in enumerate(pools_on)}
        self.bit_of = {group: bit for bit, group in self.group.items()}
        self.pools = {bit: pools_on[group] for bit, group in self.group.items()}
        self.with_feature: dict[str, int] = defaultdict(int)
        self.in_partition: dict[str, int] = defaultdict(int)
        for bit, group in self.group.items():
            for feature in group.node.features:
                self.with_feature[feature] |= bit
            for partition in group.node.partitions or ("",):
                self.in_partition[partition] |= bit

    def names(self, mask: int) -> list[str]:
        return [name for bit in bits(mask) for name in self.group[bit].names]

    def has_nodes(self, mask: int, count: int) -> bool:
        return bool(mask) if count == 1 else sum(len(self.group[bit].names) for bit in bits(mask)) >= count


_groups = lru_cache(maxsize=4)(Groups)  # advice plans many times on the same pools


def groups_of(inventory: Inventory) -> Groups:
    """A request with no GRES can land on nodes without GPUs too."""
    all_by_gres = all(pool.by_gres for pool in inventory.pools)
    return _groups(inventory.pools, () if all_by_gres else inventory.groups)
