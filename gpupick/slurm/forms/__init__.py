"""Slurm's entries in the table of forms."""

from __future__ import annotations

from gpupick.model.scheduler import Form
from gpupick.slurm.forms.commands import salloc, script, srun
from gpupick.slurm.forms.stating import header, no_arrays

SCRIPT = Form("sbatch", "script", script, summary="write a batch script")
FORMS = (
    Form("header", "header", header),
    SCRIPT,
    Form("srun", "srun", srun, no_arrays, "write an srun line"),
    Form("salloc", "salloc", salloc, no_arrays, "write a salloc line"),
)
