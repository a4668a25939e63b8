"""Partitions that a job should get only on request, or when nothing else fits."""

from __future__ import annotations

import re
from enum import IntEnum

from gpupick.model import Partition

ASSUMED_MINUTES = 60
_OTHER_PURPOSE = re.compile(
    r"debug|devel|interactive|viz|visual|(?<![a-z])(gpu)?(test|dev|dbg|vis)(ing|gpu|q)?(?![a-z])"
)
_SCAVENGING = re.compile(r"preempt|scav|requeue|(?<!un)killable|backfill")


class Reserve(IntEnum):
    """In the order in which they are turned to."""

    NONE = 0
    PREEMPTIBLE = 1
    SCAVENGING = 2  # where every partition is preemptible, the name tells which really is
    OTHER_PURPOSE = 3
    RESTRICTED = 4


def reserve_of(partition: Partition, timed: bool) -> Reserve:
    """`timed` is whether the user gave a time limit."""
    named = reserve_of_name(partition.name)
    if partition.restricted_to or partition.hidden:
        return Reserve.RESTRICTED
    if named == Reserve.OTHER_PURPOSE or (not timed and (partition.max_minutes or ASSUMED_MINUTES) < ASSUMED_MINUTES):
        return Reserve.OTHER_PURPOSE
    return max(named, Reserve.PREEMPTIBLE) if partition.preemptible else Reserve.NONE


def reserve_of_name(name: str) -> Reserve:
    """Of a partition or a QOS."""
    if _OTHER_PURPOSE.search(name.lower()):
        return Reserve.OTHER_PURPOSE
    return Reserve.SCAVENGING if _SCAVENGING.search(name.lower()) else Reserve.NONE
