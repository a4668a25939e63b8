"""Small windows over the screen: text to read, a question, a path."""

from __future__ import annotations

from typing import ClassVar, TypeVar

from rich.console import RenderableType
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Static

from gpupick.model.units import printable

T = TypeVar("T")


class Dialog(ModalScreen[T]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:  # outside the window
            self.dismiss()


class TextDialog(Dialog[str]):
    """Returns the key of the button pressed. Enter and Escape press none, so nothing is done unread."""

    def __init__(self, title: str, body: Content | RenderableType, buttons: dict[str, str] | None = None) -> None:
        super().__init__()
        self._title, self._body, self._buttons = title, body, buttons or {}

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = Content(printable(self._title)), "esc close"
            with VerticalScroll():
                yield Static(self._body, id="body")
            if self._buttons:
                with Horizontal(classes="buttons"):
                    for key, label in self._buttons.items():
                        yield Button(Content(f"{key}  {label}"), name=key, compact=True)

    def on_key(self, event: events.Key) -> None:
        if event.key in self._buttons or (event.key in ("enter", "q", "f1") and not isinstance(self.focused, Button)):
            event.stop()
            self.dismiss(event.key if event.key in self._buttons else None)

    @on(Button.Pressed)
    def _pressed(self, event: Button.Pressed) -> None:
        self.dismiss(event.button.name)


class PathDialog(Dialog[str]):
    def __init__(self, path: str) -> None:
        super().__init__()
        self._path = path

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog narrow") as dialog:
            dialog.border_title, dialog.border_subtitle = "Save as", "enter save · esc cancel"
            yield Input(self._path, compact=True)
            yield Static("An existing script keeps all but its GPU request.", classes="note")

    @on(Input.Submitted)
    def _submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value.strip())
