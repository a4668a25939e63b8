"""What planning found."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from gpupick.model import Fit, Inventory, Job, Need, Pool, Request
from gpupick.plan.purpose import Reserve


@dataclass(frozen=True)
class Pairing:
    """The host side of a request, per node."""

    cpus: int | None = None
    mem_mb: int | None = None
    per_gpu: bool = False
    vram_mb: int | None = None  # that the job may fill
    default_mb: int | None = None  # what the job would get without asking
    share_mb: int | None = None  # the job's share of the smallest node that it reaches
    share_cpus: int | None = None


@dataclass(frozen=True)
class Plan:
    inventory: Inventory
    need: Need
    job: Job
    fits: tuple[Fit, ...]
    request: Request | None = None
    reached: Mapping[Pool, int] = field(default_factory=dict)  # how many of each pool's GPUs the request can use
    pairing: Pairing = Pairing()
    incidental_features: tuple[str, ...] = ()  # in the constraint, though they say nothing of the GPU
    reserve: Reserve = Reserve.NONE  # how far down the order of resort its partitions are

    @property
    def reach(self) -> int:
        return sum(self.reached.values())
