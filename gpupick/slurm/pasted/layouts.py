"""How one table's lines fall into cells, and the checks that a line is a whole row of it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Protocol

from gpupick.model import UsageError
from gpupick.model.hostlist import expand
from gpupick.slurm.pasted.columns import (
    USUAL_WIDTH,
    Column,
    cells_of,
    column_under,
    heading_delimiter,
    key_of,
    may_hold,
)
from gpupick.slurm.pasted.lines import Line, shortened
from gpupick.slurm.records import MAYBE_CUT, Record, names_in, node_count

_LISTS = ("Gres", "AvailableFeatures")  # what is cut from these could change the card
_NAMES = ("NodeName", "Partitions")
_FREE_TEXT = ("REASON", "COMMENT", "EXTRA")
_OFTEN_EMPTY = (*_FREE_TEXT, "RESERVATION", "NODELIST", "HOSTNAMES")
_GLIMPSE = "AVAIL_FE"  # all that `sinfo -Nl` shows of the features
_LABELLED = re.compile(r"(?:^|[\s|,;])([A-Za-z_]+): +([^\s|;]+)")


class MisfitError(Exception):
    """Why a line is no row of a table."""


class Layout(Protocol):
    def row(self, line: Line) -> Record:
        """Raises MisfitError. An empty record stands for a heading."""


def _cut_short(cell: str) -> MisfitError:
    return MisfitError(f"a column is cut short at `{shortened(cell)}`")


def _no_row(line: Line) -> MisfitError:
    return MisfitError(f"`{line.excerpt}` is not a whole row of its table; the text may be wrapped")


class Delimited:
    """Cells between delimiters or spaces."""

    def __init__(self, columns: Sequence[Column], delimiter: str | None) -> None:
        self.columns, self.delimiter = columns, delimiter

    def row(self, line: Line) -> Record:
        cells = self._cells(line)
        if len(cells) == len(self.columns) + 1 and not cells[-1]:  # a format may end in its delimiter
            cells.pop()
        if len(cells) != len(self.columns):
            raise _no_row(line)
        row: Record = {}
        for column, cell in zip(self.columns, cells):
            if column.key and column.key not in row:  # of two columns with one meaning, the first counts
                row.update(self._read(column.key, cell, fills=len(cell) == column.width))
        _require_every_node(row)
        return row

    def _cells(self, line: Line) -> list[str]:
        cells = cells_of(line.text, self.delimiter)
        last_keys = tuple(column.key for column in self.columns[-2:])
        if self.delimiter == "," and last_keys == _LISTS and len(cells) > len(self.columns):
            last = len(self.columns) - 1  # all that follows the GRES is features
            return [*cells[:last], ",".join(cells[last:])]
        return cells

    def _read(self, key: str, cell: str, fills: bool) -> Record:
        if key == "NodeName" and re.fullmatch(r"[\d/]+", cell):  # under `NODES`, cut to `NODE`
            return {"NodeCount": cell}
        if fills and key in _LISTS and cell != "(null)":
            raise _cut_short(cell)
        countless_gres = key == "Gres" and self.delimiter and re.fullmatch(r"[a-z]\w*", cell)
        if not countless_gres:
            _require_fitting(key, cell)
        return {key: cell, MAYBE_CUT: cell} if fills and key in _NAMES else {key: cell}


class Headed(Delimited):
    """Where cells are padded, the heading also shows where each begins and how wide it may be."""

    def __init__(self, heading: str, asked_for: Sequence[Column]) -> None:
        delimiter = heading_delimiter(heading)
        self.names = cells_of(heading, delimiter)
        if not self.names[-1]:
            self.names.pop()
        self.starts = [] if delimiter else [word.start() for word in re.finditer(r"\S+", heading)]
        self.spans = _spans(heading, self.starts)
        columns = [self._column(index) for index in range(len(self.names))]
        if len(asked_for) == len(columns):
            columns = [Column(own.key or asked.key, asked.width or own.width) for own, asked in zip(columns, asked_for)]
        if not any(column.key == "Gres" for column in columns):
            columns = [Column(None) if name == _GLIMPSE else column for name, column in zip(self.names, columns)]
        super().__init__(columns, delimiter)

    def _column(self, index: int) -> Column:
        name = self.names[index]
        column = column_under(name)
        span = self.spans[index] if index < len(self.spans) else 0
        # Only a padded heading shows a width. `-o` leaves the space that its format has; `-O` leaves none.
        least_padding = 2 if column.key in _NAMES else 3
        if span >= len(name) + least_padding and not column.width:
            return Column(column.key, span if span == USUAL_WIDTH else span - 1)
        return column

    def row(self, line: Line) -> Record:
        row = super().row(line)
        if line.shows_gpus and row.keys().isdisjoint(("Gres", "GresUsed", "AvailableFeatures")):
            raise MisfitError(f"`{line.excerpt}` shows GPUs, but no heading above it is `GRES`")
        return row

    def _cells(self, line: Line) -> list[str]:
        if self.delimiter:
            return super()._cells(line)
        cells = line.text.split()
        if len(cells) == len(self.names):
            return cells
        self._require_apart(line)
        if "RESERVATION" in self.names[:-1] and len(cells) == len(self.names) - 1:  # most nodes are in none
            cells.insert(self.names.index("RESERVATION"), "")
            return cells
        if self.names[-1] in _FREE_TEXT and len(cells) > len(self.names) and not self._is_aligned(line):
            return line.text.split(None, len(self.names) - 1)
        return self._by_position(line)

    def _require_apart(self, line: Line) -> None:
        """`-O` runs a cell that it has cut into the next."""
        for name, start, span in zip(self.names, self.starts, self.spans):
            cell = line.text[start : start + span]
            begins_there = line.text[start - 1 : start] in (" ", "")
            if begins_there and span > len(name) + 1 and len(cell) == span and " " not in cell:
                raise _cut_short(cell)

    def _is_aligned(self, line: Line) -> bool:
        return all(line.text[start - 1 : start] in (" ", "") for start in self.starts)

    def _by_position(self, line: Line) -> list[str]:
        """For a row in which a cell is empty or holds a space."""
        cells = [line.text[start:end].strip() for start, end in zip(self.starts, (*self.starts[1:], None))]
        empty = [name for name, cell in zip(self.names, cells) if not cell]
        if self._is_aligned(line) and all(name in _OFTEN_EMPTY for name in empty):
            return cells
        *leading, last = self.names
        if column_under(last).key == "NodeName" and len(line.text.split()) == len(leading):
            return [*line.text.split(), ""]  # a partition with no nodes
        raise _no_row(line)


def _spans(heading: str, starts: Sequence[int]) -> list[int]:
    """From each column's start to the next one's; without the last, where nothing shows it."""
    spans = [after - start for start, after in zip(starts, starts[1:])]
    if starts and heading.endswith("  "):
        spans.append(len(heading) - starts[-1] + 1)  # no space follows the last column
    elif set(spans) == {USUAL_WIDTH}:  # the padding at the end was lost in copying
        spans.append(USUAL_WIDTH)
    return spans


class Labelled:
    """`Node: %n | Gres: %Gres`, where sinfo reads `%G` and leaves the `res`."""

    def __init__(self, first: Line) -> None:
        self.labels = [label for label, _ in _LABELLED.findall(first.text)]

    @property
    def tells_of_gpus(self) -> bool:
        return any(key_of(label) in _LISTS for label in self.labels)

    def row(self, line: Line) -> Record:
        pairs = _LABELLED.findall(line.text)
        if [label for label, _ in pairs] != self.labels:
            raise _no_row(line)
        row = {key: value.rstrip(",") for label, value in pairs if (key := key_of(label))}
        if "Gres" in row:
            row["Gres"] = re.sub(r"(?<=[\dKMGTPS)])res$", "", row["Gres"])
        if all(key_of(row[key]) == key for key in row.keys() & _LISTS):
            return {}
        for key, cell in row.items():
            _require_fitting(key, cell)
        return row


def _require_fitting(key: str, cell: str) -> None:
    if key == "NodeName" and cell.count("[") > cell.count("]"):
        raise _cut_short(cell)
    if may_hold(key, cell):
        return
    stops_early = cell.endswith(",") or (key == "Gres" and re.match(r"[\w.-]+:", cell) and "IDX:" not in cell)
    if stops_early:
        raise _cut_short(cell)
    raise MisfitError(f"cannot tell the columns apart at `{shortened(cell)}`; the text may be wrapped")


def _require_every_node(row: Record) -> None:
    if "NodeName" not in row:
        return
    try:
        named = len(expand(",".join(names_in(row["NodeName"].replace("n/a", "")))))
    except UsageError as error:
        raise MisfitError(error.message) from None
    counted = node_count(row)
    if counted is None and not named and names_in(row.get("Gres", "")):
        raise MisfitError("the row names no node; the text may be wrapped")
    if counted is not None and counted > named:
        raise MisfitError(f"the row counts {counted} nodes but names {named}; it may be cut short or wrapped")
