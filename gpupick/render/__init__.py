"""A Request as text. Pure functions; whatever came from a user or a cluster is quoted."""

from __future__ import annotations

from collections.abc import Callable

from gpupick.kube import forms as manifest
from gpupick.model import Request
from gpupick.slurm import forms as slurm

__all__ = ["FORMS", "KUBE_FORMS", "render"]

FORMS: dict[str, Callable[[Request], str]] = {
    "header": slurm.header,
    "sbatch": slurm.script,
    "srun": slurm.srun,
    "salloc": slurm.salloc,
    "pod": manifest.pod,
    "job": manifest.job,
}
KUBE_FORMS = ("pod", "job")


def render(request: Request, form: str = "sbatch") -> str:
    return FORMS[form](request)
