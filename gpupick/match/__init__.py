"""Each pool against a need: may the job land on it, and can it?"""

from __future__ import annotations

from gpupick.match.access import node_obstacle, open_partitions, pool_obstacle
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
        fits.append(
            Fit(pool, not unsuitable, unsuitable or obstacles[pool], other_platform=bool(unsuitable and not shortfall))
        )
    return tuple(fits)
