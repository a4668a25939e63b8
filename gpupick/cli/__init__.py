"""The command line. The result goes to standard output, and all else to standard error."""

from __future__ import annotations

import gc
import io
import os
import sys
from collections.abc import Sequence

from gpupick.cli.arguments import parse_arguments
from gpupick.cli.commands import COMMANDS
from gpupick.cli.output import report_error
from gpupick.model import GpupickError


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")  # a command's bytes pass through as given
    gc.set_threshold(100_000)  # a large cluster is many small objects, none of them garbage
    try:
        arguments = parse_arguments(words)
        status = COMMANDS[arguments.verb](arguments)
        sys.stdout.flush()
        return status
    except GpupickError as error:
        report_error(error, as_json="--json" in words)
        return error.exit_status
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
        if isinstance(error, BrokenPipeError):
            return 141
        report_error(GpupickError(f"cannot write the result: {error.strerror}", "send it somewhere else"), False)
        return 2
