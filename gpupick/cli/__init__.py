"""The command line. The result goes to standard output, and all else to standard error."""

from __future__ import annotations

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

from gpupick.cli.arguments import parse_arguments
from gpupick.cli.commands import COMMANDS
from gpupick.cli.output import report_error
from gpupick.model import GpupickError, UsageError


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")  # a command's bytes pass through as given
    atexit.register(gc.freeze)  # spares the collector a search through a large cluster on the way out
    try:
        arguments = parse_arguments(words)
        status = COMMANDS[arguments.verb](arguments)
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


def _report(error: GpupickError, as_json: bool) -> int:
    report_error(error, as_json)
    return error.exit_status
