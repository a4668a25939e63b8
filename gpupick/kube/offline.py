"""A short affinity for a cluster that cannot be read, where naming every fitting product would fill a page."""

from __future__ import annotations

from collections.abc import Sequence

from gpupick.kube.conventions import ARCH_LABEL, CPU_ARCHES, MEMORY_LABEL
from gpupick.model import Inventory, Need, Pool, Requirement

_LEAST_REPORTED = 0.9  # of a card's nominal size, by its driver


def unchecked_affinity(inventory: Inventory, need: Need, pools: Sequence[Pool]) -> tuple[Requirement, ...]:
    """For whole NVIDIA cards of some size; otherwise nothing."""
    if need.depends_on_the_model or need.nvlink or not _is_whole_nvidia(pools[0]):
        return ()
    arch = next(label for label, cpu_arch in CPU_ARCHES.items() if cpu_arch == pools[0].cpu_arch)
    whole_cards = (
        Requirement("nvidia.com/gpu.sharing-strategy", "NotIn", ("mps", "time-slicing")),
        Requirement("nvidia.com/gpu.slices.gi", "DoesNotExist"),  # set where every GPU is a MIG slice
        Requirement(ARCH_LABEL, "In", (arch,)),
    )
    if not need.min_vram_gb:
        return whole_cards
    return Requirement(MEMORY_LABEL, "Gt", (str(_floor_mib(inventory, pools)),)), *whole_cards


def _is_whole_nvidia(pool: Pool) -> bool:
    return (pool.vendor, pool.kind) == ("nvidia", "whole")


def _floor_mib(inventory: Inventory, fitting: Sequence[Pool]) -> int:
    """Below what the smallest fitting card reports. `Gt` is strict, so it may equal the next smaller size."""
    least_gb = min(pool.vram_gb or 0 for pool in fitting)
    sizes = (pool.vram_gb or 0 for pool in inventory.pools if _is_whole_nvidia(pool))
    next_smaller_gb = max((size for size in sizes if size < least_gb), default=0)
    return round(1024 * max(_LEAST_REPORTED * least_gb, next_smaller_gb))
