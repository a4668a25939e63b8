"""A short affinity for a cluster that cannot be read, where naming every fitting product would fill a page."""

from __future__ import annotations

from collections.abc import Sequence

from gpupick.kube.conventions import ARCH_LABEL, CPU_ARCHES
from gpupick.model import Inventory, Need, Pool, Requirement


def unchecked_affinity(inventory: Inventory, need: Need, pools: Sequence[Pool]) -> tuple[Requirement, ...]:
    """For whole NVIDIA cards of some size; otherwise nothing."""
    if need.depends_on_the_model or need.nvlink or (pools[0].vendor, pools[0].kind) != ("nvidia", "whole"):
        return ()
    least = min(pool.vram_gb or 0 for pool in pools)
    smaller = [pool.vram_gb or 0 for pool in inventory.pools if pool.kind == "whole" and pool.vendor == "nvidia"]
    # Drivers report up to a tenth less than the nominal size, and Gt is strict.
    floor_mib = round(1024 * max([0.9 * least, *(size for size in smaller if size < least)]))
    arch = next(label for label, own in CPU_ARCHES.items() if own == pools[0].cpu_arch)
    return (
        *([Requirement("nvidia.com/gpu.memory", "Gt", (str(floor_mib),))] if need.min_vram_gb else []),
        Requirement("nvidia.com/gpu.sharing-strategy", "NotIn", ("mps", "time-slicing")),
        Requirement("nvidia.com/gpu.slices.gi", "DoesNotExist"),  # set where every GPU is a MIG slice
        Requirement(ARCH_LABEL, "In", (arch,)),
    )
