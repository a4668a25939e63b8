"""The command line. The result goes to standard output, and all else to standard error."""

from __future__ import annotations

import atexit
import contextlib
import gc
import io
import os
import sys
from argparse import Namespace
from collections.abc import Sequence

from gpupick.cli.arguments import parse_arguments, reads_live_slurm
from gpupick.model import GpupickError, UsageError
from gpupick.slurm import asked_ahead


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")  # a command's bytes pass through as given
    gc.set_threshold(100_000)  # a large cluster is many small objects, none of them garbage
    atexit.register(gc.freeze)  # nor is any worth a search on the way out
    try:
        status = _run(parse_arguments(words))
        sys.stdout.flush()
        return status
    except GpupickError as error:
        return _report(error, as_json="--json" in words)
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
        if isinstance(error, BrokenPipeError):
            return 141
        return _report(UsageError(f"cannot write the result: {error.strerror}", "send it somewhere else"), False)


def _run(arguments: Namespace) -> int:
    """The controller answers while the rest of gpupick is imported."""
    with asked_ahead(arguments.timeout) if reads_live_slurm(arguments) else contextlib.nullcontext():
        from gpupick.cli.commands import COMMANDS

        return COMMANDS[arguments.verb](arguments)


def _report(error: GpupickError, as_json: bool) -> int:
    from gpupick.cli.output import report_error

    report_error(error, as_json)
    return error.exit_status
