"""Running a scheduler's client programs: argument lists, no shell, a time-out."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from gpupick.model import ClusterError

DEFAULT_TIMEOUT_S = 20.0
Done = subprocess.CompletedProcess[str]


def run(argv: Sequence[str], timeout_s: float, stdin: str = "", env: Mapping[str, str] | None = None) -> Done:
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(
            argv, stdin=pipe, stdout=pipe, stderr=pipe, env=env,
            encoding="utf-8", errors="replace", start_new_session=True,
        )  # fmt: skip
    except OSError as error:
        raise ClusterError(f"cannot run `{argv[0]}`: {error.strerror}", "check that it is on your PATH") from error
    _running.add(process.pid)
    try:
        stdout, stderr = process.communicate(stdin, timeout_s)
    except subprocess.TimeoutExpired:
        _kill(process.pid)
        process.communicate()
        raise ClusterError(
            f"`{argv[0]}` got no answer from the cluster within {timeout_s:g} s",
            "try again later, or wait longer with `--timeout SECONDS`",
        ) from None
    finally:
        _running.discard(process.pid)
    return subprocess.CompletedProcess(argv, process.returncode, stdout, stderr)


def run_together(
    commands: Sequence[Sequence[str]], timeout_s: float, env: Mapping[str, str] | None = None
) -> list[Done]:
    with ThreadPoolExecutor(len(commands)) as threads:
        try:
            return list(threads.map(lambda argv: run(argv, timeout_s, env=env), commands))
        except KeyboardInterrupt:
            stop_all()
            raise


def stop_all() -> None:
    """End the calls under way, so that quitting does not wait for a hung cluster."""
    for pid in list(_running):
        _kill(pid)


def complaint(done: Done) -> str:
    """The last thing that a failed program said."""
    return ((done.stderr.strip() or done.stdout.strip()).splitlines() or [f"exit status {done.returncode}"])[-1][:300]


_running: set[int] = set()


def _kill(pid: int) -> None:
    # The whole group: sites wrap these programs in scripts.
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)
