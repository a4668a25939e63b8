"""Whether a program takes the user's options, whatever else the request says."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from gpupick.model import UsageError
from gpupick.model.units import printable
from gpupick.model.verdict import REFUSED, Cause, Obstacle
from gpupick.slurm import values
from gpupick.slurm.ask import SlurmAsk
from gpupick.slurm.mistakes import Mistake, refusal
from gpupick.slurm.options import NEWEST, OLDEST, PROGRAMS, Program, grammar_for
from gpupick.slurm.parsing import read_part
from gpupick.slurm.releases import Release
from gpupick.slurm.words import Option, Word, read_options

_START_NO_JOB = ("help", "usage", "version", "autocomplete")


class _Slip(Cause):
    STARTS_NO_JOB = "conflicting-options", "with `--{subject}` no job is started", "remove it"
    UNPRINTABLE = "invalid-value", "`--{subject}` cannot hold a line break or control character", "use plain text"


def read_own(options: Sequence[str], release: Release, programs: Sequence[Program] = PROGRAMS) -> SlurmAsk:
    """As read by the first of the programs that takes them all. Raises UsageError if none does."""
    asks = [_read(tuple(options), one, release) for one in programs]
    if taken := next((ask for ask in asks if not ask.obstacles), None):
        return taken
    foreign = Mistake.OTHER_PROGRAM  # of several programs' complaints, this one says least
    raise error_for(min((ask.obstacles[0] for ask in asks), key=lambda obstacle: obstacle.cause is foreign))


def taken_by(program: Program, options: Iterable[str], release: Release) -> tuple[str, ...]:
    return tuple(option for option in options if not _read((option,), program, release).obstacles)


def refusal_by(program: Program, options: Iterable[str]) -> UsageError | None:
    """For an option that no release of the program takes."""
    for option in options:
        asks = [_read((option,), program, release) for release in (NEWEST, OLDEST)]
        if all(ask.obstacles for ask in asks):
            return error_for(asks[0].obstacles[0])
    return None


def error_for(obstacle: Obstacle) -> UsageError:
    return UsageError(obstacle.message, obstacle.finding().fix)


@lru_cache(maxsize=256)
def _read(options: tuple[str, ...], program: Program, release: Release) -> SlurmAsk:
    """Its obstacles are only those that stop gpupick from writing the options."""
    grammar = grammar_for(program, release)
    # Each by itself, so that one which lacks its value does not take the next for it.
    words = [option for text in options for option in read_options([Word(text, 0, 0, 0)], grammar)]
    ask = read_part(words, program, release)
    stopping = [obstacle for obstacle in ask.obstacles if _stops(obstacle, program)]
    stopping += [obstacle for option in words if not option.flaw for obstacle in _lost(option, release)]
    return replace(ask, obstacles=tuple(stopping))


def _stops(obstacle: Obstacle, program: Program) -> bool:
    if obstacle.cause is Mistake.ONLY_A_TEST:  # in a script it would stay, and the job would never run
        return program != "srun"
    return obstacle.outcome == REFUSED or obstacle.cause is Mistake.PERHAPS_A_PLUGIN


def _lost(option: Option, release: Release) -> Iterator[Obstacle]:
    """What Slurm would take, and yet would not do as it is meant."""
    name, value = option.name or "", option.value
    if name in _START_NO_JOB:
        yield Obstacle(_Slip.STARTS_NO_JOB, REFUSED, name)
    elif value == "":
        yield refusal(Mistake.NO_VALUE, name)
    elif value and printable(value) != value:
        yield Obstacle(_Slip.UNPRINTABLE, REFUSED, name)
    elif name == "mail-type":
        for kind in values.parts_of(value or ""):
            try:
                values.mail_types(kind, release)
            except ValueError:  # Slurm drops it in silence
                yield refusal(Mistake.BAD_VALUE, name, asked=kind, allowed="END,FAIL")
