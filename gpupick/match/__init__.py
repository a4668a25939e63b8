"""Each pool against a need: may the job land on it, and can it?"""

from __future__ import annotations

from gpupick.match.access import capped_by_type, is_closed, node_obstacle, open_partitions, pool_obstacle
from gpupick.match.hardware import pool_shortfall, units_needed
from gpupick.match.platform import choose_platform, platform_obstacle
from gpupick.model import Fit, Inventory, Job, Need

__all__ = ["match", "node_obstacle", "open_partitions", "units_needed"]


def match(inventory: Inventory, need: Need, job: Job) -> tuple[Fit, ...]:
    partitions = open_partitions(inventory, need, job)
    shortfalls = {pool: pool_shortfall(pool, need) for pool in inventory.pools}
    obstacles = {
        pool: pool_obstacle(pool, inventory, partitions, need, job) for pool in shortfalls if not shortfalls[pool]
    }
    platform = choose_platform(inventory, need, obstacles)
    fits = []
    for pool, shortfall in shortfalls.items():
        unsuitable = shortfall or platform_obstacle(pool, platform)
        reason = unsuitable or obstacles[pool]
        suitable = not unsuitable and not (reason and capped_by_type(pool, partitions, need))
        closed = bool(reason) and is_closed(pool, inventory)
        fits.append(Fit(pool, suitable, reason, other_platform=bool(unsuitable and not shortfall), closed=closed))
    return tuple(fits)
