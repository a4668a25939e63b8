"""GRES that are no devices but state a property of a node's GPUs: `VramPerGpu:24G`, `min-cuda-cc:80`."""

from __future__ import annotations

import re

from gpupick.catalog import squash
from gpupick.model import Gres

_BYTES_PER_GB, _MIB_PER_GB = 2**30, 2**10
_LEAST_IN_MIB = 4096  # a cluster's cards have at least 4 GB, and its nodes less than 4 TB of VRAM
_CAPABILITIES = range(30, 200)  # in tenths, from Kepler's 3.0 to well past the newest


def units_per_gb(gres: Gres) -> int | None:
    """For a VRAM GRES: sites count in bytes, in MiB or in GB. None for any other GRES."""
    if not re.search(r"vram|gpu.*(mem|ram)|mem.*gpu|^gmem|^gram", squash(gres.name)):
        return None
    if gres.count >= _BYTES_PER_GB:
        return _BYTES_PER_GB
    if gres.count >= _LEAST_IN_MIB:
        return _MIB_PER_GB
    return 1


def vram_readings(gres: Gres, gpus: int) -> list[float]:
    """The GB per GPU that it can mean. One that jobs may use up can be the sum over the node's GPUs."""
    unit = units_per_gb(gres)
    if unit is None:
        return []
    size = round(gres.count / unit, 1)
    per_gpu = gres.no_consume or gpus == 1 or re.search("per|min", gres.name.lower())
    return [size] if per_gpu else [size, round(size / gpus, 1)]


def capability_of(gres: Gres) -> float | None:
    if re.search(r"(cuda|gpu|min)cc|computecap|^cc$", squash(gres.name)) and gres.count in _CAPABILITIES:
        return gres.count / 10
    return None
