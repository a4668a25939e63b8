"""Each pool against a need: may the job land on it, and can it?"""

from __future__ import annotations

from dataclasses import replace

from gpupick.match.access import capped_by_type, is_closed, node_obstacle, open_partitions, pool_obstacle
from gpupick.match.fits import hardware_fits
from gpupick.match.hardware import units_needed
from gpupick.model import Fit, Inventory, Job, Need

__all__ = ["match", "node_obstacle", "open_partitions", "units_needed"]


def match(inventory: Inventory, need: Need, job: Job) -> tuple[Fit, ...]:
    partitions = open_partitions(inventory, need, job)
    fits = []
    for fit in hardware_fits(inventory, need, lambda pool: pool_obstacle(pool, inventory, partitions, need, job)):
        if fit.reason:
            suitable = fit.suitable and not capped_by_type(fit.pool, partitions, need)
            fit = replace(fit, suitable=suitable, closed=is_closed(fit.pool, inventory))
        fits.append(fit)
    return tuple(fits)
