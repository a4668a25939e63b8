"""The shortest formula of ANDs and ORs over features that admits all good nodes and no bad one.

Slurm has no NOT, so a good node can be admitted only if no bad node has all of its features.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from gpupick.slurm.search.masks import EVERY_GROUP, bits, greedy_cover, intersection, size, union

Term = tuple[str, ...]  # features that must all hold
_MOST_PAIRED = 24  # of one node's features


@dataclass(frozen=True)
class Formula:
    always: Term = ()
    either: tuple[Term, ...] = ()
    one_for_all: bool = False  # every node of the job must meet the same alternative

    @property
    def features(self) -> tuple[str, ...]:
        return (*self.always, *(feature for term in self.either for feature in term))

    def __str__(self) -> str:
        if self.one_for_all:
            return f"[{'|'.join(self.features)}]"
        if len(self.either) <= 1:
            return "&".join(self.features)
        if all(len(term) == 1 for term in self.either):
            alternatives = "|".join(term[0] for term in self.either)
            return "&".join((*self.always, f"({alternatives})")) if self.always else alternatives
        # Parentheses do not nest, so the common part goes into each alternative.
        terms = [(*self.always, *term) for term in self.either]
        return "|".join(term[0] if len(term) == 1 else f"({'&'.join(term)})" for term in terms)


def shortest_formula(good: int, bad: int, masks: Mapping[str, int], costs: Mapping[str, float]) -> Formula:
    """`masks` holds the nodes that have each feature. Every good node must be separable from the bad ones."""
    if not bad:
        return Formula()
    search = _Search(_useful(good, bad, masks, costs), costs)
    common = [feature for feature, mask in search.masks.items() if not good & ~mask]
    either = search.cover(good, bad & intersection(search.masks[feature] for feature in common))
    admitted = union(map(search.admitted, either)) if either else EVERY_GROUP
    factored = Formula(search.conjunction(common, bad & admitted), either)
    plain = Formula((), search.cover(good, bad))
    return min(factored, plain, key=lambda formula: search.cost(formula.features))


def _useful(good: int, bad: int, masks: Mapping[str, int], costs: Mapping[str, float]) -> dict[str, int]:
    """The features that admit a good node and shut out a bad one. Of those with the same effect, the cheapest."""
    by_effect: dict[int, str] = {}
    for feature in sorted(masks, key=lambda feature: (costs[feature], len(feature), feature)):
        if masks[feature] & good and bad & ~masks[feature]:
            by_effect.setdefault(masks[feature] & (good | bad), feature)
    return {feature: mask for mask, feature in by_effect.items()}


class _Search:
    """Greedy: it takes what gains most for its cost until it is done, then drops what later choices made needless."""

    def __init__(self, masks: Mapping[str, int], costs: Mapping[str, float]) -> None:
        self.masks, self.costs = masks, costs

    def cost(self, features: Sequence[str]) -> float:
        return sum(self.costs[feature] for feature in features)

    def admitted(self, term: Sequence[str]) -> int:
        return intersection(self.masks[feature] for feature in term)

    def conjunction(self, features: Sequence[str], bad: int) -> Term:
        """A few of `features` that together shut out all of `bad`."""
        term, left = [], bad
        while left:
            term.append(max(features, key=lambda feature: size(left & ~self.masks[feature]) / self.costs[feature]))
            left &= self.masks[term[-1]]
        for feature in list(term):
            if not bad & self.admitted([other for other in term if other != feature]):
                term.remove(feature)
        return tuple(term)

    def cover(self, good: int, bad: int) -> tuple[Term, ...]:
        """A few terms that between them admit all of `good`, and none of which admits any of `bad`."""
        if not bad:
            return ()
        return tuple(sorted(greedy_cover(good, self._terms(good, bad), self.cost)))

    def _terms(self, good: int, bad: int) -> dict[Term, int]:
        """Those that admit nothing bad, each with the good nodes that it admits."""
        terms: dict[Term, int] = {}
        for features in dict.fromkeys(map(self._features_of, bits(good))):
            short_terms = [*combinations(features, 1), *combinations(features[:_MOST_PAIRED], 2)]
            for term in (*short_terms, self.conjunction(features, bad)):
                if term not in terms and not (admitted := self.admitted(term)) & bad:
                    terms[term] = admitted & good
        return terms

    def _features_of(self, bit: int) -> Term:
        return tuple(feature for feature, mask in self.masks.items() if mask & bit)
