"""Host memory and CPUs to go with the GPUs. VRAM is not host memory, and the default is often a few GB."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from gpupick.match.access import most_cpus, most_memory_mb
from gpupick.match.hardware import carved_share
from gpupick.model import Need, Node, Partition, Pool
from gpupick.model.plan import Pairing
from gpupick.model.units import MB_PER_GB

_UNKNOWN_CARD_GB = 16
_CPUS_PER_GPU = 4
_LEAST_USEFUL_MB = 100  # RealMemory is 1 where a site does not schedule memory


class Landing(NamedTuple):
    """One way for the job to be placed."""

    node: Node
    partition: Partition
    pool: Pool
    neighbours: Sequence[Pool]  # all of the node's pools


def pair(
    need: Need,
    units: int,
    landings: Sequence[Landing],
    tasks: int = 1,
    wants_cpus: bool = False,
    memory_follows_cpus: bool = False,
) -> Pairing:
    """`units` is how many GPUs, slices or shares the job takes on each node, and `tasks` how many tasks it runs there.

    `wants_cpus`: the scheduler's own default, often one CPU, will not do.
    """
    vram_mb = math.ceil(_vram_gb(need, units, landings) * MB_PER_GB)
    share_mb = _least([_share(landing, units, landing.node.memory_mb) for landing in landings])
    share_cpus = _least([_share(landing, units, landing.node.cpus) for landing in landings])
    cap_cpus = _least([most_cpus(landing.node, landing.partition, need)[0] for landing in landings])
    fair_cpus = _least([share_cpus, cap_cpus])
    cpus = need.cpus or _unstated_cpus(need, landings, wants_cpus, fair_cpus, cap_cpus)
    default_mb = max(filter(None, (_default_mb(landing, need, cpus) for landing in landings)), default=None)
    if need.host_mem_gb:
        mem_mb: int | None = math.ceil(need.host_mem_gb * MB_PER_GB)
    else:
        cap_mb = _least([share_mb, *(most_memory_mb(landing.node, landing.partition, need)[0] for landing in landings)])
        mem_mb = _estimate(vram_mb, default_mb, cap_mb)
    mem_mb = mem_mb and max(mem_mb, landings[0].partition.min_mb_per_node or 0)
    # Slurm would raise the CPU count itself, but may then refuse the job or pick the wrong partition's figure.
    per_cpu = _least([p.default_mb_per_cpu if memory_follows_cpus else p.max_mb_per_cpu for _, p, _, _ in landings])
    if mem_mb and per_cpu and (cpus or 1) < math.ceil(mem_mb / per_cpu):
        most = fair_cpus if memory_follows_cpus and not need.host_mem_gb else cap_cpus
        cpus = max(cpus or 1, min(math.ceil(mem_mb / per_cpu), most or 2**30))
    if cpus and cpus % tasks:  # the tasks get equal parts
        cpus = max(tasks, min(math.ceil(cpus / tasks), (cap_cpus or 2**30) // tasks) * tasks)
    if mem_mb and per_cpu:
        mem_mb = (cpus or 1) * per_cpu if memory_follows_cpus else min(mem_mb, (cpus or 1) * per_cpu)
    # A job waits for DefMemPerGPU to be free even when --mem is less; only --mem-per-gpu overrides it.
    per_gpu = any(
        (partition.default_mb_per_gpu or 0) * need.gpu_count > (mem_mb or math.inf) and pool.gres_name == "gpu"
        for _, partition, pool, _ in landings
    )
    return Pairing(cpus, mem_mb, per_gpu, vram_mb, default_mb, share_mb, share_cpus)


def _least(values: Sequence[int | None]) -> int | None:
    return min((value for value in values if value is not None), default=None)


def _vram_gb(need: Need, units: int, landings: Sequence[Landing]) -> float:
    if need.min_vram_gb:
        return need.min_vram_gb * need.gpu_count
    pools = [landing.pool for landing in landings]
    capped = need.fraction if need.fraction and mps_can_cap(pools) else 1
    sizes = (pool.vram_gb * (carved_share(pool, need) if pool.carved else capped) for pool in pools if pool.vram_gb)
    return min(sizes, default=_UNKNOWN_CARD_GB) * units


def mps_can_cap(pools: Sequence[Pool]) -> bool:
    """Whether a Slurm job's own daemon can hold it to a share of any of these."""
    whole = all(pool.kind == "whole" and pool.cards and not pool.accelerator for pool in pools)
    return whole and all(card.mps == "full" for pool in pools for card in pool.cards)


def _share(landing: Landing, units: int, total: int | None) -> int | None:
    """By count or, if that is more, by size: a whole card beside slices is due more than each of them."""
    if total is None:
        return None
    rivals = [pool for pool in landing.neighbours if pool.gres_name == landing.pool.gres_name]
    by_count = 1 / sum(pool.count for pool in rivals)
    by_size = (landing.pool.share or 1) / sum(pool.count * (pool.share or 1) for pool in rivals)
    if landing.pool.sharing == "hami" and landing.pool.accelerator:  # counted in slots, any of which may fill a card
        by_size *= landing.pool.accelerator.units_per_card or 1
    return math.floor(total * min(1, units * max(by_count, by_size)) + 1e-6)


def _unstated_cpus(
    need: Need, landings: Sequence[Landing], wanted: bool, share_cpus: int | None, cap: int | None
) -> int | None:
    """Unless a count is wanted, Slurm's default serves, as long as DefCpuPerGPU does not ask for too many."""
    if wanted:
        usual = min(_CPUS_PER_GPU * need.gpu_count, math.inf if share_cpus is None else share_cpus)
        return int(max(1, usual, landings[0].partition.min_cpus_per_node or 0))
    too_many = any(
        (landing.partition.default_cpus_per_gpu or 0) * need.gpu_count > (cap or math.inf) for landing in landings
    )
    return max(1, share_cpus or 1) if too_many else None


def _default_mb(landing: Landing, need: Need, cpus: int | None) -> int | None:
    partition, threads = landing.partition, landing.node.threads_per_core
    if partition.default_mb_per_gpu and landing.pool.gres_name == "gpu":
        return partition.default_mb_per_gpu * need.gpu_count
    if partition.default_mb_per_cpu:
        asked = cpus or (partition.default_cpus_per_gpu or 0) * need.gpu_count or 1
        return partition.default_mb_per_cpu * math.ceil(asked / threads) * threads
    return partition.default_mb_per_node


def _estimate(vram_mb: int, default_mb: int | None, cap_mb: int | None) -> int | None:
    wanted = max(math.ceil(vram_mb / MB_PER_GB) * MB_PER_GB, default_mb or 0)
    if cap_mb is None or wanted <= cap_mb:
        return wanted
    if cap_mb < _LEAST_USEFUL_MB:
        return None
    return cap_mb // MB_PER_GB * MB_PER_GB if cap_mb >= 8 * MB_PER_GB else cap_mb
