"""Spreading a job's tasks and GPUs over the nodes that can take a part of it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from gpupick.model.constraint import counts, satisfies
from gpupick.slurm.ask import SlurmAsk
from gpupick.slurm.judge.layout import Layout, device_count
from gpupick.slurm.judge.node import Grant, Host
from gpupick.slurm.judge.venue import Lot


@dataclass(eq=False)
class Offer:
    """Alike nodes that can each take a part of the job."""

    lot: Lot
    host: Host
    most_tasks: int
    most_gpus: int
    required: bool  # by `--nodelist`


Allocation = list[tuple[Offer, Grant]]  # an entry for each node


class Spreader:
    """`offers` are in the order in which Slurm fills nodes."""

    def __init__(self, ask: SlurmAsk, layout: Layout, offers: Sequence[Offer]) -> None:
        self.layout, self.offers = layout, offers
        self.gpus = device_count(ask.gres_per_job)
        self.counted = counts(ask.constraint)
        self.required = [offer for offer in offers if offer.required]
        self.largest_first = sorted(offers, key=lambda offer: (offer.most_gpus, offer.most_tasks), reverse=True)
        self.most_nodes = min(layout.nodes.most, layout.tasks or layout.nodes.most)

    def with_a_node_of(self, offer: Offer) -> Allocation | None:
        """An allocation that has one of these nodes, if there is any."""
        for others in (self.offers, self.largest_first):
            nodes = self._enough(self._in_turn(offer, others))
            if nodes and offer in nodes:
                return self._shared_out(nodes)
        return None

    def _in_turn(self, first: Offer, others: Iterable[Offer]) -> Iterator[Offer]:
        """An item for each node: the required ones, those that a count in the constraint calls for, then the rest."""
        taken: Counter[Offer] = Counter()

        def nodes_of(offers: Iterable[Offer]) -> Iterator[Offer]:
            for offer in offers:
                while taken[offer] < len(offer.lot.names):
                    taken[offer] += 1
                    yield offer

        yield from nodes_of(self.required)
        for constraint, count in self.counted:
            meeting = (one for one in chain([first], self.offers) if satisfies(constraint, one.lot.node.features))
            yield from islice(nodes_of(meeting), count)
        yield from nodes_of(chain([first], others))

    def _enough(self, in_turn: Iterator[Offer]) -> list[Offer] | None:
        """The nodes from the front that hold the job: as many as it prefers, or as near to that as can be."""
        nodes: list[Offer] = []
        enough = tasks = gpus = 0
        for offer in islice(in_turn, self.most_nodes):
            nodes.append(offer)
            tasks, gpus = tasks + offer.most_tasks, gpus + offer.most_gpus
            if tasks >= (self.layout.tasks or 0) and gpus >= self.gpus and self._is_whole(nodes):
                enough = len(nodes)
                if enough >= self.layout.preferred_nodes:
                    break
        return nodes[:enough] or None

    def _is_whole(self, nodes: Sequence[Offer]) -> bool:
        wanted = self.layout.nodes
        if len(nodes) < wanted.least or (wanted.only and len(nodes) not in wanted.only):
            return False
        return all(
            sum(satisfies(constraint, offer.lot.node.features) for offer in nodes) >= count
            for constraint, count in self.counted
        )

    def _shared_out(self, nodes: Sequence[Offer]) -> Allocation | None:
        """Each node takes its least, and what is left fills them from the first."""
        spare_tasks = max(0, (self.layout.tasks or 0) - sum(offer.host.least_tasks for offer in nodes))
        spare_gpus = max(0, self.gpus - sum(offer.host.least_gpus for offer in nodes))
        allocation: Allocation = []
        for offer in nodes:
            host = offer.host
            more_tasks = min(spare_tasks, offer.most_tasks - host.least_tasks)
            more_gpus = min(spare_gpus, offer.most_gpus - host.least_gpus)
            spare_tasks, spare_gpus = spare_tasks - more_tasks, spare_gpus - more_gpus
            grant = host.grant(host.least_tasks + more_tasks, host.least_gpus + more_gpus)
            if not isinstance(grant, Grant):
                return None
            allocation.append((offer, grant))
        return allocation
