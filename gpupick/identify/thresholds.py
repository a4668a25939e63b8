"""GRES that are no devices but state a property of a node's GPUs: `VramPerGpu:24G`, `min-cuda-cc:80`."""

from __future__ import annotations

import re

from gpupick.catalog import squash
from gpupick.model import Gres


def units_per_gb(gres: Gres) -> int | None:
    """For a VRAM GRES: sites count in bytes, in MiB or in GB. None for any other GRES."""
    if not re.search(r"vram|gpu.*(mem|ram)|mem.*gpu|^gmem|^gram", squash(gres.name)):
        return None
    return 2**30 if gres.count >= 2**30 else 2**10 if gres.count >= 2**12 else 1


def vram_readings(gres: Gres, gpus: int) -> list[float]:
    """The GB per GPU that it can mean. One that jobs may use up can be the sum over the node's GPUs."""
    unit = units_per_gb(gres)
    if unit is None:
        return []
    size = round(gres.count / unit, 1)
    per_gpu = gres.no_consume or gpus == 1 or re.search("per|min", gres.name.lower())
    return [size] if per_gpu else [size, round(size / gpus, 1)]


def capability_of(gres: Gres) -> float | None:
    if re.search(r"(cuda|gpu|min)cc|computecap|^cc$", squash(gres.name)) and 30 <= gres.count < 200:
        return gres.count / 10
    return None
