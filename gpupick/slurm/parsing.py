"""From a script or a command line to what it asks for. A fault is an obstacle in the result, never an exception."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from gpupick.model.verdict import REFUSED, STARTS, Obstacle
from gpupick.slurm.ask import SlurmAsk
from gpupick.slurm.conflicts import conflicts, excluding, exclusions
from gpupick.slurm.counting import with_counts
from gpupick.slurm.directives import read_components
from gpupick.slurm.foreign import foreign_options
from gpupick.slurm.misreadings import bad_value, doubts, flaw_of
from gpupick.slurm.mistakes import Mistake
from gpupick.slurm.options import PROGRAMS, Entry, Program, entries_for, grammar_for
from gpupick.slurm.precedence import options_that_count, replacements, variable_options
from gpupick.slurm.releases import Release
from gpupick.slurm.words import Option, Word, read_options


def parse_script(text: str, release: Release, environment: Mapping[str, str]) -> SlurmAsk:
    """Of a heterogeneous job, the first part, with whatever gets a later part refused."""
    own, *later_parts = read_components(text, release)
    ignores_foreign = "ignore-pbs" in {
        option.name for option in (*own, *variable_options(environment, "sbatch", release))
    }
    foreign = [] if ignores_foreign else foreign_options(text, release)
    ask = read_ask([*own, *foreign], release, environment)
    obstacles = list(ask.obstacles)
    if foreign:  # a mend would be written among the lines that these override
        obstacles = [replace(obstacle, mend=()) for obstacle in obstacles]
        obstacles.append(Obstacle(Mistake.TRANSLATED, STARTS, line=foreign[0].line))
    for options in later_parts:
        obstacles += _refusals(read_ask(options, release, environment))
    return replace(ask, obstacles=tuple(obstacles))


def _refusals(part: SlurmAsk) -> Iterator[Obstacle]:
    """With no mends, since those are made in the first part."""
    for obstacle in part.obstacles:
        if obstacle.outcome == REFUSED:
            yield replace(obstacle, line=obstacle.line or part.line(*obstacle.options), mend=())


def parse_line(line: str, line_number: int, release: Release, environment: Mapping[str, str]) -> SlurmAsk:
    """`line` starts with `srun`, `salloc` or `sbatch`. Its options end at the command, and override the variables."""
    try:
        first, *arguments = shlex.split(line) or [""]
    except ValueError:
        return SlurmAsk(obstacles=(Obstacle(Mistake.OPEN_QUOTE, REFUSED, asked=line.strip(), line=line_number),))
    program = next((program for program in PROGRAMS if first.endswith(program)), PROGRAMS[0])
    if program == "srun" and "SLURM_JOB_ID" in environment:  # its variables then describe the job that we are in
        environment = {}
    options, obstacles = variable_options(environment, program, release), []
    for option in read_options([Word(word, line_number, 0, 0) for word in arguments], grammar_for(program, release)):
        if option.flaw == "stray":
            break
        if option.name and option.value and re.search("[$`]", option.value):
            obstacles.append(Obstacle(Mistake.EXPANDED, STARTS, option.name, option.value, line=line_number))
        else:
            options.append(option)
    ask = _read(options, program, release, is_whole=not obstacles)
    if {"quiet", "verbose"} <= ask.options.keys():  # in a script both are ignored
        obstacles.append(excluding(ask.options["verbose"], ask.options["quiet"]))
    return replace(ask, obstacles=(*ask.obstacles, *obstacles))


def read_ask(options: Sequence[Option], release: Release, environment: Mapping[str, str]) -> SlurmAsk:
    """The options are those of a script, so sbatch's variables override them."""
    return _read([*options, *variable_options(environment, "sbatch", release)], "sbatch", release)


def read_part(options: Sequence[Option], program: Program, release: Release) -> SlurmAsk:
    """Some of a request's options, so nothing is worked out from them and nothing is missed."""
    return _read(options, program, release, is_whole=False)


def overriding_variables(environment: Mapping[str, str], release: Release) -> dict[str, str]:
    """Each of sbatch's variables that is set and bears on placement, account or limits, with its option's name."""
    entries = entries_for("sbatch", release)
    options = variable_options(environment, "sbatch", release)
    return {option.written: option.name for option in options if option.name and entries[option.name].sets}


def _read(options: Sequence[Option], program: Program, release: Release, is_whole: bool = True) -> SlurmAsk:
    entries = entries_for(program, release)
    counting = options_that_count(options, program, release)
    values: dict[str, Any] = {}
    obstacles = [flaw_of(option, program, release) for option in options if option.flaw]
    for option in options:
        entry = entries.get(option.name or "")
        if not entry or option.flaw or (entry.read_late and counting.get(entry.name) is not option):
            continue
        try:
            value = entry.read(option.value or "", release)
        except ValueError:
            obstacles.append(bad_value(entry, option))
            continue
        if counting.get(entry.name) is option:
            values[entry.name] = value
            obstacles += doubts(entry, option, program)
    is_whole = is_whole and all(obstacle.outcome != REFUSED for obstacle in obstacles)
    obstacles += [*replacements(options, counting, release), *exclusions(counting, release)]
    fields = _fields((entries[name], values[name]) for name in counting if name in values)
    ask = SlurmAsk(counting, tuple(obstacles), begins_later=fields.get("minutes_to_begin", 0) > 0, **fields)
    if not is_whole:  # sums over some of the values would mislead
        return ask
    ask = with_counts(ask, release)
    return replace(ask, obstacles=(*ask.obstacles, *conflicts(ask, release)))


def _fields(values: Iterable[tuple[Entry, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for entry, value in values:
        names = entry.sets.split()
        for name, part in zip(names, value if len(names) > 1 else [value]):
            if name.startswith("gres_per_"):  # these add up, but for a later count of the same GRES and type
                fields[name] = tuple({(gres.name, gres.type): gres for gres in (*fields.get(name, ()), *part)}.values())
            elif part is not None:
                fields[name] = part
    return fields
