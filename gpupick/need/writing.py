"""A Need in words that read back as the same Need."""

from __future__ import annotations

from collections.abc import Iterator

from gpupick.model import Need
from gpupick.model.clock import to_minutes
from gpupick.model.units import duration, number, plural

_CPU_WORDS = {"aarch64": "arm", "ppc64le": "ppc64le", "x86_64": "x86"}


def describe(need: Need) -> str:
    return ", ".join([*_hardware(need), *_shape(need)]) or "any gpu"


def _hardware(need: Need) -> Iterator[str]:
    if need.fp64_floor:
        yield f"fp64>={number(need.min_fp64_tflops)}" if need.min_fp64_tflops else "fp64"
    if need.min_vram_gb:
        size = f"{number(need.min_vram_gb)}gb"
        yield f"over {size}" if need.vram_strict else f"{size}+"
    for alternatives in (need.models, need.architectures):
        if alternatives:
            yield " or ".join(alternatives)
    if need.min_compute_capability:
        yield f"cc {need.min_compute_capability}+"
    if need.cuda:
        yield f"cuda {need.cuda}{'+' * need.cuda_or_newer}"
    yield from filter(None, (need.vendor, need.form_factor, _CPU_WORDS.get(need.cpu_arch or "")))
    yield from (flag for flag in ("nvlink", "bf16", "fp8", "shared") if getattr(need, flag))
    if need.mig is not None:
        yield need.mig_profile or ("mig" if need.mig else "no mig")
    if need.fraction:
        yield f"{number(need.fraction * 100)}% of a gpu"
    if need.no_gaming_cards:
        yield "no gaming cards"
    for excluded in (need.not_models, need.not_architectures, need.not_vendors):
        if excluded:
            yield f"not {' or '.join(excluded)}"


def _shape(need: Need) -> Iterator[str]:
    if need.nodes:
        yield plural(need.nodes, "node")
    if need.gpus:
        yield plural(need.gpus, "gpu") + " per node" * (need.node_count > 1)
    if need.node_names:
        yield from (f"node={name}" for name in need.node_names)
    if need.cpus:
        yield plural(need.cpus, "cpu")
    if need.host_mem_gb:
        yield f"{number(need.host_mem_gb)}gb ram"
    if need.hours:
        yield duration(to_minutes(need.hours))
