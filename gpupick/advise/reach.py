"""GPUs that the request leaves out although they might do."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from gpupick.match.purpose import resort_of
from gpupick.model import Finding, Pool, Request
from gpupick.model.plan import Resort
from gpupick.model.units import listing, number, plural
from gpupick.plan import Plan, plan


def _labels(pools: Iterable[Pool]) -> str:
    return listing(pool.label for pool in pools)


def platform_change(pool: Pool, made: Plan) -> dict[str, Any]:
    """What a need must say to be given this pool's platform."""
    same_host = pool.cpu_arch == (made.need.cpu_arch or made.inventory.cluster.login_arch)
    return {"vendor": pool.vendor} if same_host else {"cpu_arch": pool.cpu_arch}


def other_platform_left_out(made: Plan, request: Request) -> Iterator[Finding]:
    by_platform: dict[tuple[str, str], list[Pool]] = {}
    for fit in made.fits:
        if fit.platform_word:
            by_platform.setdefault((fit.platform_cause, fit.platform_word), []).append(fit.pool)
    for (cause, word), pools in by_platform.items():
        instead = replace(made.need, **platform_change(pools[0], made))
        message = f"left out {_labels(pools)}: {cause}"
        yield Finding("other-platform", "hint", message, f"to use that, add `{word}`", instead)


def fitting_gpus_left_out(made: Plan, request: Request) -> Iterator[Finding]:
    need, kinds = made.need, {pool.kind for pool in made.reached}
    if need.node_names or need.takes_part_of_a_gpu:
        return
    missed = [fit.pool for fit in made.fits if fit.fits and fit.pool.kind in kinds and fit.pool not in made.reached]
    partitions = made.inventory.partitions
    missed = [pool for pool in missed if partitions.keys() >= set(pool.partitions)]
    used = max((resort_of(partitions[name], bool(need.hours)) for name in request.partitions), default=Resort.NONE)
    reserved = [
        pool
        for pool in missed
        if pool.partitions and all(resort_of(partitions[name], bool(need.hours)) > used for name in pool.partitions)
    ]
    if reserved and not made.job.partitions:
        names = list(dict.fromkeys(name for pool in reserved for name in pool.partitions))
        message = f"left out {_labels(reserved)} in {listing(names)}: preemptible, restricted or for another purpose"
        yield Finding("partition-left-out", "hint", message, f"to use that, add `-p {names[0]}`")
    if others := [pool for pool in missed if pool not in reserved]:
        why = "the nodes of a job must hold one model" if request.nodes > 1 else "no one sound request reaches all"
        yield Finding("reach-limited", "hint", f"left out {_labels(others)}: {why}", "name that card to ask for it")


def undecided_left_out(made: Plan, request: Request) -> Iterator[Finding]:
    if unsure := [fit.pool for fit in made.fits if fit.undecided and fit.pool.kind == "whole"]:
        message = f"left out {_labels(unsure)}: the cluster does not show enough to be sure of a fit"
        yield Finding("card-undecided", "hint", message, "`gpupick list --evidence` shows what is known")


def slice_would_do(made: Plan, request: Request) -> Iterator[Finding]:
    need = made.need
    if not need.min_vram_gb or need.takes_part_of_a_gpu or need.mig is False or need.gpu_count * request.nodes > 1:
        return
    sliced = replace(need, mig=True)
    if slices := [pool for pool in plan(made.inventory, sliced, made.job).reached if pool.kind == "mig"]:
        message = f"a MIG slice ({slices[0].label}) holds {number(need.min_vram_gb)} GB too, with less compute"
        yield Finding("slice-would-do", "hint", message, "add `mig` to the need", sliced)


def demo_cluster(made: Plan, request: Request) -> Iterator[Finding]:
    if made.inventory.cluster.origin == "demo":
        yield Finding("demo", "hint", "this request is for the made-up demo cluster", "run gpupick on your own")


def describe_reach(made: Plan) -> str:
    if made.inventory.cluster.origin == "offline":
        return listing((pool.label for pool in made.reached), most=6)
    return f"{plural(made.reach, 'GPU')}: {listing((pool.title for pool in made.reached), most=6)}"


RULES = (other_platform_left_out, fitting_gpus_left_out, undecided_left_out, slice_would_do, demo_cluster)
