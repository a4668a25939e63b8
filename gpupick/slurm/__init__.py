"""Slurm's programs and notations."""

from gpupick.slurm.live import asked_ahead, dry_run, read_live
from gpupick.slurm.scontrol import parse_scontrol

__all__ = ["asked_ahead", "dry_run", "parse_scontrol", "read_live"]
