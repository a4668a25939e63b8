"""What changes by the minute: what is free on each node, and who waits."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple


class NodeLoad(NamedTuple):
    """None is unknown."""

    gres_free: tuple[int, ...] | None = None  # one figure for each of the node's `gres` or `accelerators`
    cpus_free: int | None = None
    memory_free_mb: int | None = None


@dataclass(frozen=True)
class Waiting:
    """Queued GPU jobs that ask for the same."""

    jobs: int
    partitions: tuple[str, ...] = ()
    resource: str = ""
    constraint: str = ""


class Load(NamedTuple):
    nodes: Mapping[str, NodeLoad]  # by name
    waiting: tuple[Waiting, ...] | None = None  # None where jobs are hidden
    next_job_id: int | None = None

    def of(self, node_name: str) -> NodeLoad:
        return self.nodes.get(node_name, NodeLoad())
