"""Asking the judge whether one kind of node in one partition would take the job, and in which shape."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from gpupick.match.limits import LimitCause, share_of
from gpupick.match.pairing import Landing
from gpupick.match.room import ASSUMED_MINUTES
from gpupick.model import Gres, Job, Need, NodeGroup, Partition, Pool, Request, Site
from gpupick.model.clock import to_minutes
from gpupick.model.units import MB_PER_GB
from gpupick.model.verdict import REFUSED, Amount, Obstacle
from gpupick.slurm.ask import SlurmAsk
from gpupick.slurm.directives import MEMORY_OPTIONS
from gpupick.slurm.forms.stating import options
from gpupick.slurm.judge.causes import CPU_OPTIONS
from gpupick.slurm.judge.trial import try_partition
from gpupick.slurm.judge.venue import Lot, Venue
from gpupick.slurm.parsing import read_ask
from gpupick.slurm.releases import Release
from gpupick.slurm.search.shapes import Shape, Shaper, Wish
from gpupick.slurm.search.targets import type_of
from gpupick.slurm.words import Option

_HOST_OPTIONS = frozenset((*CPU_OPTIONS, *MEMORY_OPTIONS))


class Spot(NamedTuple):
    venue: Venue
    group: NodeGroup
    pool: Pool
    neighbours: tuple[Pool, ...]
    units: int


def wish_of(need: Need, job: Job, site: Site, demanded: tuple[str, ...], conceding: bool) -> Wish:
    """The cards play no part in a probe, so advice that relaxes them reuses the answers."""
    host_side = Need(
        gpus=need.gpus,
        nodes=need.node_count,
        min_vram_gb=1,  # so that the estimate of host memory is a modest one
        host_mem_gb=need.host_mem_gb,
        cpus=need.cpus,
        hours=need.hours,
    )
    placing = Job(launcher=job.how_launched, array=job.array, reservation=job.reservation, options=job.options)
    return Wish(host_side, placing, site, demanded, conceding)


@lru_cache(maxsize=65536)
def find_shape(wish: Wish, spot: Spot) -> Shape | Obstacle:
    """The first shape that would start there, or what stops the first of all."""
    landing = Landing(spot.group.node, spot.venue.partition, spot.pool, spot.neighbours)
    obstacles = []
    for shape in Shaper(wish, spot.units, [landing], spot.venue.rules.settings).shapes():
        if (obstacle := obstacle_to(shape, wish, spot)) is None:
            return shape
        if _HOST_OPTIONS.isdisjoint(obstacle.options):
            return obstacle  # no other shape would help
        obstacles.append(obstacle)
    return obstacles[0]


def obstacle_to(shape: Shape, wish: Wish, spot: Spot) -> Obstacle | None:
    """The node is taken to be up, and to have as many twins as the job needs."""
    need, partition = wish.need, spot.venue.partition
    request = Request(
        need=need,
        job=wish.job,
        gres=(Gres(spot.pool.gres_name, type_of(spot.pool), spot.units),),
        minutes=minutes_for(need, [partition]),
        nodes=need.node_count,
        cpus=shape.cpus,
        mem_mb=shape.mem_mb,
        mem_per_gpu=shape.per_gpu,
        tasks_per_node=wish.job.tasks_per_node(need),
        options=wish.demanded,
        site=wish.site,
        by_gres=spot.pool.by_gres,
    )
    ask = _ask(tuple(options(request).items()), spot.venue.rules.release)
    names = tuple(name for name in spot.group.names if name not in ask.exclude)[:1] * need.node_count
    verdict = try_partition(ask, spot.venue, [Lot(spot.group.node, names, spot.neighbours)]).verdict
    if lasting := [obstacle for obstacle in (*ask.obstacles, *verdict.obstacles) if obstacle.lasting]:
        return lasting[0]
    return _short_of_memory(shape, need, partition)


def minutes_for(need: Need, partitions: Sequence[Partition]) -> int:
    """Where the need gives no time: an hour, or as much of it as all these partitions allow."""
    if need.hours:
        return to_minutes(need.hours)
    bounds: list[float] = [partition.max_minutes for partition in partitions if partition.max_minutes]
    return max(1, math.floor(min([ASSUMED_MINUTES, *bounds, *_affordable_minutes(need, partitions)])))


def _affordable_minutes(need: Need, partitions: Iterable[Partition]) -> Iterable[float]:
    per_node = {"gpu": need.gpu_count, "node": 1, "cpu": need.cpus or 1}
    for limit in (limit for partition in partitions for limit in partition.limits):
        if limit.per == "job-minutes" and limit.resource in per_node:
            yield share_of(limit, need.node_count, need.gpu_count, 1) / per_node[limit.resource]


@lru_cache(maxsize=1024)
def _ask(stated: tuple[tuple[str, str], ...], release: Release) -> SlurmAsk:
    return read_ask([Option(name, value or None, name, 0, 0, 0) for name, value in stated], release, {})


def _short_of_memory(shape: Shape, need: Need, partition: Partition) -> Obstacle | None:
    """Where memory follows the CPUs, the most that may be had can be less than the need says."""
    stated_mb = (need.host_mem_gb or 0) * MB_PER_GB
    if shape.mem_mb is None or shape.mem_mb >= stated_mb:
        return None
    asked, allowed = Amount(stated_mb, "mem"), Amount(shape.mem_mb, "mem")
    return Obstacle(LimitCause.TOO_MUCH, REFUSED, partition.name, asked, allowed, MEMORY_OPTIONS)
