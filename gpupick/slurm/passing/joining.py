"""The user's options among those that were planned: beside them, in their place, or joined to them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from gpupick.model import Request
from gpupick.model.gres import DEVICES, format_gres
from gpupick.model.options import as_options, states_memory
from gpupick.slurm import tres, values
from gpupick.slurm.directives import GPU_OPTIONS, MEMORY_OPTIONS
from gpupick.slurm.options import NEWEST
from gpupick.slurm.passing.constraints import both
from gpupick.slurm.passing.devices import devices_in, other_gres

_JOINED = ("constraint", "prefer", "exclude", *GPU_OPTIONS)


def joined(planned: Mapping[str, str], own: Mapping[str, str], request: Request) -> dict[str, str]:
    displaced = _displaced(own, request)
    stated = {name: value for name, value in planned.items() if name not in displaced}
    stated |= {name: value for name, value in own.items() if name not in _JOINED}
    if "gpus-per-task" in own and "ntasks" not in own:  # it needs a count of tasks, even of one
        stated.setdefault("ntasks-per-node", str(request.tasks_per_node))
    merged = {**_which_nodes(planned, own), **_gres(planned, own, request)}
    return {name: value for name, value in (stated | merged).items() if value or name not in merged}


def _displaced(own: Mapping[str, str], request: Request) -> list[str]:
    """The planned options that Slurm would not take beside these."""
    names = list(MEMORY_OPTIONS) if states_memory(as_options(own)) else []
    if "cpus-per-gpu" in own:
        names.append("cpus-per-task")
    if "ntasks-per-gpu" in own or ("ntasks" in own and not _shares_tasks_out(own, request)):
        names.append("ntasks-per-node")
    return names


def _shares_tasks_out(own: Mapping[str, str], request: Request) -> bool:
    """Left to itself, Slurm fills the first node, though each has as many GPUs."""
    is_even = int(own["ntasks"]) == request.nodes * request.tasks_per_node
    return is_even and request.nodes > 1 and "nodes" not in own


def _which_nodes(planned: Mapping[str, str], own: Mapping[str, str]) -> dict[str, str]:
    constraint = planned.get("constraint", "")
    return {
        "constraint": both(constraint, own.get("constraint", "")),
        # Slurm tries the preferred features instead of the constraint, so they too must keep to fitting cards.
        "prefer": both(constraint, own["prefer"]) if "prefer" in own else planned.get("prefer", ""),
        "exclude": ",".join(filter(None, (planned.get("exclude"), own.get("exclude")))),
    }


def _gres(planned: Mapping[str, str], own: Mapping[str, str], request: Request) -> dict[str, str]:
    if own.keys().isdisjoint(GPU_OPTIONS):
        return {}
    planned_gres = planned.get("gres", "")
    others = _the_larger([*other_gres(planned_gres), *other_gres(own.get("gres", ""))])
    device = [part for part in values.parts_of(planned_gres) if part.partition(":")[0] in DEVICES]
    stated: dict[str, str] = {}
    for name, gres in devices_in(own).items():
        as_planned = format_gres(replace(gres, type=request.gres[0].type))
        if name in ("gpus-per-task", "gpus-per-socket"):  # these also bind each GPU, so no other option will do
            stated |= {name: as_planned.removeprefix("gpu:"), "gpus-per-node": ""}
            device = []
        elif gres.name != "gpu":  # shares, which a need does not count
            device = [as_planned]
    return {**stated, "gres": ",".join((*device, *others))}


def _the_larger(parts: list[str]) -> list[str]:
    """Of two that name the same GRES."""
    largest: dict[tuple[str, str], tuple[int, str]] = {}
    for part in parts:
        for gres in tres.gres(part, NEWEST):
            kind = gres.name, gres.type
            largest[kind] = max(largest.get(kind, (0, "")), (gres.count, part))
    return [part for _, part in largest.values()]
