"""What gpupick answers."""

from __future__ import annotations

from dataclasses import dataclass

from gpupick.model.cluster import Gres
from gpupick.model.need import Job, Need


@dataclass(frozen=True)
class Request:
    """One request; sbatch, srun and salloc are renderings of it. Amounts are per node."""

    need: Need
    job: Job
    gres: tuple[Gres, ...]  # the GPUs first, then thresholds such as a VRAM GRES
    minutes: int
    nodes: int = 1
    partitions: tuple[str, ...] = ()
    constraint: str = ""
    nodelist: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    cpus: int | None = None
    mem_mb: int | None = None
    mem_per_gpu: bool = False  # mem_mb has to be spelled --mem-per-gpu
    vendor: str | None = None


@dataclass(frozen=True)
class Finding:
    code: str
    level: str  # "error", "warning" or "hint"
    message: str
    fix: str
    better_need: Need | None = None  # the fix, where it is a change to the need
