"""Dry runs from the screen. They are made on a key, and never as the user types."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from textual.app import App

from gpupick import api
from gpupick.model import Finding, GpupickError
from gpupick.sources import Source
from gpupick.tui.dialogs import TextDialog
from gpupick.tui.text import prose
from gpupick.tui.threads import result_or_error

Use = Callable[[api.Answer, str], object]  # prints, copies, saves or tests an answer in a form


class Asking(NamedTuple):
    app: App[Any]
    source: Source
    tell: Callable[[GpupickError], None]

    async def past_the_filter(self, plain: api.Answer, form: str, use: Use) -> None:
        result = await result_or_error(partial(api.verified, plain, form, self.source))
        self.app.clear_notifications()
        if isinstance(result, GpupickError):
            self.tell(result)
        elif result.request:
            use(result, form)
        else:
            self._show(result.findings[0])

    async def show_reply(self, answer: api.Answer, form: str) -> None:
        """Behind a filter, the answer has the reply already."""
        known = next((finding for finding in answer.findings if finding.code in ("accepted", "refused")), None)
        result = known or await result_or_error(partial(api.ask_scheduler, answer, self.source, form))
        if isinstance(result, GpupickError):
            self.tell(result)
        else:
            self._show(result)

    def _show(self, reply: Finding) -> None:
        title = "Refused" if reply.code == "refused" else "Accepted; nothing was submitted"
        self.app.push_screen(TextDialog(title, prose("\n\n".join(filter(None, (reply.message, reply.fix))))))
