"""When nothing fits: what rules out each pool, and the nearest needs that would fit."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any

from gpupick.advise.reach import describe_reach, platform_change
from gpupick.match.hardware import pool_shortfall
from gpupick.model import Finding, Need
from gpupick.model.units import MB_PER_GB, listing
from gpupick.need import describe
from gpupick.plan import Plan, plan

_MOST_SUGGESTIONS = 4
_MOST_STEPS = 12  # tried for each amount
_DROPPABLE = (
    *("models", "not_models", "architectures", "not_architectures", "min_compute_capability", "vendor", "not_vendors"),
    *("form_factor", "nvlink", "bf16", "fp8", "mig_profile", "cpu_arch", "node_names", "cuda", "no_gaming_cards"),
)
Change = dict[str, Any]


def nothing_fits(made: Plan) -> Iterator[Finding]:
    name = made.inventory.cluster.name or "this cluster"
    if not made.inventory.pools:
        unread = made.inventory.cluster.unread
        cause = f"none that you may see, for {listing(unread)} are forbidden to you" if unread else "no node offers one"
        yield Finding("no-gpus", "error", f"{name} has no GPUs: {cause}", "try `gpupick --demo`")
        return
    found = list(_nearest(made))[:_MOST_SUGGESTIONS]
    fix = "try one of the nearest needs" if found else "relax the need, or leave out `-p`"
    yield Finding("nothing-fits", "error", f"no GPU on {name} fits `{describe(made.need)}`", fix)
    for relaxed in found:
        words = describe(relaxed.need)
        yield Finding(
            "nearest-need", "hint", f"`{words}` reaches {describe_reach(relaxed)}", f"ask for `{words}`", relaxed.need
        )
    ruled_out: dict[str, list[str]] = {}
    for fit in sorted(made.fits, key=lambda fit: bool(pool_shortfall(fit.pool, made.need))):  # near misses first
        alone = "too few nodes of one model" if made.need.node_count > 1 else "no request can single it out"
        ruled_out.setdefault(fit.reason or alone, []).append(fit.pool.title)
    for reason, titles in ruled_out.items():
        yield Finding("ruled-out", "hint", f"{listing(titles, most=8)}: {reason}", "")


def relaxations(made: Plan, will_do: Callable[[Plan], bool]) -> Iterator[Plan]:
    """For each condition, the plan in which it is relaxed as little as will do."""
    return filter(None, (_first(made, ladder, will_do) for ladder in _ladders(made)))


def _nearest(made: Plan) -> Iterator[Plan]:
    """With one condition relaxed; failing that, two."""
    singles = list(relaxations(made, _fits))
    yield from singles
    for first, second in () if singles else combinations(filter(None, _ladders(made)), 2):
        if relaxed := _first(made, [{**first[-1], **second[-1]}], _fits):
            relaxed = _first(made, [{**step, **second[-1]} for step in first], _fits) or relaxed
            kept = {key: getattr(relaxed.need, key) for key in first[-1]}
            yield _first(made, [{**kept, **step} for step in second], _fits) or relaxed


def _fits(made: Plan) -> bool:
    return made.request is not None


def _first(made: Plan, steps: list[Change], will_do: Callable[[Plan], bool]) -> Plan | None:
    plans = (plan(made.inventory, replace(made.need, **step), made.job) for step in steps)
    return next(filter(will_do, plans), None)


def _ladders(made: Plan) -> Iterator[list[Change]]:
    """For each condition, ever looser changes to the need."""
    need, pools = made.need, made.inventory.pools
    nodes = [group.node for pool in pools for group in pool.groups]
    for pool in {fit.reason: fit.pool for fit in made.fits if fit.other_platform}.values():
        yield [platform_change(pool, made)]
    sizes = {pool.vram_gb for pool in pools if pool.kind == "whole" and not need.vram_met_by(pool.vram_gb or 0)}
    yield [{**step, "vram_strict": False} for step in _steps(need, "min_vram_gb", sizes, inclusive=True)]
    cluster = made.inventory.cluster
    partitions = {*cluster.partitions, *(partition for route in cluster.routes for partition in route.partitions)}
    caps = {limit.amount for partition in partitions for limit in partition.limits if "gpu" in limit.resource}
    yield _steps(need, "hours", {(partition.max_minutes or 0) / 60 for partition in partitions})
    yield _steps(need, "gpus", {pool.count for pool in pools if pool.kind == "whole"} | caps)
    yield _steps(need, "nodes", {len(pool.nodes) for pool in pools})
    yield _steps(need, "cpus", {node.cpus for node in nodes})
    yield _steps(need, "host_mem_gb", {(node.memory_mb or 0) // MB_PER_GB for node in nodes})
    if need.fp64_floor:
        yield [{"min_fp64_tflops": None}, {"min_fp64_tflops": None, "fp64": False}]
    yield from ([{name: getattr(Need(), name)}] for name in _DROPPABLE if getattr(need, name))
    if not need.takes_part_of_a_gpu and need.gpu_count * need.node_count == 1:
        yield [{"mig": True}]


def _steps(need: Need, field: str, amounts: set[Any], inclusive: bool = False) -> list[Change]:
    asked = getattr(need, field)
    if not asked:
        return []
    smaller = sorted((a for a in amounts if a and (a < asked or (inclusive and a == asked))), reverse=True)
    return [{field: amount} for amount in (*smaller[:_MOST_STEPS], None)]
