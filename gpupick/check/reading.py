"""Telling what kind of text this is, and reading a script or a command line."""

from __future__ import annotations

import os
import re
from typing import Literal

from gpupick.check.body import Command, commands_in
from gpupick.check.pasted import cleaned
from gpupick.model import UsageError
from gpupick.slurm.ask import SlurmAsk
from gpupick.slurm.directives import PREFIX
from gpupick.slurm.parsing import parse_line, parse_script
from gpupick.slurm.releases import Release

Kind = Literal["script", "line", "manifest"]

_PROMPT = re.compile(r"(?:.*[$>] )?(?=(?:srun|salloc|sbatch)\s)")  # what may be pasted before a command line
_KIND_FIELD = re.compile(r"""^\s*"?kind"?:|"kind":""", re.MULTILINE)


def kind_of(text: str) -> Kind:
    text = cleaned(text)
    if "\0" in text or not text.strip():
        raise UsageError("this is an empty or binary file", "give a batch script, an srun line or a manifest")
    if text.startswith("#!") or PREFIX in text:
        return "script"
    if _KIND_FIELD.search(text):
        return "manifest"
    if _command_line(text):
        return "line"
    raise UsageError(
        "this is no batch script, srun line or manifest", "a script starts with `#!` and has #SBATCH lines"
    )


def read_job(text: str, kind: Kind, release: Release) -> tuple[SlurmAsk, list[Command]]:
    """What a script or a command line asks for in this user's environment, and what it runs."""
    if kind == "line" and (command := _command_line(text)):
        return parse_line(command.text, command.line, release, os.environ), [command]
    return parse_script(text, release, os.environ), commands_in(text)


def _command_line(text: str) -> Command | None:
    """The first command without its prompt, if it is one of Slurm's."""
    commands = commands_in(text)
    prompt = _PROMPT.match(commands[0].text) if commands else None
    if not prompt:
        return None
    return Command(commands[0].line, commands[0].text[prompt.end() :])
