"""Joining what several outputs say of the same nodes and partitions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from gpupick.model import UsageError
from gpupick.model.hostlist import MOST_NAMES, expand
from gpupick.slurm.records import PARTIAL, Record, names_in

UNNAMED = "unnamed-"  # where the output names no nodes
_STATES = {"ALLOC": "ALLOCATED", "DRNG": "DRAIN", "RESV": "RESERVED", "FUTR": "FUTURE"}


def merged(rows: Iterable[Record], whole: Iterable[Record] = ()) -> Iterator[Record]:
    """`rows` are sinfo's. `whole` are full records of nodes and partitions, which outrank them."""
    nodes: dict[str, Record] = {}
    partitions: dict[str, Record] = {}
    for row in rows:
        node = _node(row)
        for name in names_in(node.get("Partitions", "")):
            limits: Record = {key: row[key] for key in ("MaxTime", "PreemptMode") if key in row}
            state, default = row.get("Avail", "up").upper(), "YES" * ("*" in row["Partitions"])
            partitions[name] = {
                **partitions.get(name, {}),
                "PartitionName": name,
                PARTIAL: "yes",
                "State": state,
                "Default": default,
                **limits,
            }
        for name in _names(row, len(nodes)):
            _add(nodes, name, node)
        if len(nodes) > MOST_NAMES:
            raise UsageError(f"the output names more than {MOST_NAMES} nodes", "check that it is the right file")
    for record in whole:
        if "NodeName" not in record:
            partitions[record["PartitionName"]] = record
        elif record["NodeName"] in nodes:
            _add(nodes, record["NodeName"], record)
        else:
            yield record
    if any("Partitions" not in node for node in nodes.values()):
        for name, partition in partitions.items():
            for member in nodes.keys() & expand(",".join(names_in(partition.get("Nodes", "")))):
                _add(nodes, member, {"Partitions": name})
    yield from ({"State": "UNKNOWN", "Gres": "", **node} for node in nodes.values())
    yield from partitions.values()


def _add(nodes: dict[str, Record], name: str, more: Record) -> None:
    known = nodes.get(name, {})
    partitions = ",".join(dict.fromkeys(names_in(f"{known.get('Partitions', '')},{more.get('Partitions', '')}")))
    nodes[name] = {**known, **more, "NodeName": name, **({"Partitions": partitions} if partitions else {})}


def _names(row: Record, so_far: int) -> list[str]:
    if "NodeName" in row:
        return expand(",".join(names_in(row["NodeName"].replace("n/a", ""))))
    count = row.get("NodeCount", "1").rpartition("/")[2]
    return [f"{UNNAMED}{so_far + n}" for n in range(min(int(count) if count.isdecimal() else 1, MOST_NAMES + 1))]


def _node(row: Record) -> Record:
    node = {key: value for key, value in row.items() if key not in ("MaxTime", "PreemptMode", "Avail")}
    for key in node.keys() & {"CPUTot", "RealMemory", "ThreadsPerCore"}:  # `64+` is the least of several
        node[key] = node[key].rpartition("/")[2].rstrip("+")
    if "/" in row.get("CPUTot", "") and "[" in row.get("NodeName", "["):  # that total is of all the row's nodes
        del node["CPUTot"]
    if "State" in node:
        state = node["State"].upper()
        node["State"] = _STATES.get(state.rstrip("*~#!%$@^-+"), state)
    if "Partitions" in node:
        node["Partitions"] = node["Partitions"].replace("*", "")
    return node
