"""Partitions that a job should get only on request, or when nothing else fits."""

from __future__ import annotations

import re

from gpupick.model import Partition
from gpupick.model.plan import Resort

ASSUMED_MINUTES = 60
_OTHER_PURPOSE = re.compile(
    r"debug|devel|interactive|viz|visual|(?<![a-z])(gpu)?(test|dev|dbg|vis)(ing|gpu|q)?(?![a-z])"
)
_SCAVENGING = re.compile(r"preempt|scav|requeue|(?<!un)killable|backfill")


def resort_of(partition: Partition, timed: bool) -> Resort:
    """`timed` is whether the user gave a time limit."""
    named = resort_of_name(partition.name)
    if partition.restricted_to or partition.hidden:
        return Resort.RESTRICTED
    if named == Resort.OTHER_PURPOSE or (not timed and (partition.max_minutes or ASSUMED_MINUTES) < ASSUMED_MINUTES):
        return Resort.OTHER_PURPOSE
    return max(named, Resort.PREEMPTIBLE) if partition.preemptible else Resort.NONE


def resort_of_name(name: str) -> Resort:
    """Of a partition or a QOS."""
    if _OTHER_PURPOSE.search(name.lower()):
        return Resort.OTHER_PURPOSE
    return Resort.SCAVENGING if _SCAVENGING.search(name.lower()) else Resort.NONE
