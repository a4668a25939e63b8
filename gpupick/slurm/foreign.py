"""The `#PBS` and `#BSUB` lines that sbatch turns into options of its own. It drops in silence what it does not know."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from gpupick.slurm.directives import lines_of, words_in
from gpupick.slurm.releases import Release
from gpupick.slurm.words import Grammar, Option, Takes, Word, read_options

_MOST_OTHER_LINES = 100  # sbatch looks for these past the first command, until it has seen so many

# By letter: sbatch's option, or nothing for a letter that has no bearing on where the job runs.
_BSUB = {
    "c": "chdir", "e": "error", "J": "job-name", "o": "output", "m": "nodelist", "M": "mem-per-cpu", "n": "ntasks",
    "q": "partition", "W": "time", "x": "exclusive",
}  # fmt: skip
_PBS = {
    "a": "begin", "A": "account", "d": "chdir", "w": "chdir", "e": "error", "o": "output", "h": "hold", "J": "array",
    "t": "array", "M": "mail-user", "N": "job-name", "p": "nice", "q": "partition", "v": "export",
    **dict.fromkeys("cCIjklmrSuVWz", ""),
}  # fmt: skip
_PBS_RESOURCES = {
    "walltime": "time", "cput": "time", "pcput": "time", "mem": "mem", "file": "tmp", "select": "nodes",
    "ncpus": "mincpus", "mpiprocs": "ntasks-per-node", "proc": "constraint", "nice": "nice",
}  # fmt: skip


def foreign_options(script: str, release: Release) -> list[Option]:
    """sbatch reads the lines of one other scheduler at most, and they override its own."""
    if words := _words(script, "#BSUB", release):
        words = [word._replace(text="-c") if word.text == "-cwd" else word for word in words]
        return [_from_bsub(option) for option in _read(words, _BSUB, flags="x")]
    options = _read(_words(script, "#PBS", release), _PBS, flags="hIVz")
    return [translated for option in options for translated in _from_pbs(option)]


def _words(script: str, prefix: str, release: Release) -> list[Word]:
    if f"\n{prefix}" not in script:
        return []
    words: list[Word] = []
    other_lines = 0
    for number, line in enumerate(lines_of(script), 1):
        if not line.startswith("#"):
            other_lines += 1
        elif line.startswith(prefix) and other_lines <= _MOST_OTHER_LINES:
            words += words_in(line, len(prefix), number, release)
    return words


def _read(words: Sequence[Word], letters: Mapping[str, str], flags: str) -> Iterator[Option]:
    """Each option is named by its letter."""
    takes: dict[str, Takes] = {letter: "nothing" if letter in flags else "value" for letter in letters}
    for option in read_options(words, Grammar(takes, {letter: letter for letter in letters}, {})):
        yield replace(option, name=None, flaw="untranslated") if option.flaw else option


def _from_bsub(option: Option) -> Option:
    value = option.value or ""
    if option.name == "M" and value[-1:].isdigit():  # LSF's unit is KB
        value += "K"
    elif option.name == "n":  # `LEAST,MOST`
        value = value.rpartition(",")[2]
    return replace(option, name=_BSUB.get(option.name or ""), value=value)


def _from_pbs(option: Option) -> Iterator[Option]:
    if not option.name:
        yield option
    elif option.name == "l":
        yield from (replace(option, name=name, value=value) for name, value in _resources(option.value or ""))
    elif name := _PBS[option.name]:
        yield replace(option, name=name)


def _resources(text: str) -> Iterator[tuple[str, str]]:
    """`nodes=2:ppn=4:gpus=1,walltime=1:00:00`, or `select=2:ncpus=4`."""
    for part in text.split(","):
        if part.startswith("nodes="):
            yield from _nodes(part.removeprefix("nodes="))
            continue
        for name, value in re.findall(r"(\w+)=(.*?)(?=:\w+=|$)", part):
            if name in _PBS_RESOURCES:
                yield _PBS_RESOURCES[name], value
            elif name == "naccelerators":
                yield "gres", f"gpu:{value}"
            elif (name, value.lower()) == ("accelerator", "true") and "naccelerators" not in text:
                yield "gres", "gpu:1"


def _nodes(text: str) -> Iterator[tuple[str, str]]:
    """Any word in it is taken for a node's name, though to PBS most are properties."""
    parts = re.split("[:+]", text)
    nodes = sum(int(part) for part in parts if re.fullmatch("[0-9]{1,9}", part))
    if nodes:
        yield "nodes", str(nodes)
    if tasks_per_node := sum(map(int, re.findall(r"\bppn=([0-9]{1,9})", text))):
        yield "ntasks", str(tasks_per_node * (nodes or 1))
    yield from (("gpus-per-node", part.removeprefix("gpus=")) for part in parts if part.startswith("gpus="))
    if names := [part for part in parts if part[:1].isalpha() and not part.startswith(("ppn=", "gpus="))]:
        yield "nodelist", ",".join(names)
