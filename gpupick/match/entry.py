"""What a partition asks of a job before any node is looked at."""

from __future__ import annotations

from collections.abc import Iterator

from gpupick.model import Partition
from gpupick.model.verdict import WAITS, Amount, Cause, Obstacle


class EntryCause(Cause):
    CLOSED = "no-access", "{subject} {allowed}", "use another partition, account or QOS"
    TOO_LONG = "over-limit", "{subject} allows {allowed}", "ask for less time, or use another partition"
    TOO_WIDE = "over-limit", "{subject} allows {allowed}", "ask for fewer nodes, or use another partition"
    TOO_NARROW = "over-limit", "{subject} needs {allowed}", "ask for more nodes, or use another partition"


def closure(partition: Partition, reserved: bool) -> Obstacle | None:
    """`reserved` is whether the job names a reservation."""
    if not partition.closed or (reserved and partition.barrier == "reservation"):
        return None
    return Obstacle(EntryCause.CLOSED, WAITS, partition.name, allowed=partition.closed, options=("partition",))


def bound_obstacles(partition: Partition, least_nodes: int, most_nodes: int, minutes: float) -> Iterator[Obstacle]:
    """Against the partition's own MaxTime, MaxNodes and MinNodes. Whether they refuse or hold is the judge's to say."""
    name = partition.name
    most_minutes = partition.max_minutes_of_its_own if partition.max_minutes_by else partition.max_minutes
    if least_nodes < partition.min_nodes:
        allowed = Amount(partition.min_nodes, "node")
        yield Obstacle(EntryCause.TOO_NARROW, WAITS, name, Amount(least_nodes, "node"), allowed, ("nodes", "partition"))
    if partition.max_nodes is not None and most_nodes > partition.max_nodes:
        allowed = Amount(partition.max_nodes, "node")
        yield Obstacle(EntryCause.TOO_WIDE, WAITS, name, Amount(most_nodes, "node"), allowed, ("nodes",))
    if most_minutes is not None and minutes > most_minutes:
        asked = "" if minutes == float("inf") else Amount(minutes, "minutes")
        yield Obstacle(EntryCause.TOO_LONG, WAITS, name, asked, Amount(most_minutes, "minutes"), ("time",))
