"""The one screen. It holds the draft and the cluster, and passes values between the panes."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Footer, Input, Static

from gpupick import api
from gpupick.editing import history
from gpupick.editing.completion import completions
from gpupick.editing.draft import Draft
from gpupick.model import Finding, GpupickError, Inventory, NeedError, NoClusterError
from gpupick.model.units import duration, printable
from gpupick.plan.validity import require_known_names
from gpupick.render import FORM_NAMED
from gpupick.sources import Source
from gpupick.summary import Row, cluster_title, gpu_totals, rows
from gpupick.tui import pages, terminal
from gpupick.tui.asking import Asking, Use
from gpupick.tui.dialogs import TextDialog
from gpupick.tui.gpu_table import GpuTable
from gpupick.tui.need_box import NeedBox
from gpupick.tui.pickers import ChoiceDialog, Picker, Pickers
from gpupick.tui.preview import Findings, Preview
from gpupick.tui.save_flow import start_saving
from gpupick.tui.text import highlighted, problem, prose
from gpupick.tui.threads import result_or_error


class PickScreen(Screen[None]):
    AUTO_FOCUS = "NeedBox"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "finish", "Print", key_display="enter"),
        Binding("ctrl+y", "copy", "Copy"),
        Binding("ctrl+s", "save", "Save"),
        Binding("ctrl+t", "ask", "Test"),
        Binding("ctrl+n", "next_form", "View"),
        Binding("f2", "more", "More"),
        Binding("f1", "help", "Help"),
        Binding("ctrl+f", "fix", show=False),
        Binding("ctrl+r", "reload", show=False),
        Binding("escape", "app.focus('need')", show=False),
    ]

    def __init__(self, draft: Draft, source: Source, demo_if_absent: bool, path: str | None) -> None:
        super().__init__()
        self._path = path  # of the script that was opened
        self.draft, self.source, self._demo_if_absent = draft, source, demo_if_absent
        self.inventory: Inventory | None = None
        self.answer: api.Answer | None = None
        self.shown: api.Answer | None = None  # the answer, or its export when the preview is on that tab
        self._error: GpupickError | None = None  # in the need or the job; the last good answer stays
        self._read_error: GpupickError | None = None
        self._reading = self._finish_when_read = False
        self.need_box = NeedBox(draft.words, history.recent_needs())
        self.need_box.id = "need"
        self.table, self.preview, self.findings = GpuTable(), Preview(), Findings()

    def compose(self) -> ComposeResult:
        with Horizontal(id="title"):
            yield Static(id="cluster")
            yield Static(id="totals")
        with Horizontal(id="need-line"):
            yield Static("Need", id="need-label")
            yield self.need_box
        yield Static(id="status")
        yield Pickers()
        yield self.table
        with Horizontal(id="result"):
            yield self.preview
            yield self.findings
        yield Static(id="command")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.table.border_title, self.findings.border_title = "GPUs", "Findings"
        self.set_interval(30, self._show_title)
        self.action_reload()

    # Reading the cluster

    def action_reload(self) -> None:
        if not self._reading:
            self._reading = True
            self._read_cluster()
            self._update()

    @work
    async def _read_cluster(self) -> None:
        self._was_read(await result_or_error(partial(api.survey, self.source, self.draft.catalog)))

    def _was_read(self, result: Inventory | GpupickError) -> None:
        self._reading = False
        if isinstance(result, NoClusterError) and self._demo_if_absent and not self.inventory:
            self._turn_to_demo()
            return
        self._read_error = result if isinstance(result, GpupickError) else None
        if isinstance(result, Inventory):
            self.inventory = self.need_box.completer.inventory = result
        elif self.inventory:
            self.tell(result)
        self._update()
        if self._finish_when_read:
            self._finish_when_read = False
            self.action_finish()

    def _turn_to_demo(self) -> None:
        self.source = replace(self.source, demo=True)
        self._finish_when_read = False  # that Enter was not meant for a made-up cluster
        self.add_class("-no-cluster")
        self.action_reload()

    # Changing the draft

    @on(Input.Changed, "#need")
    def _typed(self) -> None:
        if self.need_box.value != self.draft.words or self._error:
            self._update()

    def _edit(self, change: Callable[[], Draft]) -> None:
        """A change that cannot be made is reported, and leaves all as it was."""
        try:
            draft = change()
            if self.inventory:
                require_known_names(self.inventory, draft.need, draft.job)
        except GpupickError as error:
            self.tell(error)
            return
        self.draft = draft
        self.need_box.show(draft.words)
        self._update()

    @on(Picker.Stepped)
    def _stepped(self, event: Picker.Stepped) -> None:
        self._edit(lambda: event.field.stepped(self.draft, self.inventory, event.step))

    @on(Picker.Opened)
    def _opened(self, event: Picker.Opened) -> None:
        field = event.field

        def chosen(choice: str | None) -> None:
            if choice is not None:
                self._edit(lambda: field.apply(self.draft, choice))

        matching = partial(field.matching, draft=self.draft, inventory=self.inventory)
        self.app.push_screen(ChoiceDialog(field, field.value(self.draft), matching), chosen)

    @on(GpuTable.Chosen)
    def _row_chosen(self, event: GpuTable.Chosen) -> None:
        if event.action == "pin":
            self._pin(event.row)
        elif event.action == "strike":
            self._strike(event.row)
        elif event.action == "details":
            self._show_details(event.row)
        else:
            self._compare(event.row, event.marked)

    def _pin(self, row: Row) -> None:
        if self.inventory:
            self._edit(partial(self.draft.pinned, row.pool, self.inventory))

    def _strike(self, row: Row) -> None:
        self._edit(partial(self.draft.struck, row.pool))

    def _show_details(self, row: Row) -> None:
        def pressed(key: str | None) -> None:
            if key == "p":
                self._pin(row)
            elif key == "x":
                self._strike(row)

        self.app.push_screen(TextDialog(row.pool.title, pages.details(row), {"p": "Pin", "x": "Strike out"}), pressed)

    def _compare(self, row: Row, marked: Sequence[Row]) -> None:
        """The marked cards; one alone is compared with that under the cursor."""
        cards = marked if len(marked) > 1 else list(dict.fromkeys((*marked, row)))
        if len(cards) > 1:
            self.app.push_screen(TextDialog("Side by side", pages.comparison(cards)))
        else:
            self.tell("Mark two or more cards with space, then press c.")

    @on(Findings.Chosen)
    def _finding_chosen(self, event: Findings.Chosen) -> None:
        self._apply(event.finding)

    def action_fix(self) -> None:
        self._apply(self.findings.fixable())

    def _apply(self, finding: Finding | None) -> None:
        if finding and finding.better_need:
            self._edit(partial(self.draft.with_need, finding.better_need))
            self.need_box.focus()
        else:
            self.tell("There is no fix to apply for you here.")

    # Showing

    def _update(self) -> None:
        try:
            draft = self.draft.typed(self.need_box.value)
            if self.inventory:
                self.answer = api.pick(self.inventory, draft.need, draft.job, draft.notes)
            self.draft, self._error = draft, None
        except GpupickError as error:
            self._error = error
        self.need_box.mark(self._error.span if isinstance(self._error, NeedError) else None)
        self._show_title()
        self.query_one("#status", Static).update(self._status(), layout=False)
        self.query_one(Pickers).show(self.draft, self.inventory)
        if self.answer and not self._error:
            self.table.show(rows(self.answer.plan))
        self._show_preview()

    def _show_title(self) -> None:
        title = totals = ""
        if self.inventory:
            title, totals = cluster_title(self.inventory.cluster), gpu_totals(self.inventory)
        if self.has_class("-no-cluster"):
            title = "DEMO: no cluster was found, so this one is made up"
        heading = Content.assemble(("gpupick  ", "bold"), printable(title))
        self.query_one("#cluster", Static).update(heading, layout=False)
        self.query_one("#totals", Static).update(Content(" · ".join(filter(None, (totals, self._freshness())))))

    def _freshness(self) -> str:
        if self._reading:
            return "reading"
        if not (self.inventory and self.inventory.cluster.read_at):
            return ""
        minutes = int(time.time() - self.inventory.cluster.read_at) // 60
        age = f"{duration(minutes)} old" if minutes > 0 else ""
        if self._read_error:
            return f"refresh failed, {age or 'under 1m old'}"
        return age

    def _status(self) -> Content:
        typed = self.need_box.value
        if self._error and (found := completions(typed, self.inventory)):
            start = max(typed.rfind(" "), typed.rfind(",")) + 1
            return prose("`tab` " + "  ".join(text[start:] for text in found), "dim")
        if self._error:
            return problem(self._error)
        if self.answer:
            return prose(self.answer.summary, "$text-success" if self.answer.request else "$text-error")
        return Content("")

    @on(Preview.Switched)
    def _show_preview(self) -> None:
        answer, preview = self.answer, self.preview
        draft, source = self.draft, self.source
        if answer:
            # A manifest could not carry Slurm's options.
            forms = answer.forms if answer.plan.job.options else api.forms_with_export(answer)
            preview.forms = [form for form in forms if FORM_NAMED[form].label]
            if preview.form not in preview.forms:
                preview.form = answer.usual_form if answer.usual_form in forms else preview.forms[0]
            if preview.form in answer.forms:
                self.shown = api.as_remembered(answer, preview.form)
            else:
                self.shown, source = api.export(answer, draft.catalog), Source(offline=True)
            draft = replace(draft, job=self.shown.plan.job)
            self.findings.show(self.shown.findings)
        preview.show(self._preview_text())
        line = draft.command_line(preview.form, source)
        self.query_one("#command", Static).update(Content(printable(f"$ {line}")), layout=False)

    def _preview_text(self) -> Content:
        if self.shown and self.shown.request:
            return highlighted(self.shown.text(self.preview.form) or "")
        if self.answer and self.answer.fits:
            return prose(
                "Nothing fits. The table says why.\n\nPress `^f` for the first of the nearest needs, or choose one."
            )
        if self.answer:
            return prose("This cluster has no GPUs.\n\nTo look around, quit with `^q` and run `gpupick --demo`.")
        if self._reading:
            return prose("Reading the cluster. You can type meanwhile.", "dim")
        error = self._read_error or self._error
        return problem(error) + prose("\n\nPress `^r` to try again, or `^q` to quit.") if error else Content("")

    def tell(self, news: str | GpupickError) -> None:
        self.app.clear_notifications()  # a stack of them would hide a small screen
        if isinstance(news, str):
            self.notify(printable(news), markup=False, timeout=4)
        else:
            self.notify(printable(f"{news.message}; {news.fix}").replace("`", ""), severity="error", markup=False)

    # Getting it out

    def _ready(self) -> api.Answer | None:
        """The answer, if it is to the words in the box and holds a request. Otherwise says why not."""
        self._typed()  # keys may have come faster than their messages
        if self._error or not (self.shown and self.shown.request):
            self.tell(self._error or self._read_error or "There is no request yet.")
            return None
        history.remember(self.draft.words)
        return self.shown

    def _hand_out(self, use: Use) -> None:
        if not (shown := self._ready()):
            return
        if self.answer and api.has_filter(shown.plan.inventory.cluster):
            self.tell("Asking the site's submit filter.")
            self._hand_out_verified(self.answer, use)
        else:
            use(shown, self.preview.form)

    @work(exclusive=True, group="filter")
    async def _hand_out_verified(self, plain: api.Answer, use: Use) -> None:
        await self._asking().past_the_filter(plain, self.preview.form, use)
        self._show_preview()  # with what was learnt

    def _asking(self) -> Asking:
        return Asking(self.app, self.source, self.tell)

    def action_finish(self) -> None:
        if self._reading and not self.inventory:
            self._finish_when_read = True
        else:
            self._hand_out(lambda answer, form: self.app.exit((answer, form)))

    def action_copy(self) -> None:
        self._hand_out(self._copy)

    def _copy(self, answer: api.Answer, form: str) -> None:
        text = answer.text(form) or ""
        self.app.copy_to_clipboard(text)
        terminal.copy_through_tmux(text)
        self.tell("Copied. If your terminal ignores that, Enter prints it.")

    def action_save(self) -> None:
        self._hand_out(lambda answer, form: start_saving(self.app, answer, form, self._path, self.tell))

    def action_ask(self) -> None:
        self._hand_out(lambda answer, form: self.run_worker(self._asking().show_reply(answer, form)))

    def action_next_form(self) -> None:
        self.preview.action_step(1)

    def action_more(self) -> None:
        self.toggle_class("-toggled")

    def action_help(self) -> None:
        self.app.push_screen(TextDialog("Help", pages.HELP))
