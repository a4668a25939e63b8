"""Blocking work that a Textual worker can await, and abandon."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from gpupick.model import GpupickError

T = TypeVar("T")


async def result_or_error(work: Callable[[], T]) -> T | GpupickError:
    """Even a bug in a reader becomes a message, so that the screen keeps what the user has typed."""
    try:
        return await _on_daemon_thread(work)
    except GpupickError as error:
        return error
    except Exception as error:
        return GpupickError(f"unexpected {type(error).__name__}: {error}", "this is a bug in gpupick; please report it")


async def _on_daemon_thread(work: Callable[[], T]) -> T:
    """Not `@work(thread=True)`: Python joins those threads on exit, so quitting would wait for a hung scheduler."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()  # so that a cancelled worker only stops waiting for it

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)
