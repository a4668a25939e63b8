"""The need that a script or a request shows, so that a new request can be planned for the same job."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from gpupick.catalog import Catalog
from gpupick.check.body import Command, needs_in
from gpupick.check.ignored import revived
from gpupick.check.pasted import cleaned
from gpupick.check.reading import kind_of, read_job
from gpupick.check.shape import devices_of, shape_of, vram_gb_of
from gpupick.identify.candidates import named_models, sizes_agree
from gpupick.identify.clues import read_clue
from gpupick.model import Need
from gpupick.model.constraint import features_in
from gpupick.model.units import MB_PER_GB
from gpupick.need.comment import stated_need
from gpupick.slurm.ask import SlurmAsk
from gpupick.slurm.judge.layout import device_count
from gpupick.slurm.options import NEWEST


def need_of(text: str, catalog: Catalog) -> Need:
    """All that a script shows of its need: its comment, or else the cards that it names; its commands; its shape."""
    meant = revived(cleaned(text))
    ask, commands = read_job(meant, kind_of(text), NEWEST)
    return need_of_ask(ask, catalog, commands, stated_need(meant, catalog))


def need_of_ask(ask: SlurmAsk, catalog: Catalog, commands: Sequence[Command] = (), stated: Need | None = None) -> Need:
    names = [*(gres.type for gres in devices_of(ask)), *features_in(ask.constraint)]
    need = stated or need_in_names(names, catalog)
    need = replace(need, min_vram_gb=need.min_vram_gb or vram_gb_of(ask))
    for sign in needs_in(commands):
        need = need.overlaid(sign.need)
    return _with_amounts(need, ask)


def need_in_names(names: Sequence[str], catalog: Catalog) -> Need:
    """The cards that a script's author meant by its GRES types and features."""
    clues = [read_clue(name, catalog) for name in names]
    sizes_gb = [clue.size_gb for clue in clues if clue.size_gb and (clue.models or clue.size_is_vram)]
    return Need(
        models=tuple(named_models(clues)),
        architectures=tuple(dict.fromkeys(name for clue in clues for name in clue.architectures)),
        min_vram_gb=_nominal_gb(sizes_gb, catalog),
        fp64=any(clue.fp64 for clue in clues),
        nvlink=any(clue.nvlink for clue in clues),
        mig=any(clue.mig for clue in clues) or None,
    )


def _nominal_gb(sizes_gb: Sequence[float], catalog: Catalog) -> float | None:
    """Sites round, so a size that no card has stands for the smallest that is near it."""
    near = [card.vram_gb for card in catalog.cards for size in sizes_gb if sizes_agree(size, card.vram_gb)]
    exact = [size for size in sizes_gb if size in near]
    return exact[0] if exact else min(near, default=None)


def _with_amounts(need: Need, ask: SlurmAsk) -> Need:
    shape = shape_of(ask)
    gpus = shape.gpus_per_node or device_count(ask.gres_per_job) or 1
    cpus = ask.cpus_per_task * (shape.tasks_per_node or 1) if ask.cpus_per_task else None
    mem_mb = ask.mem_mb or (ask.mem_per_gpu_mb or 0) * gpus or (ask.mem_per_cpu_mb or 0) * (cpus or 1)
    return replace(
        need.spread_over(1),  # the script has chosen its nodes
        gpus=gpus if gpus > 1 and not need.takes_part_of_a_gpu else None,
        nodes=shape.nodes if shape.nodes > 1 else None,
        cpus=cpus,
        host_mem_gb=round(mem_mb / MB_PER_GB, 4) or None,
        hours=ask.minutes / 60 if ask.minutes else None,
    )
