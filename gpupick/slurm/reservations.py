"""Reservations: nodes that are somebody else's for long, the user's own, and the next maintenance."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterator
from dataclasses import replace

from gpupick.model import Cluster, Node, UsageError
from gpupick.model.hostlist import expand
from gpupick.model.spelling import did_you_mean
from gpupick.slurm.scontrol import Record, names_in, parse_record

_LONG_S = 2 * 86400  # a shorter reservation is an ordinary wait


def with_reservations(cluster: Cluster, text: str, own: Collection[str], wanted: str | None) -> Cluster:
    """`own` holds the user's name, groups and accounts; `wanted` is the reservation that the job is to use."""
    found = {record["ReservationName"]: record for record in _records(text)}
    usable = [name for name, record in found.items() if _admits(record, own)]
    if wanted is not None:
        return _inside(cluster, found, usable, wanted)
    now = time.time()
    closed: dict[str, str] = {}
    for name, record in found.items():
        lasting = _epoch(record["StartTime"]) <= now and _epoch(record["EndTime"]) > now + _LONG_S
        partial = "CoreIDs" in record or "DAILY" in record.get("Flags", "")
        if lasting and not partial and not (name in usable and "MAGNETIC" in record.get("Flags", "")):
            closed |= dict.fromkeys(_nodes(record), f"reserved until {record['EndTime'][:10]}")
    starts = (_epoch(record["StartTime"]) for record in found.values() if "MAINT" in record.get("Flags", ""))
    return replace(
        cluster,
        nodes=tuple(_closed(node, closed[node.name]) if node.name in closed else node for node in cluster.nodes),
        reservations=tuple(name for name in usable if _holds_gpus(cluster, found[name])),
        maintenance_at=min((start for start in starts if start > now), default=None),
    )


def _inside(cluster: Cluster, found: dict[str, Record], usable: list[str], wanted: str) -> Cluster:
    if wanted not in usable:
        problem = "is not open to you" if wanted in found else f"does not exist{did_you_mean(wanted, found)}"
        raise UsageError(f"reservation `{wanted}` {problem}", f"you may use: {', '.join(usable) or 'none'}")
    names = set(_nodes(found[wanted]))
    return replace(
        cluster, nodes=tuple(n if n.name in names else _closed(n, "not in the reservation") for n in cluster.nodes)
    )


def _closed(node: Node, reason: str) -> Node:
    return replace(node, closed=reason, gres_free=(0,) * len(node.gres))


def _records(text: str) -> Iterator[Record]:
    return (parse_record(line) for line in text.splitlines() if line.startswith("ReservationName="))


def _nodes(record: Record) -> list[str]:
    return expand(",".join(names_in(record.get("Nodes", ""))))


def _holds_gpus(cluster: Cluster, record: Record) -> bool:
    names = set(_nodes(record))
    return any(node.gres and node.name in names for node in cluster.nodes)


def _admits(record: Record, own: Collection[str]) -> bool:
    """Each list that is set must admit the user; a list of `-name` admits all others."""
    lists = [names for key in ("Users", "Groups", "Accounts") if (names := names_in(record.get(key, "")))]
    return all(
        all(name[1:] not in own for name in names) if names[0].startswith("-") else any(name in own for name in names)
        for names in lists
    )


def _epoch(stamp: str) -> float:
    parts = [int(part) for part in stamp.replace("T", "-").replace(":", "-").split("-") if part.isdecimal()]
    return time.mktime((parts[0], parts[1], parts[2], parts[3], parts[4], parts[5], 0, 0, -1)) if len(parts) == 6 else 0
