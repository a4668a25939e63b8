"""What is known so far of one GPU entry of one node, and which of the node's clues are about it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from gpupick.catalog import Catalog
from gpupick.identify.candidates import Candidates, named_models
from gpupick.identify.clues import Clue
from gpupick.model import Gres, Node
from gpupick.model.pool import PoolKind

Place = Literal["GRES type", "feature", "partition", "Grace host"]  # where a clue was read, as the evidence says it


@dataclass(frozen=True)
class Surroundings:
    """The clues that a node gives about all of its GPUs at once."""

    node: Node
    types: dict[str, Clue]  # of each `gpu` entry
    features: Sequence[Clue]
    partitions: Sequence[Clue]


class Inquiry:
    def __init__(self, gres: Gres, around: Surroundings, catalog: Catalog) -> None:
        self.gres, self.around, self.catalog = gres, around, catalog
        self.type = around.types[gres.type]
        self.type_source = f"GRES type {gres.type}"
        self.other_types = [clue for name, clue in around.types.items() if name != gres.type]
        self.found = Candidates(catalog)
        self.kind: PoolKind = "whole"
        self.profile = self.type.profile
        self.stated_gb: float | None = None  # a size that no remaining card has, or that of an unknown card
        self.vendor: str | None = None
        # What describes a node describes this GPU only if the node has one kind of card.
        hides_a_mix = not gres.type and _kinds_of_card(around.features) > 1
        self.alone = not self.other_types and not hides_a_mix

    def about_it(self, clues: Sequence[Clue]) -> list[Clue]:
        """The clues that can be taken to describe this GPU rather than another of the node's."""
        models = self.found.models
        # With `a100_40` and `a100_80` in one node, a feature that names the A100 may mean either.
        has_a_twin = any(models & set(named_models([other])) for other in self.other_cards)

        def applies(clue: Clue) -> bool:
            if not clue.models:
                return self.alone
            return not has_a_twin and models <= {model for name in clue.models for model in name}

        return [clue for clue in clues if applies(clue)]

    @property
    def other_cards(self) -> list[Clue]:
        """The node's other types but for slices, which are mostly cut from cards like this one."""
        return [other for other in self.other_types if not other.mig]


def source_of(place: Place, clues: Sequence[Clue]) -> str:
    return f"{place} {', '.join(clue.text for clue in clues)}"


def _kinds_of_card(clues: Sequence[Clue]) -> int:
    """How many different cards these clues name: `v100` and `v100s` are one."""
    exact = frozenset(named_models(clues))
    kinds = {exact.intersection(name) for clue in clues for name in clue.models}
    return len([kind for kind in kinds if kind])
