"""The #SBATCH lines of a script, read as sbatch reads them, and edited in place. Nothing is ever run."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

# sbatch's long options. `=` takes a value, `?` may take one after an equals sign; a letter is the short form.
_SPECIFICATION = """
    account=A acctg-freq= array=a batch= bb= bbf= begin=b chdir=D cluster= cluster-constraint= clusters=M comment=
    consolidate-segments constraint=C container= container-id= contiguous core-spec=S cores-per-socket= cpu-freq=
    cpus-per-gpu= cpus-per-task=c deadline= delay-boot= dependency=d distribution=m error=e exclude=x exclusive?
    export= export-file= extra= extra-node-info=B get-user-env? gid= gpu-bind= gpu-freq= gpus=G gpus-per-node=
    gpus-per-socket= gpus-per-task= gres= gres-flags= hint= hold:H ignore-pbs input=i job-name=J kill-on-invalid-dep=
    licenses=L mail-type= mail-user= mcs-label= mem= mem-bind= mem-per-cpu= mem-per-gpu= mincpus= network= nice?
    no-kill?k no-requeue nodefile=F nodelist=w nodes=N ntasks=n ntasks-per-core= ntasks-per-gpu= ntasks-per-node=
    ntasks-per-socket= ntasks-per-tres= oom-kill-step? open-mode= output=o overcommit:O oversubscribe:s parsable
    partition=p power= prefer= priority= profile= propagate? qos=q quiet:Q reboot requeue? reservation= resv-ports?
    segment= signal= sockets-per-node= spread-job spread-segments stepmgr switches= tasks-per-node= test-only
    thread-spec= threads-per-core= time=t time-min= tmp= tres-bind= tres-per-task= uid= use-min-nodes verbose:v
    wait:W wait-all-nodes= wckey= wrap=
"""
_WORD = re.compile(r"""(?:\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^\s"'\\#])+|(?P<rest>[#"'\\].*)""", re.ASCII)
PREFIX = "#SBATCH"
GPU_OPTIONS = ("gres", "gpus", "gpus-per-node", "gpus-per-task", "gpus-per-socket")
MEMORY_OPTIONS = ("mem", "mem-per-cpu", "mem-per-gpu")


class Grammar:
    def __init__(self, specification: str) -> None:
        entries = re.findall(r"([a-z0-9-]+)([=?:]?)([A-Za-z]?)", specification)
        self.takes = {name: mark for name, mark, _ in entries}
        self.short = {letter: name for name, _, letter in entries if letter}

    def long_name(self, written: str) -> str | None:
        """getopt takes any abbreviation that fits one option only."""
        names = [written] if written in self.takes else [name for name in self.takes if name.startswith(written)]
        return {"tasks-per-node": "ntasks-per-node"}.get(names[0], names[0]) if len(names) == 1 else None


SBATCH = Grammar(_SPECIFICATION)
SRUN = Grammar(
    _SPECIFICATION + "pty? label:l unbuffered:u exact overlap? whole mpi= cpu-bind= cpu_bind= x11? preserve-env:E "
    "kill-on-bad-exit?K immediate?I jobid= multi-prog no-shell container-image= container-mounts= container-workdir="
)


class Word(NamedTuple):
    text: str
    line: int  # from 1
    start: int
    end: int


@dataclass(frozen=True)
class Option:
    name: str | None  # the long name; None for a word that is no option
    value: str | None
    written: str
    line: int
    start: int
    end: int


def lines_of(script: str) -> list[str]:
    """With their ends. Only a line feed ends a line, as for sbatch."""
    return re.findall(r"[^\n]*\n|[^\n]+", script)


def header_length(lines: Sequence[str]) -> int:
    """How many lines sbatch looks at: it stops at the first command."""
    return next((index for index, line in enumerate(lines) if line.strip()[:1] not in ("", "#")), len(lines))


def read_directives(script: str) -> list[Option]:
    lines = lines_of(script)
    header = enumerate(lines[: header_length(lines)], 1)
    return [option for number, line in header if line.startswith(PREFIX) for option in line_options(line, number)]


def stated_options(script: str) -> dict[str, str]:
    """By long name, each with the last value given."""
    return {option.name: option.value or "" for option in read_directives(script) if option.name}


def line_options(line: str, number: int) -> list[Option]:
    words = []
    for match in _WORD.finditer(line.rstrip("\r\n"), line.index(PREFIX) + len(PREFIX)):
        if not match[0].startswith("#"):
            words.append(Word(_unquoted(match[0]), number, *match.span()))
    return list(read_options(words, SBATCH))


def read_options(words: Sequence[Word], grammar: Grammar) -> Iterator[Option]:
    index = 0
    while index < len(words):
        first = last = words[index]
        name, value = _split(first.text, grammar)
        if name and value is None and grammar.takes.get(name) == "=" and index + 1 < len(words):
            index += 1
            last, value = words[index], words[index].text
        yield Option(name, value, first.text, first.line, first.start, last.end)
        index += 1


def _split(word: str, grammar: Grammar) -> tuple[str | None, str | None]:
    if word.startswith("--"):
        written, equals, value = word[2:].partition("=")
        return grammar.long_name(written), value if equals else None
    return grammar.short.get(word[1:2]) if word.startswith("-") else None, word[2:] or None


def _unquoted(word: str) -> str:
    def inner(match: re.Match[str]) -> str:
        return match[1] or re.sub(r"\\(.)", r"\1", match[0][1:-1])

    return re.sub(r"""\\(.)|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", inner, word)


def format_directive(name: str, value: str) -> str:
    """sbatch splits these lines itself: it knows quotes, backslashes and `#`, and expands nothing."""
    quoted = '"' + re.sub(r'(["\\])', r"\\\1", value) + '"' if re.search(r"""[\s"'\\#]""", value) else value
    return f"--{name}={quoted}" if value else f"--{name}"


def edit_directives(script: str, settings: Mapping[str, str], dropped: Collection[str] = ()) -> str:
    """Give these options these values and remove the `dropped` ones. Every other byte stays."""
    lines, options = lines_of(script), read_directives(script)
    last = {option.name: option for option in options}
    newline = "\r\n" if lines and lines[0].endswith("\r\n") else "\n"
    for option in reversed(options):
        if option.name and option.name in settings and option is last[option.name]:
            if (option.value or "") != settings[option.name]:
                replace_option(lines, option, format_directive(option.name, settings[option.name]))
        elif option.name in settings or option.name in dropped:
            replace_option(lines, option, "")
    added = [
        f"{PREFIX} {format_directive(name, value)}{newline}" for name, value in settings.items() if name not in last
    ]
    position = options[-1].line if options else int(script.startswith("#!"))
    if added and position and lines[position - 1] and not lines[position - 1].endswith("\n"):
        lines[position - 1] += newline
    return "".join([*lines[:position], *added, *lines[position:]])


def replace_option(lines: list[str], option: Option, text: str) -> None:
    """A line that is left with no option goes, unless it has a comment."""
    line = lines[option.line - 1]
    before, after = line[: option.start], line[option.end :]
    line = before + text + after if text else before.rstrip() + after
    if not text and line.removeprefix(PREFIX).strip()[:1] in ("", "#"):
        line = after.lstrip(" \t") if after.strip() else ""
    lines[option.line - 1] = line
