"""Kubernetes: its client program, its objects and the vendors' label conventions."""

from gpupick.kube.live import Connection, dry_run, read_live, read_log, read_pod
from gpupick.kube.objects import parse_objects

__all__ = ["Connection", "dry_run", "parse_objects", "read_live", "read_log", "read_pod"]
