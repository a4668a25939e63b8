"""Slurm's programs and notations."""

from gpupick.slurm.live import dry_run, read_live
from gpupick.slurm.scontrol import parse_scontrol

__all__ = ["dry_run", "parse_scontrol", "read_live"]
