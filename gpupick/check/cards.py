"""The cards that a request can land on, against what the job needs. For scripts and manifests alike."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gpupick.check.body import Command, built_for_in, cuda_version_in, needs_in
from gpupick.check.report import Fault, error, hint, warning
from gpupick.match.hardware import pool_shortfall
from gpupick.model import Need, Pool, Request
from gpupick.model.units import MB_PER_GB, gigabytes, listing
from gpupick.need import describe

_FEW_MB = 4096


def card_faults(pools: Sequence[Pool], request: Request, commands: list[Command], line: int | None) -> Iterator[Fault]:
    """`request.need` is what the user stated; the commands may show more."""
    need = request.need
    if need != Need() and (unfit := _unfit(pools, need)):
        message = f"`{describe(need)}` is needed, but it can land on {unfit}"
        yield Fault(error("unfit-gpu", message, "ask for fitting cards only", line), replan=True)
    for shown, command, words in needs_in(commands):
        if unfit := _unfit([pool for pool in pools if pool.cards], replace(shown, shared=True)):
            message = f"`{words}` needs {describe(shown)}, but the job can land on {unfit}"
            yield Fault(warning("unfit-gpu", message, "ask for fitting cards only", command.line), replan=True)
    yield from _cuda_faults(pools, commands)
    if (built := built_for_in(commands)) and (
        unfit := _unfit(pools, Need(min_compute_capability=built[0], shared=True))
    ):
        message = f"the program is built for compute capability {built[0]}, but the job can land on {unfit}"
        yield Fault(
            warning("gpu-arch-mismatch", message, f"ask for `cc {built[0]}+`, or build for more", built[1].line)
        )
    if len({pool.cpu_arch for pool in pools}) > 1:
        message = (
            f"it can land on {' and '.join(sorted({pool.cpu_arch for pool in pools}))} nodes; a program runs on one"
        )
        yield Fault(warning("cpu-arch-mismatch", message, "keep to one kind of node", line), replan=True)
    if len(vendors := {pool.vendor for pool in pools if pool.vendor}) > 1:
        message = f"it can land on GPUs of {' and '.join(sorted(vendors))}; a program runs on one"
        yield Fault(warning("gpu-arch-mismatch", message, "keep to one vendor", line), replan=True)
    slices = [pool for pool in pools if pool.kind == "mig"]
    if slices and request.gres and request.gres[0].count > request.tasks_per_node:
        message = (
            f"it can get several slices ({listing(pool.label for pool in slices)}), and a process can use only one"
        )
        yield Fault(warning("mig-multi", message, "ask for one larger slice, or for whole GPUs", line))
    elif slices and not need.takes_part_of_a_gpu and len(slices) < len(pools):
        yield Fault(
            hint(
                "unfit-gpu",
                f"it can land on a mere slice: {listing(p.label for p in slices)}",
                "name the GPU's type",
                line,
            )
        )


def memory_fault(vram_gb: float, mem_mb: int, stated: bool, line: int | None) -> Iterator[Fault]:
    """A user's own figure may be a measurement, so only a plainly small one is a warning."""
    if mem_mb >= vram_gb * 1000:
        return
    low = mem_mb < vram_gb * MB_PER_GB / 2 and (not stated or mem_mb <= _FEW_MB or mem_mb < vram_gb * MB_PER_GB / 8)
    enough = f"{math.ceil(vram_gb)}G"
    how = "" if stated else " by default"
    message = f"the job gets {gigabytes(mem_mb)} of host memory{how} to feed {vram_gb:g} GB of VRAM"
    finding = (warning if low else hint)(
        "host-memory-low", f"{message}; over its limit it is killed", f"ask for {enough}", line
    )
    yield Fault(finding, settings={"mem": enough}, dropped=("mem-per-cpu", "mem-per-gpu")) if low else Fault(finding)


def _unfit(pools: Sequence[Pool], need: Need) -> str:
    reasons = {pool.title: pool_shortfall(pool, need) for pool in pools}
    return listing((f"{title} ({reason})" for title, reason in reasons.items() if reason), most=3)


def _cuda_faults(pools: Sequence[Pool], commands: list[Command]) -> Iterator[Fault]:
    if not (found := cuda_version_in(commands)):
        return
    major, command = found
    cards = [pool.cards[0] for pool in pools if pool.model and pool.cards[0].min_cuda]
    # Within one major version an older build mostly runs on newer cards, so only the major one is judged.
    if names := [c.model for c in cards if not float(c.min_cuda or 0) // 1 <= major <= float(c.max_cuda or 99)]:
        level = hint if major >= 11 and all(not c.max_cuda or float(c.max_cuda) >= major for c in cards) else warning
        message = f"CUDA {major} cannot build for the {listing(names)}, on which the job can land"
        yield Fault(
            level("gpu-arch-mismatch", message, f"ask for `cuda {major}`, or load another version", command.line)
        )
