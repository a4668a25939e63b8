"""Everything that can be picked instead of typed. A choice is words of the need language, so both mean the same."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from gpupick.catalog import search, squash
from gpupick.editing.draft import Draft
from gpupick.model import Inventory, Need, Pool, UsageError
from gpupick.model.conditions import SWITCHES
from gpupick.model.launchers import LAUNCHERS
from gpupick.model.shell import join
from gpupick.model.units import MB_PER_GB, duration, number
from gpupick.need import describe, read_need

UNSET = ""
Offer = Callable[[Inventory], Iterable[str]]


def _nothing(inventory: Inventory) -> list[str]:
    return []


@dataclass(frozen=True)
class Field:
    label: str
    keys: tuple[str, ...]  # the attributes of Need that it sets, or the one of Job
    offer: Offer = _nothing
    unit: str = ""  # completes a choice or a typed number to words of the need language
    unset: str = "any"
    switch: str = ""  # the word that turns it on, if it is only on or off
    of_job: bool = False
    scheduler: str | None = None  # the only one on which it means anything

    def value(self, draft: Draft) -> str:
        if self.of_job:
            stated = getattr(draft.job, self.keys[0]) or ""
            return (
                stated if isinstance(stated, str) else join(stated) if self.keys == ("command",) else ",".join(stated)
            )
        own = Need(**{key: getattr(draft.need, key) for key in self.keys})
        if own == Need():
            return UNSET
        words = describe(own)
        return words.removesuffix(self.unit).removesuffix(self.unit.rstrip("s")) if self.unit[:1] == " " else words

    def choices(self, inventory: Inventory | None) -> list[str]:
        offered = [self.switch] if self.switch else self.offer(inventory) if inventory else []
        return list(dict.fromkeys((UNSET, *offered)))

    def matching(self, query: str, draft: Draft, inventory: Inventory | None) -> list[str]:
        """The choices that `query` could mean, then the query itself."""
        choices = self.choices(inventory)
        if not query.strip():
            return choices
        if "models" in self.keys:
            found = dict.fromkeys(card.model for card in search(draft.catalog, query))
            return sorted(found, key=lambda model: model not in choices) or [query]
        like = [choice for choice in choices if choice and squash(choice).startswith(squash(query))]
        return list(dict.fromkeys((query, *like) if self.unit or self.offer is _nothing else (*like, query)))

    def apply(self, draft: Draft, choice: str) -> Draft:
        if self.of_job:
            return replace(draft, job=replace(draft.job, **{self.keys[0]: self._job_value(choice)}))  # type: ignore[arg-type]
        bare = choice.replace(".", "").isdecimal() or (self.unit == " ram" and choice.lower().endswith(("g", "b")))
        own = read_need(choice + self.unit if bare else choice, draft.catalog).need
        changes = {key: getattr(own, key) for key in self.keys}
        if Need(**changes) != own:
            raise UsageError(f"`{choice}` is no value for {self.label}", "choose from the list, or type it in the need")
        return draft.with_need(replace(draft.need, **changes))

    def stepped(self, draft: Draft, inventory: Inventory | None, step: int) -> Draft:
        """With the next choice, passing over those that contradict the rest of the need."""
        choices, value = self.choices(inventory), self.value(draft)
        position = choices.index(value) if value in choices else 0 if not self.switch else 1
        errors = []
        for distance in range(1, len(choices)):
            try:
                return self.apply(draft, choices[(position + step * distance) % len(choices)])
            except UsageError as error:
                errors.append(error)
        if errors:
            raise errors[0]
        return draft

    def _job_value(self, choice: str) -> str | tuple[str, ...] | None:
        if self.keys == ("partitions",):
            return tuple(choice.replace(",", " ").split())
        if self.keys != ("command",):
            return choice or None
        try:
            return tuple(shlex.split(choice))
        except ValueError as error:
            raise UsageError(f"cannot read the command: {str(error).lower()}", "check its quotes") from error


def _whole(inventory: Inventory) -> list[Pool]:
    return [pool for pool in inventory.pools if pool.kind == "whole"]


def _vram_steps(inventory: Inventory) -> list[str]:
    sizes = {pool.vram_gb for pool in inventory.pools if pool.vram_gb and pool.kind != "shared"}
    return [f"{number(size)}gb+" for size in sorted(sizes)]


def _architectures(inventory: Inventory) -> list[str]:
    cards = [pool.cards[0] for pool in inventory.pools if pool.architecture]
    cards.sort(key=lambda card: card.compute_capability or 99)
    floors = {card.architecture: card.compute_capability for card in reversed(cards) if card.compute_capability}
    return [*(card.architecture or "" for card in cards), *(f"cc {floor}+" for floor in sorted(floors.values()))]


def _doubling(most: int, first: int = 1) -> list[int]:
    return sorted({first * 2**power for power in range(20) if first * 2**power <= most} | {most} - {0})


def _gpu_counts(inventory: Inventory) -> Iterable[str]:
    return map(str, range(2, min(16, max((pool.count for pool in _whole(inventory)), default=1)) + 1))


def _node_counts(inventory: Inventory) -> Iterable[str]:
    return map(str, _doubling(max((len(pool.nodes) for pool in _whole(inventory)), default=0), first=2))


def _times(inventory: Inventory) -> Iterable[str]:
    limits = [partition.max_minutes or 7 * 1440 for partition in inventory.partitions.values()] or [7 * 1440]
    usual = (15, 30, 60, 120, 240, 480, 720, 1440, 2880, 4320)
    return (duration(minutes) for minutes in sorted({*usual, *limits}) if minutes <= min(max(limits), 365 * 1440))


def _memories(inventory: Inventory) -> list[str]:
    most_mb = max((group.node.memory_mb or 0 for pool in inventory.pools for group in pool.groups), default=0)
    return [f"{size}gb" for size in _doubling(most_mb // MB_PER_GB, first=8)]


def _cpu_counts(inventory: Inventory) -> Iterable[str]:
    return map(
        str, _doubling(max((group.node.cpus or 0 for pool in inventory.pools for group in pool.groups), default=0))
    )


_FP64, *_OTHER_SWITCHES = (Field(each.label, each.fields, switch=each.words[0]) for each in SWITCHES)

FIELDS = (
    _FP64,
    Field("VRAM", ("min_vram_gb", "vram_strict"), _vram_steps, unit="gb"),
    Field("GPUs", ("gpus",), _gpu_counts, unit=" gpus", unset="1"),
    Field("Time", ("hours",), _times, unit="h", unset="auto"),
    Field("Arch", ("architectures", "min_compute_capability"), _architectures),
    Field("Model", ("models",), lambda inventory: (pool.model for pool in inventory.pools if pool.model)),
    Field(
        "Vendor", ("vendor",), lambda inventory: (pool.vendor for pool in inventory.pools if pool.vendor), unset="auto"
    ),
    Field(
        "Share",
        ("mig", "mig_profile", "shared", "fraction"),
        lambda inventory: ("mig", "shared", "25% of a gpu", "50% of a gpu"),
        unit="%",
        unset="whole",
    ),
    *_OTHER_SWITCHES,
    Field("Nodes", ("nodes",), _node_counts, unit=" nodes", unset="1"),
    Field("RAM", ("host_mem_gb",), _memories, unit=" ram", unset="auto"),
    Field("CPUs", ("cpus",), _cpu_counts, unit=" cpus", unset="auto"),
    Field(
        "Partition",
        ("partitions",),
        lambda inventory: inventory.partitions,
        unset="auto",
        of_job=True,
        scheduler="slurm",
    ),
    Field(
        "Account",
        ("account",),
        lambda inventory: (r.account or "" for r in inventory.cluster.routes),
        unset="auto",
        of_job=True,
        scheduler="slurm",
    ),
    Field(
        "QOS",
        ("qos",),
        lambda inventory: (r.qos or "" for r in inventory.cluster.routes),
        unset="auto",
        of_job=True,
        scheduler="slurm",
    ),
    Field("Launcher", ("launcher",), lambda inventory: LAUNCHERS, unset="auto", of_job=True),
    Field("Array", ("array",), unset="-", of_job=True, scheduler="slurm"),
    Field("Container", ("container",), unset="-", of_job=True, scheduler="slurm"),
    Field("Image", ("image",), unset="auto", of_job=True, scheduler="kubernetes"),
    Field("Queue", ("queue",), unset="-", of_job=True, scheduler="kubernetes"),
    Field("Name", ("name",), unset="-", of_job=True),
    Field("Command", ("command",), unset="-", of_job=True),
)
