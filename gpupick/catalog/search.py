"""Forgiving search, for people. Identifying a cluster's cards never uses it."""

from __future__ import annotations

from gpupick.model import GpuModel
from gpupick.model.catalog import Catalog, squash
from gpupick.model.units import number

_CLOSE_ENOUGH = 75


def search(catalog: Catalog, query: str) -> list[GpuModel]:
    """The cards that every word of `query` describes, or else the nearest ones; best first."""
    words = [word for word in map(squash, query.split()) if word]
    if not words:
        return list(catalog.cards)
    scores = {card: _score(words, _terms(card)) for card in catalog.cards}
    cutoff = 100 if max(scores.values()) >= 100 else _CLOSE_ENOUGH
    return sorted((card for card in scores if scores[card] >= cutoff), key=lambda card: -scores[card])


def _terms(card: GpuModel) -> set[str]:
    names = (card.model, *card.aliases, card.driver_name or "")
    words = (*card.name.split(), *(card.driver_name or "").split(), card.vendor, card.architecture or "")
    return set(map(squash, (*names, *words, f"{number(card.vram_gb)}gb")))


def _score(words: list[str], terms: set[str]) -> float:
    from rapidfuzz import fuzz

    def word_score(word: str) -> float:
        if word in terms:
            return 101
        return 100 if any(term.startswith(word) for term in terms) else max(fuzz.ratio(word, term) for term in terms)

    return max(word_score("".join(words)), min(map(word_score, words)))
