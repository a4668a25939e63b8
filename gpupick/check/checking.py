"""Running every rule on one file."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from gpupick.advise import most_serious_first
from gpupick.catalog import Catalog
from gpupick.check import text as hygiene
from gpupick.check.admission import admit
from gpupick.check.asking import Asked, read_asked
from gpupick.check.body import Command, commands_in, gpu_use_in, layout_faults, needs_in
from gpupick.check.cards import card_faults, memory_fault
from gpupick.check.manifest import examine_manifest
from gpupick.check.names import need_in_names, unknown_names
from gpupick.check.placing import Room
from gpupick.check.report import REFUSED, STARTS, WAITS, Fault, Report, hint, warning
from gpupick.identify.thresholds import units_per_gb
from gpupick.model import Inventory, Need, NeedError, Pool, Request, UsageError
from gpupick.model.constraint import features_in
from gpupick.model.units import MB_PER_GB
from gpupick.need.comment import NEED_COMMENT, stated_need
from gpupick.slurm.directives import (
    GPU_OPTIONS,
    MEMORY_OPTIONS,
    PREFIX,
    SRUN,
    Option,
    Word,
    read_directives,
    read_options,
)

_COMMAND_LINE = re.compile(r"(?:.*[$>] )?(srun|salloc|sbatch)\s")


@dataclass(frozen=True)
class Checked:
    faults: Sequence[Fault]
    request: Request | None = None
    reached: Mapping[Pool, int] | None = None

    def report(self) -> Report:
        outcomes = {fault.outcome for fault in self.faults}
        findings = most_serious_first(sorted(dict.fromkeys(f.finding for f in self.faults), key=lambda f: f.line or 0))
        outcome = next((outcome for outcome in (REFUSED, WAITS) if outcome in outcomes), STARTS)
        return Report(tuple(findings), outcome, self.request, self.reached or {})


def kind_of(text: str) -> str:
    """`script`, `line` or `manifest`."""
    text = hygiene.cleaned(text)
    if "\0" in text or not text.strip():
        raise UsageError("this is an empty or binary file", "give a batch script, an srun line or a manifest")
    if text.startswith("#!") or PREFIX in text:
        return "script"
    if re.search(r"""^\s*"?kind"?:|"kind":""", text, re.MULTILINE):
        return "manifest"
    if any(_COMMAND_LINE.match(command.text) for command in commands_in(text)[:1]):
        return "line"
    raise UsageError(
        "this is no batch script, srun line or manifest", "a script starts with `#!` and has #SBATCH lines"
    )


def check(text: str, inventory: Inventory, catalog: Catalog, need: Need | None = None) -> Report:
    """`need` is by default the one in the file's own `# gpupick:` comment."""
    return examine(text, inventory, catalog, need).report()


def examine(text: str, inventory: Inventory, catalog: Catalog, need: Need | None) -> Checked:
    kind, clean = kind_of(text), hygiene.cleaned(text)
    faults = list(hygiene.damage(text, is_script=kind == "script"))
    try:
        need = need or stated_need(clean, catalog)
    except NeedError as problem:
        faults.append(
            Fault(warning("need-unread", f"the `{NEED_COMMENT.strip()}` comment: {problem.message}", problem.fix, None))
        )
    if kind == "manifest":
        manifest = examine_manifest(clean, inventory, need or Need())
        return Checked([*faults, *manifest.faults], manifest.request, manifest.reached)
    if kind == "script":
        faults += hygiene.ignored_directives(clean)
    asked, commands = _read(clean, kind)
    if kind == "script" and hygiene.revived(clean) != clean:  # judge what its author meant; the lines have moved
        asked = replace(asked, faults=[]) if asked.devices else _without_lines(_read(hygiene.revived(clean), kind)[0])
    return examine_asked(asked, commands, inventory, catalog, need or Need(), faults)


def examine_asked(
    asked: Asked,
    commands: list[Command],
    inventory: Inventory,
    catalog: Catalog,
    need: Need,
    faults: Sequence[Fault] = (),
) -> Checked:
    own = [*asked.faults, *unknown_names(asked, inventory, catalog)]
    rooms: list[Room] = []
    if all(fault.outcome != REFUSED for fault in own):
        admission = admit(asked, inventory)
        # An unknown type is why no node fits, and one report for each cause is enough.
        cause = next((fault.finding for fault in own if fault.finding.code == "unknown-gres"), None)
        own += (
            replace(f, finding=cause) if cause and f.finding.code == "no-such-node-shape" else f
            for f in admission.faults
        )
        rooms = admission.rooms
    request = asked.request(need, min((room.mem_mb for room in rooms if room.mem_mb), default=None))
    reached = _reached(asked, rooms, inventory)
    own += layout_faults(asked, commands)
    own += card_faults(list(reached), request, commands, asked.line(*GPU_OPTIONS))
    own += _memory(asked, request, reached, rooms, commands) if asked.devices else _no_gpu(asked, commands, rooms, need)
    return Checked([*faults, *own], request, reached)


def need_of(text: str, catalog: Catalog) -> Need:
    """All that a script shows of its need: its comment, or else the cards that it names; its commands; its shape."""
    clean = hygiene.revived(hygiene.cleaned(text))
    asked, commands = _read(clean, kind_of(text))
    return need_of_asked(asked, commands, catalog, stated_need(clean, catalog))


