"""The CPUs and host memory to ask for: the pairing's, then ever less welcome changes that a limit may call for."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gpupick.match.pairing import Landing, cpus_allowed, memory_per_cpu, pair, schedules_memory
from gpupick.match.room import least_of
from gpupick.model import Job, Need, Site
from gpupick.model.options import states_memory
from gpupick.model.plan import Pairing
from gpupick.model.settings import Settings
from gpupick.model.units import MB_PER_GB


class Shape(NamedTuple):
    """For each node. None leaves it to Slurm."""

    cpus: int | None
    mem_mb: int | None
    per_gpu: bool = False  # the memory is spelled --mem-per-gpu


class Wish(NamedTuple):
    """All of a job that bears on its shape."""

    need: Need
    job: Job
    site: Site
    demanded: tuple[str, ...]  # the options that the site wants
    conceding: bool  # a shape may depart from the need's own figures, which a finding then says


class Shaper:
    def __init__(self, wish: Wish, units: int, landings: Sequence[Landing], settings: Settings) -> None:
        need, job, site = wish.need, wish.job, wish.site
        self.need, self.site, self.conceding = need, site, wish.conceding
        self.landings, self.settings = landings, settings
        self.tasks = job.tasks_per_node(need)
        self.has_own_memory = states_memory(job.options)
        self.follows_cpus = "mem" in site.forbid
        wants_cpus = job.how_launched not in (None, "single")
        self.pairing: Pairing = pair(need, units, landings, self.tasks, wants_cpus, self.follows_cpus)

    def shapes(self) -> Iterator[Shape]:
        seen = set()
        for mem_mb in self._memories():
            for cpus in self._cpu_counts(mem_mb):
                for shape in (Shape(cpus, mem_mb, per_gpu) for per_gpu in self._spellings(mem_mb)):
                    if shape not in seen:
                        seen.add(shape)
                        yield shape

    def _memories(self) -> Iterator[int | None]:
        estimate = self.pairing.mem_mb
        if self.need.host_mem_gb:
            yield estimate
            if self.conceding and not any(schedules_memory(landing.node) for landing in self.landings):
                yield None
            return
        if self.has_own_memory:
            yield None
            return
        whole_nodes = all(landing.partition.whole_node for landing in self.landings)
        if whole_nodes and (self.pairing.default_mb or 0) >= (self.pairing.vram_mb or 0):
            yield None  # a figure could only lower what the job is given
        yield estimate
        if estimate and not self.follows_cpus:  # a limit on billing has no one figure for memory
            gigabytes = estimate // MB_PER_GB
            yield from (size * MB_PER_GB for size in (gigabytes // 2, gigabytes // 4, 1) if 0 < size < gigabytes)

    def _cpu_counts(self, mem_mb: int | None) -> Iterator[int | None]:
        need, allowed = self.need, cpus_allowed(self.need, self.landings)
        yield self.pairing.cpus
        if not (need.cpus or self.follows_cpus):
            per_cpu = memory_per_cpu(self.landings, self.follows_cpus)
            for_memory = math.ceil(mem_mb / per_cpu) if mem_mb and per_cpu else 1
            yield self._for_all_tasks(max(for_memory, allowed.least))  # which also switches DefCpuPerGPU off
        if not self.follows_cpus and all(landing.partition.whole_node for landing in self.landings):
            yield need.cpus and self._for_all_tasks(need.cpus)  # the node's other CPUs come anyway, with their memory
        has_a_floor = any(limit.least for landing in self.landings for limit in landing.partition.limits)
        if has_a_floor and (self.conceding or not need.cpus):
            for more in (allowed.least, least_of(self.pairing.share_cpus, allowed.most), allowed.most):
                if more and more > (self.pairing.cpus or 1):
                    yield self._for_all_tasks(more)

    def _spellings(self, mem_mb: int | None) -> tuple[bool, ...]:
        of_gpus = self.landings[0].pool.gres_name == "gpu"
        if not (mem_mb and of_gpus) or self.follows_cpus or "mem-per-gpu" in self.site.forbid:
            return (False,)
        if not self.settings.memory_is_counted:  # only `--mem` then keeps the job off a node with too little
            return (False,)
        return self.pairing.per_gpu, not self.pairing.per_gpu

    def _for_all_tasks(self, cpus: int) -> int:
        return math.ceil(cpus / self.tasks) * self.tasks
