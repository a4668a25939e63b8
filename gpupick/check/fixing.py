"""Mending a script: one fault at a time, until a check finds none that it can mend."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from gpupick.catalog import Catalog
from gpupick.check.checking import examine
from gpupick.check.ignored import revived
from gpupick.check.needs import need_in_names, need_of
from gpupick.check.pasted import cleaned
from gpupick.check.reading import kind_of
from gpupick.check.report import Mend, Replan
from gpupick.model import Inventory, Job, Need, Request
from gpupick.plan import plan
from gpupick.slurm.directives import GPU_OPTIONS, edit_directives, stated_options
from gpupick.slurm.forms.stating import options

_MOST_ROUNDS = 20
_PLACEMENT = ("partition", "account", "qos", "gres", "gpus-per-node", "constraint", "exclude")


def fix(text: str, inventory: Inventory, catalog: Catalog, need: Need | None = None, moved_to: str = "") -> str:
    """Amounts that the user chose (time, counts) are never cut, so a script that asks for too much stays wrong."""
    if kind_of(text) != "script":
        return cleaned(text)
    script = revived(cleaned(text))
    if not script.startswith("#!"):
        script = f"#!/bin/bash\n{script}"
    seen = {script}  # two mends may undo each other
    for _ in range(_MOST_ROUNDS):
        edits = _edits(script, inventory, catalog, need, moved_to)
        mended = next((edit for edit in edits if edit not in seen), None)
        if mended is None:
            break
        script = mended
        seen.add(script)
    return script


def _edits(script: str, inventory: Inventory, catalog: Catalog, need: Need | None, moved_to: str) -> Iterator[str]:
    """The script with one fault mended, for each of its errors and warnings in turn."""
    for fault in examine(script, inventory, catalog, need, moved_to).faults:
        if fault.finding.level == "hint":
            continue
        if fault.replan is Replan.NO:
            yield _with_mend(script, fault.mend)
            continue
        shown = _card_in_unknown_partitions(script, inventory, catalog).overlaid(need_of(script, catalog))
        card_is_known = need or shown.depends_on_the_model or shown.min_vram_gb
        if fault.replan is Replan.YES or card_is_known:
            yield _replanned(script, shown.overlaid(need or Need()), inventory)


def _card_in_unknown_partitions(script: str, inventory: Inventory, catalog: Catalog) -> Need:
    """Another site's `gpu-v100` may be all that says which card was meant."""
    known = {partition.name for partition in inventory.cluster.partitions}
    names = stated_options(script).get("partition", "").split(",")
    return need_in_names([name for name in names if name and name not in known], catalog)


def _with_mend(script: str, mend: Mend) -> str:
    settings = {name: value for name, value in mend if value is not None}
    return edit_directives(script, settings, dropped=[name for name, value in mend if value is None])


def _replanned(script: str, need: Need, inventory: Inventory) -> str:
    """In the script's own partitions if they will do, and else in any."""
    stated = stated_options(script)
    named = tuple(name for name in stated.get("partition", "").split(",") if name in inventory.partitions)
    for partitions in dict.fromkeys((named, ())):
        job = Job(partitions=partitions, account=stated.get("account"), qos=stated.get("qos"))
        if request := plan(inventory, need, job).request:
            return edit_directives(script, _placement(request, stated), dropped=(*GPU_OPTIONS, "constraint"))
    return script


def _placement(request: Request, stated: Mapping[str, str]) -> dict[str, str]:
    """The request's options that say where the job goes, fitted to those that the script has."""
    settings = {name: value for name, value in options(request).items() if name in _PLACEMENT}
    if "gpus-per-task" in stated and request.gres:  # keeps each task to its own GPU
        count = stated["gpus-per-task"].rpartition(":")[2]
        settings["gpus-per-task"] = f"{request.gres[0].type}:{count}".lstrip(":")
        _, _, settings["gres"] = settings.get("gres", "").partition(",")  # what follows the GPUs
    elif "gpus" in stated:  # the new request counts them for each node
        settings["nodes"] = str(request.nodes)
    if "exclude" in stated:  # the user's own exclusions stand
        exclusions = (stated["exclude"], settings.get("exclude"))
        settings["exclude"] = ",".join(dict.fromkeys(filter(None, exclusions)))
    return {name: value for name, value in settings.items() if value}
