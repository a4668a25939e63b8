"""Reading and validating catalog files."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from gpupick.catalog.cache import entry_for, keep, recall
from gpupick.catalog.index import Catalog, squash
from gpupick.files import read_text
from gpupick.model import Architecture, GpuModel, UsageError, records
from gpupick.model.cards import MigProfile
from gpupick.model.documents import load_yaml
from gpupick.model.records import RecordError
from gpupick.model.spelling import did_you_mean

VERSION = 1
MOST_MB = 1
_HERE = Path(__file__).parent
# A wheel carries the files; an editable install reads them from the checkout.
_BUILT_IN = _HERE / "data" if (_HERE / "data").is_dir() else _HERE.parents[1] / "catalog"
_SECTIONS = {"version": int, "vendor": str, "architectures": list, "cards": list, "mig_profiles": dict}
_CHOICES = {
    "confidence": ("two-sources", "one-source", "derived", "recalled"),
    "nvlink": ("none", "bridge", "sxm"),
    "mps": ("none", "basic", "full"),
    "host_arch": (None, "x86_64", "aarch64", "ppc64le"),
}


def load_catalog(extra: Sequence[str | Path] = ()) -> Catalog:
    """The built-in cards and those of the `extra` files, which replace any of the same model and variant."""
    built_in = _built_in()
    return _extended(built_in, extra) if extra else built_in


@cache
def _built_in() -> Catalog:
    paths = sorted(_BUILT_IN.glob("*.yaml"))
    if not paths:
        raise UsageError(f"the catalog is missing from `{_BUILT_IN}`", "install gpupick again")
    entry = entry_for(paths)
    if not (catalog := recall(entry)):
        keep(entry, catalog := _extended(Catalog((), ()), paths))
    return catalog


def _extended(base: Catalog, paths: Sequence[str | Path]) -> Catalog:
    cards = {card.name: card for card in base.cards}
    architectures = dict(base.architectures)
    for path in paths:
        try:
            document = _document(read_text(path, MOST_MB))
            for entry in document.get("architectures", []):
                architecture = records.load(Architecture, {**_mapping(entry), "vendor": document["vendor"]})
                architectures[architecture.name] = architecture
            cards.update(_cards(document, architectures))
        except RecordError as error:
            raise UsageError(f"broken catalog `{path}`: {error}", "correct it; see docs/catalog.md") from error
    return Catalog(cards.values(), architectures.values())


def _document(text: str) -> dict[str, Any]:
    document = _mapping(next(iter(load_yaml(text)), None))
    for key, value in document.items():
        if key not in _SECTIONS:
            raise RecordError(f"unknown key `{key}`{did_you_mean(str(key), _SECTIONS)}")
        if not isinstance(value, _SECTIONS[key]):
            raise RecordError(f"`{key}` cannot be `{records.brief(value)}`")
    if document.get("version") != VERSION:
        raise RecordError(f"this gpupick reads files that say `version: {VERSION}`")
    for key in ("vendor", "cards"):
        if not document.get(key):
            raise RecordError(f"`{key}` is missing")
    return {**document, "vendor": document["vendor"].lower()}


def _mapping(entry: object) -> dict[str, Any]:
    if not isinstance(entry, dict):
        raise RecordError(f"expected keys and values, found `{records.brief(entry)}`")
    return entry


def _cards(document: dict[str, Any], architectures: dict[str, Architecture]) -> dict[str, GpuModel]:
    cards: dict[str, GpuModel] = {}
    for position, entry in enumerate(document["cards"], 1):
        try:
            for card in _variants(dict(_mapping(entry)), document):
                _check(card, architectures)
                if cards.setdefault(card.name, card) is not card:
                    raise RecordError(f"variant `{card.variant}` is listed twice")
        except RecordError as error:
            name = entry.get("model", position) if isinstance(entry, dict) else position
            raise RecordError(f"card `{records.brief(name)}`: {error}") from None
    return cards


def _variants(family: dict[str, Any], document: dict[str, Any]) -> Iterator[GpuModel]:
    variants = family.pop("variants", [{}])
    if not (isinstance(variants, list) and variants):
        raise RecordError("`variants` must be a list of at least one")
    tables = document.get("mig_profiles", {})
    for variant in variants:
        fields = {**family, **_mapping(variant), "vendor": document["vendor"]}
        fields.setdefault("variant", f"{fields.get('vram_gb')}GB")
        if "mig" in fields:
            table = records.brief(fields.pop("mig"))
            if table not in tables:
                raise RecordError(f"`mig_profiles` has no table `{table}`")
            fields["mig_profiles"] = tables[table]
        yield records.load(GpuModel, fields, (MigProfile,))


def _check(card: GpuModel, architectures: dict[str, Architecture]) -> None:
    for key, choices in _CHOICES.items():
        if getattr(card, key) not in choices:
            raise RecordError(f"`{key}` must be one of: {', '.join(filter(None, choices))}")
    if card.architecture and card.architecture not in architectures:
        suggestion = did_you_mean(card.architecture, architectures)
        raise RecordError(f"`{card.architecture}` is not listed under `architectures`{suggestion}")
    if not card.vram_gb:
        raise RecordError("`vram_gb` must be above 0")
    if not all(map(squash, (card.model, *card.aliases))):
        raise RecordError("a model or alias needs a letter or a digit")
    if not all(re.fullmatch(r"\d+(\.\d+)?", version) for version in (card.min_cuda, card.max_cuda) if version):
        raise RecordError('a CUDA version reads like "11.8"')
