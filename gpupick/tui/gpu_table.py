"""The cluster's kinds of GPU, and how each stands against the need."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from rich.text import Text
from textual import on
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widgets import DataTable

from gpupick.model import Pool
from gpupick.model.units import printable
from gpupick.summary import Row

RowAction = Literal["pin", "strike", "details", "compare"]
_ORDERS: dict[str, Callable[[Row], float | str]] = {
    "VRAM": lambda row: -(row.pool.vram_gb or 0),
    "FP64": lambda row: -(row.pool.fp64_tflops or 0),
    "Free": lambda row: -(row.free or 0),
    "Card": lambda row: row.pool.label,
    "Arch": lambda row: -min((card.compute_capability or 0 for card in row.pool.cards), default=0),
}
_COLUMNS = ("", "Card", "VRAM", "FP64", "Arch", "Split", "Free", "Q", "")
_ROOMY = 110  # columns


class GpuTable(DataTable[Text]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "screen.finish", "Print", key_display="enter"),
        Binding("p", "choose('pin')", "Pin"),
        Binding("x", "choose('strike')", "Strike"),
        Binding("d", "choose('details')", "Details"),
        Binding("space", "mark", "Mark"),
        Binding("c", "choose('compare')", "Compare"),
        Binding("s", "next_order", "Sort"),
    ]

    @dataclass
    class Chosen(Message):
        action: RowAction
        row: Row
        marked: Sequence[Row]

    def __init__(self) -> None:
        super().__init__(cursor_type="row", cell_padding=0, show_cursor=False)
        self.shown: list[Row] = []
        self._order = "VRAM"
        self._marked: set[tuple[str, float | None]] = set()

    def show(self, rows: Sequence[Row]) -> None:
        current = _identity(self.shown[self.cursor_row].pool) if self.shown and self.show_cursor else None
        self.shown = sorted(rows, key=lambda row: (not row.reached, not row.fits, _ORDERS[self._order](row)))
        self.clear(columns=True)
        cells = [self._cells(row) for row in self.shown]
        gap = 2 if self.size.width >= _ROOMY else 1
        for index, name in enumerate(_COLUMNS):
            heading = f"{name}▾" if name == self._order else name
            width = max([len(heading), *(row[index].cell_len for row in cells)])
            self.add_column(Text(heading), width=width + gap, key=name or str(index))
        self.add_rows(cells)
        self.move_cursor(row=next((i for i, row in enumerate(self.shown) if _identity(row.pool) == current), 0))

    def on_focus(self) -> None:
        self.show_cursor = True

    def on_blur(self) -> None:
        self.show_cursor = not self.screen.is_current  # a dialog about the row leaves it marked

    def on_resize(self) -> None:
        self.show(self.shown)

    def _cells(self, row: Row) -> list[Text]:
        pool = row.pool
        if self.size.width >= _ROOMY:
            bar_width, size, sharing = 12, row.vram.rjust(7), row.sharing
        else:
            bar_width, size, sharing = 4, row.vram.replace(" GB", "G").rjust(4), row.sharing[:3]
        colours = self.app.theme_variables
        good, primary = (colours[name].removeprefix("ansi_") for name in ("success", "primary"))
        style, verdict_style, bar_style = ("", f"bold {good}", primary) if row.fits else ("dim", "dim", "")
        mark = "*" if _identity(pool) in self._marked else " "
        vram = _bar(pool.vram_gb, max(other.pool.vram_gb or 0 for other in self.shown), bar_width)
        fp64 = _bar(pool.fp64_tflops, max(other.pool.fp64_tflops or 0 for other in self.shown), bar_width)
        return [
            Text.assemble(mark, (row.verdict, verdict_style)),
            Text(printable(pool.label), style="bold" if row.reached else style),
            Text.assemble(size, " ", (vram, bar_style), style=style),
            Text.assemble(row.fp64.rjust(4), " ", (fp64, bar_style), style=style),
            Text(printable(row.architecture), style=style),
            Text(sharing, style=style),
            Text(row.free_of_total, style=good if row.fits and row.free else style),
            Text(row.queued, style=style),
            Text(printable(row.reason).replace("`", ""), style="italic" if row.fits else style),
        ]

    def action_choose(self, action: RowAction) -> None:
        if self.shown:
            marked = {_identity(row.pool): row for row in self.shown if _identity(row.pool) in self._marked}
            self.post_message(self.Chosen(action, self.shown[self.cursor_row], list(marked.values())))

    def action_mark(self) -> None:
        if self.shown:
            self._marked ^= {_identity(self.shown[self.cursor_row].pool)}
            self.show(self.shown)

    def action_next_order(self) -> None:
        names = list(_ORDERS)
        self._order = names[(names.index(self._order) + 1) % len(names)]
        self.show(self.shown)

    @on(DataTable.HeaderSelected)
    def _sort_by_header(self, event: DataTable.HeaderSelected) -> None:
        if _COLUMNS[event.column_index] in _ORDERS:
            self._order = _COLUMNS[event.column_index]
            self.show(self.shown)

    @on(DataTable.RowSelected)
    def _open_clicked_row(self) -> None:
        self.action_choose("details")


def _identity(pool: Pool) -> tuple[str, float | None]:
    return pool.label, pool.vram_gb


def _bar(value: float | None, most: float, width: int) -> str:
    """In halves of a cell, so that a short bar still tells 10% from 25%."""
    halves = math.ceil(2 * width * value / most - 0.4) if value else 0  # rounds up, but not for a sliver
    return ("━" * (halves // 2) + "╸" * (halves % 2)).ljust(width)
