"""Keeping a list of partitions short: it names none that adds no node."""

from __future__ import annotations

import math
from collections.abc import Mapping

from gpupick.match.access import gpu_partitions
from gpupick.model import Inventory
from gpupick.slurm.search.masks import greedy_cover, groups_of, union


def fewest_partitions(gives: Mapping[str, int], unfit: int, inventory: Inventory) -> tuple[str, ...]:
    """`gives` has each partition's fitting node groups. Those that are kept give them all, and keep their order."""
    groups, partitions = groups_of(inventory), gpu_partitions(inventory)

    def merit(name: str) -> tuple[int, bool, bool, float]:
        """Among those that add as much. Sites commonly favour the jobs of a short partition."""
        partition = partitions[name]
        needs_no_constraint = not groups.in_partition[name] & unfit
        return partition.tier, needs_no_constraint, partition.is_default, -(partition.max_minutes or math.inf)

    by_merit = {name: gives[name] for name in sorted(gives, key=merit, reverse=True)}
    chosen = greedy_cover(union(gives.values()), by_merit)
    return tuple(name for name in gives if name in chosen)
