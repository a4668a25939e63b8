"""What the real scheduler answers to a dry run."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from gpupick.model.request import Finding


class Taken(Enum):
    YES = auto()
    NOT_NOW = auto()  # the request is in order, but the user's other jobs or a node's state stand in its way
    NO_NODES = auto()  # it got past any filter, and no node would hold it
    NO = auto()


class Reply(NamedTuple):
    taken: Taken
    said: str  # all of it
    remarks: tuple[str, ...] = ()  # the lines that are the site's own
    partition: str = ""  # in which it would run

    @property
    def finding(self) -> Finding:
        if self.taken is Taken.YES:
            return Finding("accepted", "hint", f"the scheduler would take it\n{self.said}", "")
        if self.taken is Taken.NOT_NOW:
            return Finding("refused", "warning", f"the scheduler would not take it just now\n{self.said}", "try later")
        return Finding("refused", "error", self.said, "the first lines name the cause; a site's own rule may apply")
