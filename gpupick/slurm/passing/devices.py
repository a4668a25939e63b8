"""The GPUs, or shares of one, that the user's options ask for."""

from __future__ import annotations

from collections.abc import Mapping

from gpupick.model import Gres, UsageError
from gpupick.model.gres import DEVICES
from gpupick.model.options import spelt
from gpupick.slurm import tres, values
from gpupick.slurm.directives import GPU_OPTIONS
from gpupick.slurm.options import NEWEST


def devices_in(stated: Mapping[str, str]) -> dict[str, Gres]:
    """By the name of each option that asks for some."""
    devices = {}
    for name in (name for name in GPU_OPTIONS if name in stated):
        value = stated[name]
        if name != "gres":
            value = ",".join(f"gpu:{part}" for part in values.parts_of(value))
        if parts := [part for part in values.parts_of(value) if _is_a_device(part)]:
            devices[name] = _only_one(",".join(parts), spelt(name, stated[name]))
    return devices


def other_gres(text: str) -> list[str]:
    """The parts of a `--gres` that are no devices, as they were written."""
    return [part for part in values.parts_of(text) if not _is_a_device(part)]


def _is_a_device(part: str) -> bool:
    name = part.removeprefix("gres/").replace("=", ":").partition(":")[0]
    return name in DEVICES or name.lower() == "none"


def _only_one(text: str, option: str) -> Gres:
    try:
        entries = set(tres.gres(text, NEWEST))
    except ValueError:
        raise UsageError(f"`{option}` is no count of GPUs", "write it like `2` or `a100:2`") from None
    if not entries:
        raise UsageError(f"`{option}` asks for no GPU", "give a count above 0, or leave it out")
    if len(entries) > 1:
        fix = "keep one; for a choice of cards, name them in the need, like `a100 or h100`"
        raise UsageError(f"`{option}` asks for several kinds of GPU at once, and a request has one", fix)
    return entries.pop()
