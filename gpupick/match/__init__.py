"""Each pool against a need: may the job land on it, and can it?"""

from __future__ import annotations

from dataclasses import replace

from gpupick.match.access import (
    PlaceTest,
    gpu_limit_obstacle,
    is_closed,
    node_obstacle,
    open_partitions,
    pool_obstacle,
)
from gpupick.match.fits import hardware_fits
from gpupick.match.hardware import units_needed
from gpupick.model import Fit, Inventory, Job, Need, NodeGroup, Partition, Pool

__all__ = ["match", "node_obstacle", "open_partitions", "units_needed"]


def match(inventory: Inventory, need: Need, job: Job, test: PlaceTest | None = None) -> tuple[Fit, ...]:
    """A scheduler may bring its own `test` of a place. By default the need's figures are held against it."""

    def by_figures(pool: Pool, group: NodeGroup, partition: Partition) -> str:
        return node_obstacle(group.node, partition, need) or gpu_limit_obstacle(pool, partition, need)

    fits = hardware_fits(inventory, need, lambda pool: pool_obstacle(pool, inventory, need, job, test or by_figures))
    fits = tuple(replace(fit, undecided=True) if _may_have_more(fit, need) else fit for fit in fits)
    return tuple(replace(fit, closed=True) if fit.reason and is_closed(fit.pool, inventory) else fit for fit in fits)


def _may_have_more(fit: Fit, need: Need) -> bool:
    return fit.suitable and not fit.pool.counted and fit.pool.count < need.gpu_count
