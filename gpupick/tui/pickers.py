"""The requirements as things to pick."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical
from textual.content import Content
from textual.message import Message
from textual.widgets import Input, OptionList, Static

from gpupick.editing.draft import Draft
from gpupick.editing.fields import FIELDS, Field
from gpupick.model import Inventory
from gpupick.model.units import printable
from gpupick.tui.dialogs import Dialog

_ALWAYS_SHOWN = 4


class Picker(Static, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "open", "Choose"),
        Binding("right", "step(1)", "Step", key_display="←→"),
        Binding("left", "step(-1)", show=False),
    ]

    @dataclass
    class Stepped(Message):
        field: Field
        step: int

    @dataclass
    class Opened(Message):
        field: Field

    def __init__(self, field: Field, classes: str) -> None:
        super().__init__(classes=classes, name=field.label)
        self.field = field

    def show(self, value: str) -> None:
        field, style = self.field, "bold $text-accent" if value else "dim"
        if field.switch:
            content = Content.assemble(("[x] " if value else "[ ] ", style), field.label)
        else:
            content = Content.assemble(f"{field.label} ", (printable(value or field.unset), style), (" ▾", "dim"))
        if content != self.content:
            self.update(content, layout=False)

    def on_click(self) -> None:
        self.action_open()

    def action_open(self) -> None:
        self.post_message(self.Stepped(self.field, 1) if self.field.switch else self.Opened(self.field))

    def action_step(self, step: int) -> None:
        self.post_message(self.Stepped(self.field, step))


class Pickers(Container):
    def compose(self) -> ComposeResult:
        for index, field in enumerate(FIELDS):
            yield Picker(field, classes="more" if index >= _ALWAYS_SHOWN else "")

    def show(self, draft: Draft, inventory: Inventory | None) -> None:
        for picker in self.query(Picker):
            picker.set_class(not picker.field.means_anything(inventory), "foreign")
            picker.show(picker.field.value(draft))


class ChoiceDialog(Dialog[str]):
    """A list that narrows as one types. What is typed is itself a choice."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("down", "move(1)"), Binding("up", "move(-1)")]

    def __init__(self, field: Field, value: str, matching: Callable[[str], list[str]]) -> None:
        super().__init__()
        self._field, self._value, self._matching = field, value, matching
        self._choices: list[str] = []

    def compose(self) -> ComposeResult:
        free_text = len(self._matching("")) == 1
        with Vertical(classes="dialog narrow") as dialog:
            dialog.border_title, dialog.border_subtitle = self._field.label, "enter choose · esc cancel"
            yield Input(self._value if free_text else "", placeholder="type to search, or a value", compact=True)
            yield OptionList(compact=True)

    def on_mount(self) -> None:
        self.query_one(OptionList).can_focus = False
        self._narrow(self.query_one(Input).value)

    @on(Input.Changed)
    def _typed(self, event: Input.Changed) -> None:
        event.stop()
        self._narrow(event.value)

    def _narrow(self, query: str) -> None:
        self._choices = self._matching(query)
        options = self.query_one(OptionList)
        options.set_options(Content(printable(choice or self._field.unset)) for choice in self._choices)
        options.highlighted = self._choices.index(self._value) if not query and self._value in self._choices else 0

    def action_move(self, step: int) -> None:
        options = self.query_one(OptionList)
        options.highlighted = ((options.highlighted or 0) + step) % len(self._choices)

    @on(Input.Submitted)
    def _submitted(self) -> None:
        self.dismiss(self._choices[self.query_one(OptionList).highlighted or 0])

    @on(OptionList.OptionSelected)
    def _clicked(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._choices[event.option_index])
