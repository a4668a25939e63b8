"""Slurm's programs and notations."""

from collections.abc import Iterator
from contextlib import contextmanager

from gpupick.slurm.dry_runs import dry_run
from gpupick.slurm.live import read_live
from gpupick.slurm.scontrol import parse_scontrol

__all__ = ["asked_ahead", "dry_run", "parse_scontrol", "read_live"]


@contextmanager
def asked_ahead(timeout_s: float) -> Iterator[None]:
    """Does nothing: `read_live` asks when it is called. It is here for the programs that wrap their calls in it."""
    yield
