"""Waiting for the scheduler without holding up the screen."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from textual.widget import Widget

from gpupick.model import GpupickError

T = TypeVar("T")
_UNNOTICED_S = 0.05


def in_background(owner: Widget, work: Callable[[], T], then: Callable[[T | GpupickError], None]) -> None:
    """On a daemon thread, so that quitting never waits. A quick result is passed on at once, which spares a paint."""
    future: Future[T | GpupickError] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except GpupickError as error:
            future.set_result(error)

    def pass_on_later(done: Future[T | GpupickError]) -> None:
        with contextlib.suppress(RuntimeError):  # the app has quit
            owner.call_later(then, done.result())

    threading.Thread(target=run, daemon=True).start()
    if wait([future], _UNNOTICED_S).done:
        then(future.result())
    else:
        future.add_done_callback(pass_on_later)
