"""What a cluster's administrators could mend, and a profile drafted from it."""

from __future__ import annotations

import json
from collections.abc import Iterator

from gpupick.advise.naming import how_to_name
from gpupick.advise.unsettled import sizes_gb, unsettled
from gpupick.model import Finding, Inventory, Pool
from gpupick.model.hostlist import compress
from gpupick.model.units import MB_PER_GB, gigabytes, listing, number, printable
from gpupick.sources import scheduler_of


def card_rule(pool: Pool, inventory: Inventory) -> str:
    """The profile line that would settle this pool's card."""
    with_resource = {name for other in inventory.pools if other.resource == pool.resource for name in other.nodes}
    rule = {}
    if pool.resource:
        rule["gres"] = pool.resource
    if not pool.resource or with_resource != set(pool.nodes):
        rule["nodes"] = compress(pool.nodes)
    rule["card"] = f"{pool.model} ?GB" if pool.model else "?"
    pairs = ", ".join(f"{key}: {json.dumps(value)}" for key, value in rule.items())
    return f"- {{{pairs}}}"


def draft_profile(inventory: Inventory) -> str:
    lines = ["# A gpupick site profile. All but `version` is optional.", "version: 1"]
    if inventory.cluster.name:
        lines.append(f"cluster: {json.dumps(inventory.cluster.name)}")
    if pools := unsettled(inventory):
        lines += ["", "# The cluster does not show these cards. Fill each in, like `A100 80GB`, and remove its #."]
        lines += ["cards:", *(f"  # {card_rule(pool, inventory)}" for pool in pools)]
    examples = scheduler_of(inventory.cluster).profile_examples(inventory)
    lines += ["", *(f"# {line}" for line in examples)]
    return "".join(f"{printable(line)}\n" for line in lines)


def site_findings(inventory: Inventory) -> Iterator[Finding]:
    yield from _unknown_cards(inventory)
    yield from _misleading_names(inventory)
    yield from _low_default_memory(inventory)


def _unknown_cards(inventory: Inventory) -> Iterator[Finding]:
    for pool in unsettled(inventory):
        if pool.model:
            known = f"{pool.model} with {' or '.join(map(number, sizes_gb(pool)))} GB"
        else:
            known = listing(pool.models) or "anything"
        fix = f"put the card and its size in a GRES type, feature or label, or {how_to_name(pool, inventory)}"
        yield Finding("unknown-card", "warning", f"the GPUs of {compress(pool.nodes)} could be {known}", fix)


def _misleading_names(inventory: Inventory) -> Iterator[Finding]:
    for pool in inventory.pools:
        for clue in pool.overruled:
            message = f"{compress(pool.nodes)} ({pool.label}): {clue}"
            yield Finding("misleading-name", "warning", message, "correct or remove it: users select by it")


def _low_default_memory(inventory: Inventory) -> Iterator[Finding]:
    """Low is under half the VRAM of the partition's smallest card."""
    for partition in inventory.partitions.values():
        default_mb = partition.default_mb_per_gpu or partition.default_mb_per_cpu or partition.default_mb_per_node
        least_vram_gb = min(pool.vram_gb or 0 for pool in inventory.pools if partition.name in pool.partitions)
        if default_mb and default_mb < least_vram_gb * MB_PER_GB / 2:
            message = f"in {partition.name}, a GPU job gets {gigabytes(default_mb)} of host memory by default"
            yield Finding("host-memory-low", "hint", message, scheduler_of(inventory.cluster).default_memory_fix)
