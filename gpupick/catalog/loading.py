"""What every run needs of the catalog: the cards and their vendors' software, which share one entry of the cache."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

from gpupick.catalog.cache import cached
from gpupick.catalog.card_files import extended
from gpupick.catalog.tables import BUILT_IN, read_entries
from gpupick.model import Architecture, GpuModel, MigProfile, UsageError, records
from gpupick.model.catalog import Catalog

SOFTWARE = BUILT_IN / "vendors" / "software.yaml"
# Cards are cached as built, since validating them all takes too long for each run. So this code is a source too.
_HERE = Path(__file__)
_BUILDERS = (_HERE, _HERE.with_name("card_files.py"), _HERE.parents[1] / "model" / "cards.py")


@dataclass(frozen=True)
class Software:
    """What goes with one vendor's cards. The defaults serve a vendor that has nothing of its own."""

    vendor: str
    example: str  # one of its cards
    shows_the_gpu: tuple[str, ...] = ("hostname",)  # the command of a job that was given none
    visible_devices: str = "CUDA_VISIBLE_DEVICES"  # the variable in which Slurm lists a job's GPUs
    apptainer_flags: tuple[str, ...] = ()  # that bring the driver into a container
    image: str = "ubuntu:24.04"  # of a Pod that was given none


def load_catalog(extra: Sequence[str | Path] = ()) -> Catalog:
    """The built-in cards and those of the `extra` files, which replace any of the same model and variant."""
    built_in = _built_in()
    return extended(built_in, extra) if extra else built_in


def software_of(vendor: str | None) -> Software:
    for entry in _stored()["software"]:
        if entry["vendor"] == vendor:
            return records.load(Software, entry)
    return Software(vendor or "", example="")


@cache
def _built_in() -> Catalog:
    stored = _stored()
    cards = [_card(fields) for fields in stored["cards"]]
    architectures = [Architecture(**_with_tuples(fields)) for fields in stored["architectures"]]
    return Catalog(cards, architectures)


@cache
def _stored() -> Any:
    card_files = sorted(BUILT_IN.glob("*.yaml"))
    if not card_files:
        raise UsageError(f"the catalog is missing from `{BUILT_IN}`", "install gpupick again")
    return cached("catalog", [*card_files, SOFTWARE, *_BUILDERS], lambda: _read(card_files))


def _read(card_files: Sequence[Path]) -> dict[str, list[Any]]:
    catalog = extended(Catalog((), ()), card_files)
    return {
        "cards": [asdict(card) for card in catalog.cards],
        "architectures": [asdict(architecture) for architecture in catalog.architectures.values()],
        "software": read_entries(SOFTWARE, Software),
    }


def _card(fields: dict[str, Any]) -> GpuModel:
    profiles = [MigProfile(**profile) for profile in fields["mig_profiles"]]
    return GpuModel(**_with_tuples({**fields, "mig_profiles": profiles}))


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in fields.items()}
