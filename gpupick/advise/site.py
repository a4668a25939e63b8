"""What a cluster's administrators could mend, and a profile drafted from it."""

from __future__ import annotations

import json
from collections.abc import Iterator

from gpupick.model import Finding, Inventory, Pool
from gpupick.model.hostlist import compress
from gpupick.model.units import MB_PER_GB, gigabytes, listing, number, printable


def card_rule(pool: Pool, inventory: Inventory) -> str:
    """The profile line that would settle this pool's card."""
    alike = {name for other in inventory.pools if other.resource == pool.resource for name in other.nodes}
    where = {"gres": pool.resource} if pool.resource else {}
    if not (where and alike == set(pool.nodes)):
        where["nodes"] = compress(pool.nodes)
    card = f"{pool.model} ?GB" if pool.model else "?"
    return "- {" + ", ".join(f"{key}: {json.dumps(value)}" for key, value in {**where, "card": card}.items()) + "}"


def unsettled(inventory: Inventory) -> list[Pool]:
    devices = (pool for pool in inventory.pools if pool.gres_name == "gpu")
    return [
        pool
        for pool in devices
        if not pool.model or (pool.kind == "whole" and len({c.vram_gb for c in pool.cards}) > 1)
    ]


def draft_profile(inventory: Inventory) -> str:
    name = inventory.cluster.name
    lines = ["# A gpupick site profile. All but `version` is optional.", "version: 1"]
    lines += [f"cluster: {json.dumps(name)}"] * bool(name)
    if pools := unsettled(inventory):
        lines += [
            "",
            "# The cluster does not show these cards. Fill each in, like `A100 80GB`, and remove its #.",
            "cards:",
        ]
        lines += (f"  # {card_rule(pool, inventory)}" for pool in pools)
    if inventory.cluster.scheduler == "slurm":
        first = json.dumps(next(iter(inventory.partitions), "gpu"))
        lines += [
            "",
            "# Rules of your submit filter, which no client can read:",
            "# forbid: [untyped-gpu]",
            "# partitions:",
        ]
        lines += [f"#   - {{name: {first}, cpus_per_gpu: 16, memory_gb_per_gpu: 120}}", "# modules: [cuda]"]
    else:
        lines += ["", "# queue: your-local-queue", "# image: your-image:tag"]
    return "".join(f"{printable(line)}\n" for line in lines)


def site_findings(inventory: Inventory) -> Iterator[Finding]:
    for pool in unsettled(inventory):
        sizes = " or ".join(number(size) for size in sorted({card.vram_gb for card in pool.cards}))
        known = f"{pool.model} with {sizes} GB" if pool.model else listing(pool.models) or "anything"
        fix = "name the card and its size in a GRES type, feature or label, or under `cards:` in the profile"
        yield Finding("unknown-card", "warning", f"the GPUs of {compress(pool.nodes)} could be {known}", fix)
    for pool in inventory.pools:
        for clue in pool.overruled:
            message = f"{compress(pool.nodes)} ({pool.label}): {clue}"
            yield Finding("misleading-name", "warning", message, "correct or remove it: users select by it")
    for partition in inventory.partitions.values():
        default = partition.default_mb_per_gpu or partition.default_mb_per_cpu or partition.default_mb_per_node
        least = min((pool.vram_gb or 0 for pool in inventory.pools if partition.name in pool.partitions), default=0)
        if default and default < least * MB_PER_GB / 2:
            message = f"in {partition.name}, a GPU job gets {gigabytes(default)} of host memory by default"
            fix = "set DefMemPerGPU" if inventory.cluster.scheduler == "slurm" else "raise the LimitRange's default"
            yield Finding("host-memory-low", "hint", message, fix)
