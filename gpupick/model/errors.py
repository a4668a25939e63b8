"""Expected failures. Each names its cause and the way out, and knows its exit status."""

from __future__ import annotations


class GpupickError(Exception):
    exit_status = 2

    def __init__(self, message: str, fix: str) -> None:
        super().__init__(message)
        self.message = message
        self.fix = fix


class UsageError(GpupickError):
    """Bad usage or unreadable input."""


class NeedError(UsageError):
    """A need that cannot be read or met. `span` is the part of `text` at fault, if one part is."""

    def __init__(self, message: str, fix: str, text: str = "", span: tuple[int, int] | None = None) -> None:
        super().__init__(message, fix)
        self.text = text
        self.span = span


class ClusterError(GpupickError):
    """The cluster did not answer, or refused to."""

    exit_status = 3


class NoClusterError(ClusterError):
    """There is no cluster to ask."""
