"""Which options count, when one is given twice or also by a variable."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from gpupick.model.verdict import STARTS, Obstacle
from gpupick.slurm.directives import MEMORY_OPTIONS
from gpupick.slurm.mistakes import Mistake
from gpupick.slurm.options import Program, entries_for
from gpupick.slurm.releases import Release
from gpupick.slurm.words import Option

# Wherever they stand, `--cpus-per-task` overrides `--tres-per-task`, and `--gres` overrides `--gpus-per-node`.
_TURNS = {"tres-per-task": -1, "gres": 1}


def variable_options(environment: Mapping[str, str], program: Program, release: Release) -> list[Option]:
    """One for each variable that is set, even to nothing. It is `written` as the variable's name."""
    return [
        Option(entry.name, environment[variable], variable, 0, 0, 0, from_variable=True)
        for entry in entries_for(program, release).values()
        for variable in entry.variables_of(program)
        if variable in environment
    ]


def options_that_count(options: Sequence[Option], program: Program, release: Release) -> dict[str, Option]:
    """By long name, in the order in which they take effect. A later option wins."""
    entries = entries_for(program, release)
    counting: dict[str, Option] = {}
    for option in options:
        if option.name in entries and not option.flaw:
            counting.pop(option.name, None)
            if entries[option.name].takes != "nothing" or not _turns_off(option):
                counting[option.name] = option
    for name in _given_way(counting, release):
        del counting[name]
    return dict(sorted(counting.items(), key=lambda item: _TURNS.get(item[0], 0)))


def _turns_off(flag: Option) -> bool:
    """A flag's variable sets it if it is empty, `yes`, or a number other than 0."""
    return flag.from_variable and not re.fullmatch(r"|yes|-?0*[1-9]\d*", (flag.value or "").lower())


def _given_way(options: Mapping[str, Option], release: Release) -> set[str]:
    """A variable beats a directive for its own option, but gives way to one for a rival option."""
    rivalries = [MEMORY_OPTIONS, ("core-spec", "thread-spec"), *(("hint", name) for name in _rivals_of_hint(release))]
    if release >= (23, 11):
        rivalries.append(("cpus-per-task", "cpus-per-gpu"))
    losers: set[str] = set()
    for rivals in rivalries:
        given = options.keys() & rivals
        by_variables = {name for name in given if options[name].from_variable}
        if by_variables != given:
            losers |= by_variables
    if "hint" in options and (options.keys() - losers) & set(_rivals_of_hint(release)):
        losers.add("hint")
    return losers


def _rivals_of_hint(release: Release) -> list[str]:
    rivals = ["ntasks-per-core", "threads-per-core", "extra-node-info"]
    return [*rivals, "cores-per-socket", "sockets-per-node"] if release >= (25, 11) else rivals


def replacements(options: Sequence[Option], counting: Mapping[str, Option], release: Release) -> Iterator[Obstacle]:
    """Remarks on each written option whose value is not the one that counts."""
    latest: dict[str, Option] = {}
    for option in options:
        if not option.name:
            continue
        earlier, latest[option.name] = latest.get(option.name), option
        if not earlier or earlier.from_variable or (earlier.value or "") == (option.value or ""):
            continue
        if not option.from_variable:
            yield from _repeated(option.name, earlier, option, release)
        elif earlier.value or option.name not in counting:  # a flag is overridden only if it is turned off
            yield _overridden(option.name, earlier, option)
    if "hint" in latest and "hint" not in counting and not latest["hint"].from_variable:
        for rival in sorted(counting.keys() & _rivals_of_hint(release))[:1]:
            yield Obstacle(Mistake.HINT_IGNORED, STARTS, rival, line=latest["hint"].line or None)


def _overridden(name: str, written: Option, variable: Option) -> Obstacle:
    value, line = variable.value or "", written.line or None
    return Obstacle(Mistake.OVERRIDDEN, STARTS, variable.written, value, options=(name,), line=line)


def _repeated(name: str, earlier: Option, option: Option, release: Release) -> Iterator[Obstacle]:
    if name == "mail-type" and release < (25, 5):  # these add up
        return
    mistake = Mistake.REPLACES_CONSTRAINT if name == "constraint" else Mistake.REPLACES
    kept = option.value or ""
    if name == "gres" and not _gres_names(earlier) <= _gres_names(option):
        mistake, kept = Mistake.REPLACES_GRES, f"{earlier.value},{option.value}"
    replaced = f"the `--{name}={earlier.value or ''}` of line {earlier.line}"
    yield Obstacle(mistake, STARTS, name, replaced, kept, (name,), option.line or None, ((name, kept),))
    yield Obstacle(Mistake.REPLACED, STARTS, name, str(option.line), options=(name,), line=earlier.line or None)


def _gres_names(option: Option) -> set[str]:
    return {part.partition(":")[0] for part in (option.value or "").split(",")}
