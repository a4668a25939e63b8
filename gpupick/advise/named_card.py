"""The card that a user names, or that nvidia-smi shows. A name is never corrected."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from gpupick.catalog import Catalog, squash
from gpupick.identify import identify
from gpupick.identify.candidates import named_models, sizes_agree
from gpupick.identify.clues import read_clue
from gpupick.model import Cluster, GpuModel, Gres, Node, Pool, UsageError
from gpupick.model.spelling import closest
from gpupick.model.units import MB_PER_GB, listing, number
from gpupick.site.smi import QUERY, ShownGpu, shown_gpus

_COUNTED = re.compile(r"([1-9]\d{0,2}) ?[x×] (.+)")
_CUT = "..."
_MOST_SHOWN = 80  # characters
_QUERY_LINE = " ".join(QUERY)


class NamedCard(NamedTuple):
    text: str  # as a profile has it
    read_as: Pool
    per_node: int | None = None
    measured: bool = False  # by nvidia-smi, which outranks any name of the site's


def named_card(text: str, catalog: Catalog) -> NamedCard:
    if shown := shown_gpus(text):
        return _measured(shown, catalog)
    if "\n" in text.strip() or len(text) > _MOST_SHOWN:
        first = text.strip().partition("\n")[0][:_MOST_SHOWN]
        raise UsageError(f"the text that begins `{first}` shows no GPU", f"give the output of `{_QUERY_LINE}`")
    name = " ".join(text.split())
    counted = _COUNTED.fullmatch(name)
    name, count = (counted[2], int(counted[1])) if counted else (name, None)
    name = _unambiguous(name, catalog)
    pool = _read(name, catalog)
    _require_every_word(name, pool, catalog)
    if size_gb := read_clue(name, catalog, True).size_gb:
        _require_size(pool, size_gb, catalog)
    return NamedCard(name, pool, count)


def _unambiguous(name: str, catalog: Catalog) -> str:
    """A card's full name, in one word if its words would be read as another card: `RTX 4090 D`."""
    for card in catalog.cards:
        is_its_name = name in (card.model, card.name, card.driver_name)
        if is_its_name and card.model not in named_models([read_clue(name, catalog, True)]):
            return squash(card.model)
    return name


def _read(name: str, catalog: Catalog) -> Pool:
    """As it will be read from the profile."""
    if not read_clue(name, catalog, True).models:
        raise _no_card(name, catalog)
    node = Node("any", (Gres("gpu"),), stated_cards=(name,))
    pool = identify(Cluster((node,)), catalog).pools[0]
    if not pool.cards:
        raise _no_card(name, catalog)
    if not pool.model:
        raise UsageError(f"`{name}` could be {listing(pool.models)}", "name one of them")
    return pool


def _no_card(name: str, catalog: Catalog) -> UsageError:
    words = [word for word in name.split() if re.search(r"\d", word)]
    near = [model for part in (name, *words) for model in closest(part, catalog.models, most=3)]
    fix = "see `gpupick catalog`; a new card goes in a file listed under `catalog:` in the profile"
    return UsageError(f"no card is named `{name}`" + (f" (the nearest: {listing(near)})" if near else ""), fix)


def _require_every_word(name: str, pool: Pool, catalog: Catalog) -> None:
    """`RTX 3090 Tii` is not an RTX 3090."""
    own = [squash(text) for card in pool.cards for text in (card.name, card.driver_name or "", *card.aliases)]
    for word in name.split():
        is_its_own = any(squash(word) in text for text in own) or word.lower() in ("gb", "gib", "mig")
        if not is_its_own and read_clue(word, catalog, True).topic is None:
            raise _no_card(name, catalog)


def _require_size(pool: Pool, size_gb: float, catalog: Catalog) -> None:
    if pool.kind == "whole" and not _of_size(pool.cards, size_gb):
        sizes = sorted({card.vram_gb for card in catalog.cards_of(pool.models)})
        raise UsageError(
            f"no {pool.model} like that has {number(round(size_gb))} GB",
            f"the catalog has it with {' or '.join(map(number, sizes))} GB: see `gpupick catalog {pool.model}`",
        )


def _of_size(cards: Sequence[GpuModel], size_gb: float) -> list[GpuModel]:
    def agrees(card: GpuModel) -> bool:
        return sizes_agree(size_gb, card.vram_gb) or sizes_agree(size_gb, (card.reported_mib or 0) / MB_PER_GB)

    return [card for card in cards if agrees(card)]


def _measured(shown: Sequence[ShownGpu], catalog: Catalog) -> NamedCard:
    names = list(dict.fromkeys(gpu.name for gpu in shown))
    if len(names) > 1:
        message = f"nvidia-smi shows several cards: {listing(names)}"
        raise UsageError(message, "name each by itself: gpupick site set --gres TYPE CARD")
    name = _unambiguous(_whole_words(names[0], catalog), catalog)
    pool = _read(name, catalog)
    if memory := [gpu.memory_mib for gpu in shown if gpu.memory_mib]:
        size_gb = min(memory) / MB_PER_GB
        fitting = _of_size(catalog.cards_of(pool.models), size_gb)
        if pool.kind == "whole" and fitting and not set(pool.cards) <= set(fitting):
            name = _with_size(name, min(fitting, key=lambda card: abs(card.vram_gb - size_gb)), catalog)
            pool = _read(name, catalog)
        _require_size(pool, size_gb, catalog)
    if all(gpu.sliced for gpu in shown):  # so a job gets less than the card
        name = f"{name} MIG"
    return NamedCard(name, _read(name, catalog), len(shown), measured=True)


def _whole_words(name: str, catalog: Catalog) -> str:
    """Of a name that the table has cut."""
    if not name.endswith(_CUT):
        return name
    whole = re.sub(r"[ -]?\w*$", "", name.removesuffix(_CUT))
    if not read_clue(whole, catalog, True).models:
        raise UsageError(f"nvidia-smi's table cuts the name short at `{name}`", f"give the output of `{_QUERY_LINE}`")
    return whole


def _with_size(name: str, card: GpuModel, catalog: Catalog) -> str:
    """The catalog's own name serves where the driver's has another size in it, as a superchip's has its host's."""
    sized = f"{name} {number(card.vram_gb)}GB"
    return sized if _read(sized, catalog).vram_gb == card.vram_gb else card.name
