"""The request as it will be printed, with the findings beside it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.widgets import OptionList, Static

from gpupick.model import Finding
from gpupick.render import DEFAULT_FORM, FORM_NAMED
from gpupick.tui.text import prose

_MARKS = {"error": ("x ", "$text-error"), "warning": ("! ", "$text-warning"), "hint": ("· ", "dim")}


class Preview(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "step(1)", "Tab", key_display="←→"),
        Binding("left", "step(-1)", show=False),
    ]

    class Switched(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.forms: Sequence[str] = (DEFAULT_FORM,)
        self.form = DEFAULT_FORM

    def compose(self) -> ComposeResult:
        yield _Tabs()
        with VerticalScroll():
            yield Static(id="text")

    def show(self, text: Content) -> None:
        tabs = ((_tab(form), "bold reverse $text-primary" if form == self.form else "dim") for form in self.forms)
        self.query_one(_Tabs).update(Content.assemble(*tabs), layout=False)
        self.query_one("#text", Static).update(text)

    def action_step(self, step: int) -> None:
        self.switch(self.forms[(self.forms.index(self.form) + step) % len(self.forms)])

    def switch(self, form: str) -> None:
        self.form = form
        self.post_message(self.Switched())

    def on_click(self, event: events.Click) -> None:
        if isinstance(event.widget, _Tabs):
            edge = event.widget.content_region.x
            for form in self.forms:
                edge += len(_tab(form))
                if event.screen_x < edge:
                    self.switch(form)
                    return


class _Tabs(Static):
    pass


def _tab(form: str) -> str:
    return f" {FORM_NAMED[form].label} "


class Findings(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "select", "Apply")]

    @dataclass
    class Chosen(Message):
        finding: Finding

    def __init__(self) -> None:
        super().__init__(compact=True)
        self.findings: Sequence[Finding] = ()

    def show(self, findings: Sequence[Finding]) -> None:
        self.findings = findings
        first_fix = self.fixable()
        self.set_options(_entry(finding, finding is first_fix, self.size.width - 3) for finding in findings)

    def on_resize(self) -> None:
        self.show(self.findings)

    def fixable(self) -> Finding | None:
        """The one that the fix key applies: the highlighted one, or else the first that has a fix."""
        start = self.highlighted if self.has_focus else None
        return next((finding for finding in self.findings[start:] if finding.better_need), None)

    def on_focus(self) -> None:
        if self.findings and self.highlighted is None:
            self.highlighted = 0

    @on(OptionList.OptionSelected)
    def _selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        self.post_message(self.Chosen(self.findings[event.option_index]))


def _entry(finding: Finding, has_key: bool, width: int) -> Content:
    mark, style = _MARKS[finding.level]
    entry = prose(finding.message, "" if finding.level == "hint" else style)
    if finding.fix and finding.code != "nearest-need":
        entry += prose(f"; {finding.fix}", "dim")
    if has_key:
        entry += Content.styled(" (^f)", "bold $text-accent")
    return Content.styled(mark, f"bold {style}") + Content("\n  ").join(entry.wrap(max(width, 10)))
