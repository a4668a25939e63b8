"""Slurm's entries in the table of forms."""

from __future__ import annotations

from collections.abc import Callable

from gpupick.model import Request
from gpupick.model.scheduler import Form
from gpupick.slurm.forms.bare import bare_flags
from gpupick.slurm.forms.commands import salloc, script, srun
from gpupick.slurm.forms.stating import every_option, header, refusal_for
from gpupick.slurm.options import Program


def _for(program: Program, name: str, label: str, write: Callable[[Request], str], summary: str = "") -> Form:
    return Form(name, label, write, refusal_for(program), summary, program=program, options=every_option)


SCRIPT = _for("sbatch", "sbatch", "script", script, "write a batch script")
FORMS = (
    _for("sbatch", "header", "header", header)._replace(holds_the_command=False),
    SCRIPT,
    _for("srun", "srun", "srun", srun, "write an srun line"),
    _for("salloc", "salloc", "salloc", salloc, "write a salloc line"),
    Form("flags", "", bare_flags, options=every_option, holds_the_command=False),
)
