"""Names that stand for a card without naming it: a cloud's machine types, and PCI device ids."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache

from gpupick.catalog.tables import BUILT_IN, check_patterns, load_table
from gpupick.model.records import RecordError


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


def has_part_of_a_card(machine_type: str) -> bool:
    machine = machine_of(machine_type)
    return machine is not None and machine.part_of_a_card


def models_with_pci_id(text: str) -> tuple[str, ...]:
    """`text` ends in the device's id, after `0x` or the vendor's id if at all."""
    return next((device.models for device in pci_devices() if text.lower().endswith(device.id)), ())


def pci_ids_of(model: str) -> list[str]:
    return [device.id for device in pci_devices() if model in device.models]
