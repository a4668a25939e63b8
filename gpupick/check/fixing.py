"""Mending a script: one fault at a time, until a check finds none that it can mend."""

from __future__ import annotations

from gpupick.catalog import Catalog
from gpupick.check import text as hygiene
from gpupick.check.checking import examine, kind_of, need_of
from gpupick.check.report import Fault
from gpupick.model import Inventory, Job, Need
from gpupick.plan import plan
from gpupick.slurm.directives import GPU_OPTIONS, edit_directives, stated_options
from gpupick.slurm.forms import options

_MOST_ROUNDS = 20
_PLACEMENT = ("partition", "account", "qos", "gres", "gpus-per-node", "constraint", "exclude")


def fix(text: str, inventory: Inventory, catalog: Catalog, need: Need | None = None) -> str:
    """Amounts that the user chose (time, counts) are never cut, so a script that asks for too much stays wrong."""
    if kind_of(text) != "script":
        return hygiene.cleaned(text)
    script = hygiene.revived(hygiene.cleaned(text))
    script = script if script.startswith("#!") else f"#!/bin/bash\n{script}"
    seen = {script}
    for _ in range(_MOST_ROUNDS):
        faults = (fault for fault in examine(script, inventory, catalog, need).faults if fault.finding.level != "hint")
        edits = (_mended(script, fault, inventory, catalog, need) for fault in faults)
        if (mended := next((edit for edit in edits if edit not in seen), None)) is None:
            break
        seen.add(script := mended)
    return script


def _mended(script: str, fault: Fault, inventory: Inventory, catalog: Catalog, need: Need | None) -> str:
    if not fault.replan:
        return edit_directives(script, fault.settings, fault.dropped)
    own = stated_options(script)
    meant = need_of(script, catalog)
    if fault.finding.code in ("unknown-gres", "unknown-feature") and not (
        need or meant.depends_on_the_model or meant.min_vram_gb
    ):
        return script  # there is no telling which card was meant
    meant = meant.overlaid(need or Need())
    named = tuple(name for name in own.get("partition", "").split(",") if name in inventory.partitions)
    jobs = (Job(partitions=partitions, account=own.get("account"), qos=own.get("qos")) for partitions in (named, ()))
    request = next(filter(None, (plan(inventory, meant, job).request for job in jobs)), None)
    if request is None:
        return script
    settings = {name: value for name, value in options(request).items() if name in _PLACEMENT}
    if "gpus-per-task" in own:  # keeps each task to its own GPU
        gpu, count = request.gres[0], own["gpus-per-task"].rpartition(":")[2]
        settings["gpus-per-task"] = f"{gpu.type}:{count}".lstrip(":")
        settings["gres"] = settings.get("gres", "").partition(",")[2]
    elif "gpus" in own:
        settings["nodes"] = str(request.nodes)
    if "exclude" in own:  # the user's own exclusions stand
        settings["exclude"] = ",".join(dict.fromkeys(filter(None, (own["exclude"], settings.get("exclude")))))
    return edit_directives(
        script, {name: value for name, value in settings.items() if value}, (*GPU_OPTIONS, "constraint")
    )
