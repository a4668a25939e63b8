"""The user's options with one name for each thing, and each name once."""

from __future__ import annotations

from collections.abc import Sequence

from gpupick.files import read_text
from gpupick.model import UsageError
from gpupick.model.gres import format_gres
from gpupick.model.options import spelt
from gpupick.slurm import tres, values
from gpupick.slurm.ask import SlurmAsk
from gpupick.slurm.options import PLACING
from gpupick.slurm.releases import Release

# Of two such lists Slurm would keep the last, which nobody means.
_ADDING_UP = ("gres", "exclude", "licenses", "mail-type", "tres-per-task")
_MOST_FILE_MB = 4


def once_each(options: Sequence[str], notes: list[str]) -> dict[str, str]:
    stated: dict[str, str] = {}
    for option in options:
        name, _, value = option.removeprefix("--").partition("=")
        earlier = stated.get(name, value)
        if earlier != value and name in _ADDING_UP:
            value = f"{earlier},{value}"
        elif earlier != value and name in PLACING:
            raise UsageError(f"`{option}` contradicts `{spelt(name, earlier)}`", f"give `--{name}` once")
        elif earlier != value:
            notes.append(f"`{option}` replaces `{spelt(name, earlier)}`")
        stated[name] = value
    return stated


def plainly(ask: SlurmAsk, release: Release, notes: list[str]) -> dict[str, str]:
    """With files of nodes read, and an option that has a plainer twin as that twin."""
    options: list[str] = []
    for name in ask.options:
        plain = _plain_spelling(name, ask.text(name), release)
        if plain != [spelt(name, ask.text(name))]:
            notes.append(f"read `{spelt(name, ask.text(name))}` as `{' '.join(plain)}`")
        options += plain
    return once_each(options, notes)


def _plain_spelling(name: str, value: str, release: Release) -> list[str]:
    if name == "nodefile":
        return [spelt("nodelist", _nodes_in_file(value))]
    if name in ("nodelist", "exclude") and "/" in value:
        return [spelt(name, _nodes_in_file(value))]
    if name == "ntasks-per-tres":
        return [spelt("ntasks-per-gpu", value)]
    if name == "tres-per-task":
        return [_per_task(part, release) for part in values.parts_of(value)]
    return [spelt(name, value)]


def _nodes_in_file(path: str) -> str:
    lines = (line.partition("#")[0] for line in read_text(path, _MOST_FILE_MB).splitlines())
    names = dict.fromkeys(name for line in lines for name in line.split())
    if not names or any("/" in name for name in names):
        raise UsageError(f"`{path}` is no list of nodes", "give a node's name on each line")
    return ",".join(names)


def _per_task(part: str, release: Release) -> str:
    cpus, gres = tres.tres_per_task(part, release)
    if cpus:
        return spelt("cpus-per-task", str(cpus))
    if gres and gres[0].name == "gpu":
        return spelt("gpus-per-task", format_gres(gres[0]).removeprefix("gpu:"))
    return spelt("tres-per-task", part)
