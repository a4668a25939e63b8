"""Names that stand for a card without naming it: a cloud's machine types, and PCI device ids."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache

from gpupick.catalog.tables import BUILT_IN, check_patterns, load_table
from gpupick.model.records import RecordError

_START, _END = r"(?<![a-z0-9])", r"(?![a-z0-9])"
# How a machine type turns up in a name, and its usual spelling. A family as short as `g5` or `a2` needs its size.
_SPELLINGS = [
    (re.compile(_START + pattern), usual)
    for pattern, usual in (
        (r"(p6e?)[-_]?(g?b\d00)", r"\1-\2"),
        (r"([a-z]{1,2}\d[a-z]{0,2})[-_.]?(?:\d*x?large|metal)", r"\1."),
        (r"([pg]\d[a-z]{1,2})" + _END, r"\1."),
        (r"(a\dx?)[-_]?(high|mega|ultra|edge)", r"\1-\2gpu"),
        (r"(g\d)[-_]?standard", r"\1-standard"),
        (r"standard[-_](n[cdv]\d+[a-z]*)$", r"standard_\1"),
        (r"(n[cdv]\d+[a-z]*)[-_](v\d)", r"standard_\1_\2"),
        (r"(n[cdv]\d+[a-z]*)[-_]([a-z]+\d+x?)[-_](v\d)", r"standard_\1_\2_\3"),
    )
]


@dataclass(frozen=True)
class Machine:
    pattern: str  # for the start of the machine type, in lower case
    card: str  # in the words of a GRES type or a label: "A100 SXM 40GB"
    example: str
    part_of_a_card: bool = False

    def __post_init__(self) -> None:
        check_patterns((self.pattern,))


@dataclass(frozen=True)
class PciDevice:
    id: str
    models: tuple[str, ...]  # several, where they report the same id
    example: str

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[0-9a-f]{4}", self.id):
            raise RecordError('an `id` has four hexadecimal digits in lower case, like "740f"')


@cache
def machines() -> tuple[Machine, ...]:
    return load_table(BUILT_IN / "clouds" / "machines.yaml", Machine)


@cache
def pci_devices() -> tuple[PciDevice, ...]:
    return load_table(BUILT_IN / "vendors" / "pci-ids.yaml", PciDevice)


def machine_of(machine_type: str) -> Machine | None:
    if not machine_type:  # most nodes are in no cloud, and need not wait for the table
        return None
    return next((machine for machine in machines() if re.match(machine.pattern, machine_type.lower())), None)


def machine_named_in(name: str) -> Machine | None:
    """For a Slurm feature or partition, where sites drop or replace the separators of a machine type."""
    for spelling, usual in _SPELLINGS:
        if (found := spelling.search(name.lower())) and (machine := machine_of(found.expand(usual))):
            return machine
    return None


def is_machine_family(model: str) -> bool:
    """Whether a card's name is also how a family of machines with other cards begins, as `a2` and `p4` are."""
    name = model.lower()
    return bool(re.fullmatch(r"[a-z]\d", name)) and any(machine.example.startswith(name) for machine in machines())


def has_part_of_a_card(machine_type: str) -> bool:
    machine = machine_of(machine_type)
    return machine is not None and machine.part_of_a_card


def models_with_pci_id(text: str) -> tuple[str, ...]:
    """`text` ends in the device's id, after `0x` or the vendor's id if at all."""
    return next((device.models for device in pci_devices() if text.lower().endswith(device.id)), ())


def pci_ids_of(model: str) -> list[str]:
    return [device.id for device in pci_devices() if model in device.models]
