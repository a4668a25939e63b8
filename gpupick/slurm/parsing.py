"""From a script or a command line to what it asks for. A fault is an obstacle in the result, never an exception."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from gpupick.model.verdict import REFUSED, STARTS, Obstacle
from gpupick.slurm.ask import SlurmAsk
from gpupick.slurm.conflicts import conflicts
from gpupick.slurm.counting import with_counts
from gpupick.slurm.directives import read_components
from gpupick.slurm.misreadings import bad_value, flaw_of
from gpupick.slurm.mistakes import Mistake, refusal
from gpupick.slurm.options import Entry, Program, entries_for, grammar_for
from gpupick.slurm.precedence import options_that_count, replacements, variable_options
from gpupick.slurm.releases import Release
from gpupick.slurm.words import Option, Word, read_options

_PROGRAMS: tuple[Program, ...] = ("sbatch", "srun", "salloc")


def parse_script(text: str, release: Release, environment: Mapping[str, str]) -> SlurmAsk:
    """Of a heterogeneous job, the first part, with whatever gets a later part refused."""
    first, *others = (read_ask(options, release, environment) for options in read_components(text, release))
    refusals = (
        replace(obstacle, line=obstacle.line or other.line(*obstacle.options), mend=())
        for other in others
        for obstacle in other.obstacles
        if obstacle.outcome == REFUSED
    )
    return replace(first, obstacles=(*first.obstacles, *refusals))


def parse_line(line: str, line_number: int, release: Release, environment: Mapping[str, str]) -> SlurmAsk:
    """`line` starts with `srun`, `salloc` or `sbatch`. Its options end at the command."""
    try:
        first, *arguments = shlex.split(line) or [""]
    except ValueError:
        return SlurmAsk(obstacles=(Obstacle(Mistake.OPEN_QUOTE, REFUSED, line.strip(), line=line_number),))
    program = next((program for program in _PROGRAMS if first.endswith(program)), _PROGRAMS[0])
    options = []
    for option in read_options([Word(word, line_number, 0, 0) for word in arguments], grammar_for(program, release)):
        if option.flaw == "stray":
            break
        options.append(option)
    if program == "srun" and "SLURM_JOB_ID" in environment:  # its variables then describe the job that we are in
        environment = {}
    return _read([*variable_options(environment, program, release), *options], program, release)


def read_ask(options: Sequence[Option], release: Release, environment: Mapping[str, str]) -> SlurmAsk:
    """The options are those of a script, so sbatch's variables override them."""
    return _read([*options, *variable_options(environment, "sbatch", release)], "sbatch", release)


def overriding_variables(environment: Mapping[str, str], release: Release) -> dict[str, str]:
    """Each of sbatch's variables that is set and bears on placement, account or limits, with its option's name."""
    entries = entries_for("sbatch", release)
    options = variable_options(environment, "sbatch", release)
    return {option.written: option.name for option in options if option.name and entries[option.name].sets}


def _read(options: Sequence[Option], program: Program, release: Release) -> SlurmAsk:
    """A later option wins."""
    entries = entries_for(program, release)
    counting = options_that_count([option for option in options if not option.flaw], program, release)
    obstacles = [*_flaws(options, program, release), *replacements(options, counting, release)]
    if rival := _rival_of_hint(counting, release):
        obstacles.append(Obstacle(Mistake.HINT_IGNORED, STARTS, rival, options=("hint", rival)))
        del counting["hint"]
    fields: dict[str, Any] = {}
    for option in options:
        entry = entries.get(option.name or "")
        if not entry or option.flaw:
            continue
        counts = counting.get(entry.name) is option
        try:
            value = entry.read(option.value or "", release) if counts or not entry.read_late else None
        except ValueError:
            obstacles.append(bad_value(entry, option))
            continue
        if counts:
            _store(fields, entry, value)
    ask = SlurmAsk(counting, tuple(obstacles), begins_later=fields.get("minutes_to_begin", 0) > 0, **fields)
    if any(obstacle.outcome == REFUSED for obstacle in obstacles):  # sums over half of the values would mislead
        return ask
    ask = with_counts(ask, release)
    return replace(ask, obstacles=(*conflicts(ask, release), *ask.obstacles, *_remarks(ask)))


def _flaws(options: Sequence[Option], program: Program, release: Release) -> Iterator[Obstacle]:
    return (flaw_of(option, program, release) for option in options if option.flaw)


def _rival_of_hint(options: Mapping[str, Option], release: Release) -> str | None:
    rivals = ["ntasks-per-core", "threads-per-core", "extra-node-info"]
    if release >= (25, 11):
        rivals += ["cores-per-socket", "sockets-per-node"]
    return next((name for name in rivals if name in options and "hint" in options), None)


def _store(fields: dict[str, Any], entry: Entry, value: Any) -> None:
    names = entry.sets.split()
    for name, part in zip(names, value if len(names) > 1 else [value]):
        if name.startswith("gres_per_"):
            # Two options may ask for these. Of two counts for one GRES of one type, that of `--gres` holds.
            entries = (
                (*part, *fields.get(name, ())) if entry.name == "gpus-per-node" else (*fields.get(name, ()), *part)
            )
            fields[name] = tuple({(gres.name, gres.type): gres for gres in entries}.values())
        elif part is not None or entry.name in ("time", "extra-node-info"):
            fields[name] = part


def _remarks(ask: SlurmAsk) -> Iterator[Obstacle]:
    if "test-only" in ask.options:
        yield refusal(Mistake.ONLY_A_TEST, "test-only")
    for name, option in ask.options.items():
        text = option.value or ""
        if name == "nodefile" or (name in ("nodelist", "exclude") and re.search("[/{]", text)):
            yield Obstacle(Mistake.NODES_UNREAD, STARTS, name, text, options=(name,))
        elif text.startswith("--") and "=" not in option.written and not option.from_variable:
            yield Obstacle(Mistake.SWALLOWED, STARTS, name, text, options=(name,))
