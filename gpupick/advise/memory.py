"""Host memory, CPUs and VRAM against each other and against the nodes."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from gpupick.model import Finding, Need, Request
from gpupick.model.codes import Code
from gpupick.model.units import MB_PER_GB, gigabytes, number, plural
from gpupick.plan import Plan, plan

_USABLE_VRAM = 0.92  # of the nominal size, at worst


def host_memory_estimated(made: Plan, request: Request) -> Iterator[Finding]:
    pairing = made.pairing
    if made.need.host_mem_gb or not pairing.vram_mb:
        return
    fix = "if you know better, add it to the need, like `64gb ram`"
    if request.mem_mb is None:
        cause = "a whole node brings enough host memory" if pairing.default_mb else "these nodes show no host memory"
        yield Finding("host-memory-estimate", "hint", f"{cause}, so none is asked for", fix)
        return
    asked = f"asked for {gigabytes(request.mem_mb)}, an estimate"
    if request.mem_mb < pairing.vram_mb:
        asked += " capped at the job's share of a node or by a limit"
    if pairing.default_mb and pairing.default_mb < pairing.vram_mb:
        message = f"VRAM is not host memory: the default here is {gigabytes(pairing.default_mb)}; {asked}"
        yield Finding("host-memory-estimate", "warning", message, fix)
    else:
        yield Finding("host-memory-estimate", "hint", f"VRAM is not host memory; {asked}", fix)


def host_memory_low(made: Plan, request: Request) -> Iterator[Finding]:
    pairing = made.pairing
    if made.need.host_mem_gb and request.mem_mb and pairing.vram_mb and request.mem_mb < pairing.vram_mb:
        enough = math.ceil(pairing.vram_mb / MB_PER_GB)
        yield Finding(
            "host-memory-low",
            "warning",
            f"{gigabytes(request.mem_mb)} of host memory is to feed {gigabytes(pairing.vram_mb)} of VRAM;"
            " a job over its limit is killed",
            f"ask for `{enough}gb ram`, unless you have measured less",
            replace(made.need, host_mem_gb=enough),
        )


def host_memory_over_share(made: Plan, request: Request) -> Iterator[Finding]:
    need, share_mb = made.need, made.pairing.share_mb
    if not (need.host_mem_gb and request.mem_mb):
        return
    modest = plan(made.inventory, replace(need, host_mem_gb=None), made.job)
    share_gb = (min(filter(None, (share_mb, modest.pairing.share_mb)), default=0)) // MB_PER_GB
    over = bool(share_mb and request.mem_mb > share_mb)
    smaller = replace(need, host_mem_gb=share_gb or None)
    yield from _too_much(
        "host-memory-high",
        f"{gigabytes(request.mem_mb)} of host memory",
        over,
        made,
        modest,
        smaller,
        f"{share_gb}gb ram",
    )


def cpus_over_share(made: Plan, request: Request) -> Iterator[Finding]:
    need, share = made.need, made.pairing.share_cpus
    if not need.cpus:
        return
    modest = plan(made.inventory, replace(need, cpus=None), made.job)
    fair = max(1, min(filter(None, (share, modest.pairing.share_cpus)), default=1))
    over = share is not None and need.cpus > max(1, share)
    yield from _too_much(
        "cpus-high", plural(need.cpus, "CPU"), over, made, modest, replace(need, cpus=fair), f"{fair} cpus"
    )


def _too_much(
    code: Code, amount: str, over_share: bool, made: Plan, modest: Plan, smaller: Need, words: str
) -> Iterator[Finding]:
    if modest.reach > made.reach:
        message = f"asking for {amount} shuts out {modest.reach - made.reach} of {modest.reach} fitting GPUs"
    elif over_share:
        message = f"{amount} is more than the job's share of some nodes, so it waits longer and leaves GPUs idle"
    else:
        return
    yield Finding(code, "warning", message, f"`{words}` is within the share of every fitting node", smaller)


def less_vram_reaches_more(made: Plan, request: Request) -> Iterator[Finding]:
    need = made.need
    if not need.min_vram_gb or need.node_names or need.takes_part_of_a_gpu:
        return
    sizes = {pool.vram_gb for pool in made.inventory.pools if pool.vram_gb and not need.vram_met_by(pool.vram_gb)}
    for size in sorted((size for size in sizes if size >= need.min_vram_gb / 2), reverse=True):
        smaller = replace(need, min_vram_gb=size, vram_strict=False)
        more = plan(made.inventory, smaller, made.job).reach
        if more >= max(1.5 * made.reach, made.reach + 4):
            yield Finding(
                "vram-near-miss",
                "warning",
                f"{number(size)} GB of VRAM would reach {more} GPUs instead of {made.reach}",
                f"if the job fits in that, ask for `{number(size)}gb+`",
                smaller,
            )
            return


def vram_tight(made: Plan, request: Request) -> Iterator[Finding]:
    """Whoever types a card's own size means that card; a figure just under it is a measurement."""
    need, least = made.need, min(pool.vram_gb or 0 for pool in made.reached)
    if need.min_vram_gb and _USABLE_VRAM * least < need.min_vram_gb < least:
        yield Finding(
            "vram-tight",
            "hint",
            f"programs may get only {_USABLE_VRAM * least:.1f} GB of a {number(least)} GB card",
            f"for a margin, ask for `over {number(least)}gb`",
            replace(need, min_vram_gb=least, vram_strict=True),
        )


RULES = (
    host_memory_estimated,
    host_memory_low,
    host_memory_over_share,
    cpus_over_share,
    less_vram_reaches_more,
    vram_tight,
)
