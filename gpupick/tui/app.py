"""The application: it owns the terminal and the result, and leaves the work to the one screen."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.filter import LineFilter

from gpupick.api import Answer
from gpupick.editing.draft import Draft
from gpupick.sources import Source
from gpupick.tui import terminal
from gpupick.tui.screen import PickScreen


class PickApp(App[tuple[Answer, str]]):
    TITLE = "gpupick"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "interrupt", show=False, priority=True),
        Binding("ctrl+q", "quit", "Quit", priority=True),
    ]

    def __init__(self, draft: Draft, source: Source, demo_if_absent: bool = True, path: str | None = None) -> None:
        self._extra_filters = [] if terminal.speaks_utf8() else [terminal.AsciiFilter()]
        theme = terminal.theme_name()  # before Textual takes NO_COLOR out of the environment
        super().__init__(ansi_color=theme.startswith("ansi"))
        self.theme = theme
        self.animation_level = "none"  # every frame crosses an SSH link
        self.main = PickScreen(draft, source, demo_if_absent, path)

    def get_default_screen(self) -> PickScreen:
        return self.main

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._extra_filters]

    def action_interrupt(self) -> None:
        self.exit(return_code=130)