def need_of_asked(asked: Asked, commands: list[Command], catalog: Catalog, stated: Need | None) -> Need:
    need = stated or need_in_names(
        [*(gres.type for gres in asked.devices), *features_in(asked.text("constraint"))], catalog
    )
    if vram_gb := _vram_asked(asked):
        need = replace(need, min_vram_gb=need.min_vram_gb or vram_gb)
    for shown, _, _ in needs_in(commands):
        need = need.overlaid(shown)
    request, counts = asked.request(need, None), asked.counts
    gpus = asked.gpus_per_node or asked.total("gpus") or 1
    mem_mb = (
        counts.get("mem") or counts.get("mem-per-gpu", 0) * gpus or counts.get("mem-per-cpu", 0) * (request.cpus or 1)
    )
    return replace(
        need,
        gpus=gpus if gpus > 1 and not need.takes_part_of_a_gpu else None,
        nodes=request.nodes if request.nodes > 1 else None,
        cpus=request.cpus,
        host_mem_gb=round(mem_mb / MB_PER_GB, 4) or None,
        hours=asked.minutes / 60 if asked.minutes else None,
    )


def _read(text: str, kind: str) -> tuple[Asked, list[Command]]:
    commands = commands_in(text)
    if kind == "script":
        options = read_directives(text)
        separator = next((option.line for option in options if option.written.lower() == "hetjob"), None)
        return read_asked([option for option in options if option.line < (separator or 10**9)], os.environ), commands
    line = commands[0].text[_COMMAND_LINE.match(commands[0].text).start(1) :]  # type: ignore[union-attr]
    try:
        words = [Word(word, commands[0].line, 0, 0) for word in shlex.split(line)[1:]]
    except ValueError as problem:
        raise UsageError(f"cannot read the command line: {str(problem).lower()}", "check its quotes") from problem
    options = list(
        takewhile(lambda option: option.written.startswith("-") and option.written != "--", read_options(words, SRUN))
    )
    return read_asked(options, os.environ if line.startswith("sbatch") else {}), [Command(commands[0].line, line)]


def _without_lines(asked: Asked) -> Asked:
    options: dict[str, Option] = {name: replace(option, line=0) for name, option in asked.options.items()}
    return replace(
        asked, options=options, faults=[replace(f, finding=replace(f.finding, line=None)) for f in asked.faults]
    )


def _reached(asked: Asked, rooms: list[Room], inventory: Inventory) -> dict[Pool, int]:
    names = {room.node.name for room in rooms}
    pools = (
        p for p in inventory.pools if any(g.name == p.gres_name and g.type in ("", p.resource) for g in asked.devices)
    )
    return {pool: pool.count * count for pool in pools if (count := len(names.intersection(pool.nodes)))}


def _vram_asked(asked: Asked) -> float | None:
    return next((gres.count / unit for gres in asked.other_gres if (unit := units_per_gb(gres))), None)


def _memory(
    asked: Asked, request: Request, reached: Mapping[Pool, int], rooms: list[Room], commands: list[Command]
) -> Iterator[Fault]:
    if reached and request.mem_mb and request.gres[0].name == "gpu":
        each = request.need.min_vram_gb or _vram_asked(asked) or min(pool.vram_gb or 0 for pool in reached)
        percents = (command.number("CUDA_MPS_ACTIVE_THREAD_PERCENTAGE") for command in commands)
        each *= request.need.fraction or next(filter(None, percents), 100) / 100
        # More than the job's share of a node cannot be called for.
        shares = (
            (room.node.memory_mb or 0) / sum(g.count for g in room.node.gres if g.name == "gpu") for room in rooms
        )
        vram_gb = round(
            min(each, *(share / MB_PER_GB for share in shares if share))
            if any(r.node.memory_mb for r in rooms)
            else each
        )
        stated = not asked.counts.keys().isdisjoint(MEMORY_OPTIONS)
        yield from memory_fault(
            vram_gb * request.gres[0].count, request.mem_mb, stated, asked.line(*MEMORY_OPTIONS, *GPU_OPTIONS)
        )


def _no_gpu(asked: Asked, commands: list[Command], rooms: list[Room], need: Need) -> Iterator[Fault]:
    if any(fault.finding.code == "invalid-value" for fault in asked.faults):
        return
    use = gpu_use_in(commands)
    on_gpu_nodes = bool(rooms) and all(any(gres.name == "gpu" for gres in room.node.gres) for room in rooms)
    if use or on_gpu_nodes or need != Need() or _vram_asked(asked):
        why = f"line {use.line} uses one" if use else "it runs on GPU nodes" if on_gpu_nodes else "it needs one"
        level = hint if "exclusive" in asked.options else warning
        finding = level(
            "no-gpu-requested",
            f"the job asks for no GPU, though {why}",
            "add `--gres=gpu:1`",
            asked.line("gres", "partition"),
        )
        mended = {"gres": ",".join(filter(None, ("gpu:1", asked.text("gres").replace("gpu:0", ""))))}
        yield Fault(finding, settings=mended if level is warning else {})
