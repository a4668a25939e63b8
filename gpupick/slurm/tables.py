"""Joining what several outputs say of the same nodes and partitions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from gpupick.model import UsageError
from gpupick.model.hostlist import MOST_NAMES, expand
from gpupick.slurm.partitions import nodes_named_by
from gpupick.slurm.records import PARTIAL, Record, names_in

UNNAMED = "unnamed-"  # where the output names no nodes
_STATES = {"ALLOC": "ALLOCATED", "DRNG": "DRAIN", "RESV": "RESERVED", "FUTR": "FUTURE"}
_STATE_MARKS = "*~#!%$@^-+"  # sinfo's suffixes, for a node that is unresponsive, powered down and so on
_PARTITION_LIMITS = ("MaxTime", "PreemptMode")
_AMOUNTS = ("CPUTot", "RealMemory", "ThreadsPerCore")


def merged(rows: Iterable[Record], whole: Iterable[Record] = ()) -> Iterator[Record]:
    """`rows` are sinfo's. `whole` are full records of nodes and partitions, which outrank them."""
    nodes: dict[str, Record] = {}
    partitions: dict[str, Record] = {}
    for row in rows:
        _add_partitions_of(row, partitions)
        _add_nodes_of(row, nodes)
    for record in whole:
        if "NodeName" not in record:
            partitions[record["PartitionName"]] = record
        elif record["NodeName"] in nodes:
            _add(nodes, record["NodeName"], record)
        else:
            yield record
    if any("Partitions" not in node for node in nodes.values()):
        _add_memberships(nodes, partitions)
    yield from ({"State": "UNKNOWN", "Gres": "", **node} for node in nodes.values())
    yield from partitions.values()


def _add_partitions_of(row: Record, partitions: dict[str, Record]) -> None:
    for name in names_in(row.get("Partitions", "").replace("*", "")):
        partition = partitions.setdefault(name, {"PartitionName": name, PARTIAL: "yes"})
        partition["State"] = row.get("Avail", "up").upper()
        partition["Default"] = "YES" if "*" in row["Partitions"] else ""
        partition.update({key: row[key] for key in _PARTITION_LIMITS if key in row})


def _add_nodes_of(row: Record, nodes: dict[str, Record]) -> None:
    node = _node(row)
    for name in _names(row, len(nodes)):
        _add(nodes, name, node)
    if len(nodes) > MOST_NAMES:
        raise UsageError(f"the output names more than {MOST_NAMES} nodes", "check that it is the right file")


def _add_memberships(nodes: dict[str, Record], partitions: dict[str, Record]) -> None:
    """From each partition's own list of nodes."""
    for name, partition in partitions.items():
        for member in nodes.keys() & nodes_named_by(partition):
            _add(nodes, member, {"Partitions": name})


def _add(nodes: dict[str, Record], name: str, more: Record) -> None:
    """A later value wins, except that a node stays in every partition that it was seen in."""
    known = nodes.get(name, {})
    node = {**known, **more, "NodeName": name}
    if partitions := names_in(known.get("Partitions", "")) + names_in(more.get("Partitions", "")):
        node["Partitions"] = ",".join(dict.fromkeys(partitions))
    nodes[name] = node


def _names(row: Record, so_far: int) -> list[str]:
    if "NodeName" in row:
        return expand(",".join(names_in(row["NodeName"].replace("n/a", ""))))  # an empty partition has `n/a`
    total = _total(row.get("NodeCount", ""))
    count = int(total) if total.isdecimal() else 1
    count = min(count, MOST_NAMES + 1)  # one too many is enough to be refused
    return [f"{UNNAMED}{so_far + index}" for index in range(count)]


def _node(row: Record) -> Record:
    node = {key: value for key, value in row.items() if key not in (*_PARTITION_LIMITS, "Avail")}
    for key in node.keys() & _AMOUNTS:
        node[key] = _total(node[key]).rstrip("+")  # `64+` is the least of several
    of_one_node = "NodeName" in row and "[" not in row["NodeName"]
    if "/" in row.get("CPUTot", "") and not of_one_node:  # that total is of all the row's nodes
        del node["CPUTot"]
    if "State" in node:
        state = node["State"].upper()
        node["State"] = _STATES.get(state.rstrip(_STATE_MARKS), state)
    if "Partitions" in node:
        node["Partitions"] = node["Partitions"].replace("*", "")  # it marks the default
    return node


def _total(cell: str) -> str:
    """Of `allocated/idle/other/total`, or of a plain number."""
    return cell.rpartition("/")[2]
