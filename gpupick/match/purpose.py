"""Partitions that a job should get only on request, or when nothing else fits."""

from __future__ import annotations

import re

from gpupick.match.room import ASSUMED_MINUTES
from gpupick.model import Partition
from gpupick.model.plan import Resort

_OTHER_PURPOSE = re.compile(
    r"debug|devel|interactive|viz|visu|prepost|transfer|xfer|datamover|low.?pri"
    r"|(?<![a-z])(gpu)?(test|dev|dbg|vis|dtn|low)(ing|gpu|q)?(?![a-z])"
)
_SCAVENGING = re.compile(r"preempt|scav|requeue|(?<!un)killable|backfill")


def resort_of(partition: Partition, timed: bool) -> Resort:
    """`timed` is whether the user gave a time limit."""
    by_name = resort_of_name(partition.name)
    if partition.restricted_to or partition.hidden:
        return Resort.RESTRICTED
    too_short = not timed and (partition.max_minutes or ASSUMED_MINUTES) < ASSUMED_MINUTES
    if by_name == Resort.OTHER_PURPOSE or too_short:
        return Resort.OTHER_PURPOSE
    return max(by_name, Resort.PREEMPTIBLE) if partition.preemptible else Resort.NONE


def resort_of_name(name: str) -> Resort:
    """Of a partition or a QOS."""
    if _OTHER_PURPOSE.search(name.lower()):
        return Resort.OTHER_PURPOSE
    return Resort.SCAVENGING if _SCAVENGING.search(name.lower()) else Resort.NONE
