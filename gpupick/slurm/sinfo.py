"""`sinfo` in any format that shows GRES or features, as records under scontrol's keys."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gpupick.model import UsageError
from gpupick.slurm.records import Record

_FIELDS = "NodeList Partition Available Time PreemptMode StateLong CPUs Threads Memory Gres GresUsed Features"
QUERY = ("sinfo", "-a", "-e", "-O", ",".join(f"{field}:|" for field in _FIELDS.split()))  # -N would be quadratic
GUESSED = "Guessed"  # marks a row whose columns had no headings
_HEADINGS = {
    "NodeName": "nodelist hostnames hostname node nodehost host",
    "Partitions": "partition",
    "Gres": "gres",
    "GresUsed": "gres_used gresused",
    "AvailableFeatures": "avail_features features feature",
    "ActiveFeatures": "active_features",
    "State": "state",
    "CPUTot": "cpus cpus(a/i/o/t)",
    "ThreadsPerCore": "threads",
    "RealMemory": "memory",
    "NodeCount": "nodes nodes(a/i/o/t)",
    "MaxTime": "timelimit",
    "Avail": "avail",
    "PreemptMode": "preempt_mode",
}
_KEYS = {heading: key for key, headings in _HEADINGS.items() for heading in headings.split()}
_IN_FULL = "sinfo -o '%N|%P|%l|%c|%m|%G|%f'"
_DELIMITERS = "|\t;"
_USUAL_WIDTH = 20  # of a column of `sinfo -O`
_RULE_CHARACTERS = "-=+ |"  # of a line drawn across a table
_NOT_A_ROW = re.compile(
    r"""\s*(\w+= | \w+\s+=[ ] | [-=+ |]*$)    # scontrol's output, a drawn line or an empty one
    | .*[$#>%][ ]*(sinfo|scontrol|cat|$)    # a prompt""",
    re.VERBOSE,
)
_GPU = re.compile(r"(^|,)(gpu|shard|mps)(:|$)")
_WHOLE_GRES = re.compile(r"(\(null\)|N/A|gpu|[\w.-]+(:[^,:]+?)*?:\d+[KMGTP]?(\([^()]*\))?)(,|$)")
_STATE = re.compile(
    r"(alloc|comp|down|dr[an]|fail|fut|idle|inval|maint|mix|plan|plnd|pow|resv|reserved|unk|boot|npc)[a-z_+]*\W?",
    re.IGNORECASE,
)
_TELLING_CONTENTS = {  # of a column with no heading
    "State": _STATE,
    "MaxTime": re.compile(r"(\d+-)?\d+(:\d\d){1,2}|infinite"),
    "Avail": re.compile("up|down|drain|inact"),
    "CPUTot": re.compile(r"\d+(/\d+){3}"),
}
_NUMBERS = re.compile(r"[\d.:/+]+|N/A")
_NODE_LIST = re.compile(r"([\w.-]*(\d|\[[\d,-]+\])[\w.-]*(\[[\d,-]+\])?,?)+")


def read_tables(text: str) -> Iterator[Record]:
    """One record for each row, which may stand for many nodes. Prompts, titles and other output are passed over."""
    heading: _Heading | None = None
    unheaded: dict[int, list[list[str]]] = {}  # by their number of cells
    for line in text.split("\n"):
        if _NOT_A_ROW.match(line):
            if line.strip(_RULE_CHARACTERS):  # a prompt or other output ends the table
                heading = None
        elif labelled := _labelled(line):
            if _is_row(labelled):
                yield labelled
        elif _is_heading(line):
            heading = _Heading(line)
        elif heading and (row := heading.row(line)):
            yield row
        else:
            cells = _cells(line)
            unheaded.setdefault(len(cells), []).append(cells)
    for rows in unheaded.values():
        yield from _without_headings(rows)


def _delimiter(line: str) -> str | None:
    """None for spaces."""
    return next((mark for mark in _DELIMITERS if mark in line), None)


def _cells(line: str) -> list[str]:
    delimiter = _delimiter(line)
    return [cell.strip() for cell in line.strip().removesuffix(delimiter or "").split(delimiter)]


def _labelled(line: str) -> Record:
    """`Node: %n | Gres: %Gres`, where sinfo reads `%G` and leaves the `res`."""
    pairs = re.findall(r"(?:^|[\s|,;])([A-Za-z_]+): +([^\s|;]+)", line)
    row = {_KEYS[label.lower()]: value.rstrip(",") for label, value in pairs if label.lower() in _KEYS}
    if "Gres" in row:
        row["Gres"] = re.sub(r"(?<=[\dKMGTP)])res$", "", row["Gres"])
    return row if row.keys() & {"Gres", "AvailableFeatures"} else {}


def _is_row(row: Record) -> bool:
    """Rather than a heading or a stray line. A GRES that stops short is an error, never a shorter name."""
    gres = row.get("Gres")
    if gres is None:
        return row.get("AvailableFeatures", "").lower() not in _KEYS
    if not _WHOLE_GRES.sub("", gres):
        return True
    if not _GPU.search(gres):
        return False
    if re.match(r"[\w.-]+(:|$)", gres):  # it begins as a GRES does
        raise _truncated(gres)
    raise UsageError(f"cannot tell the columns apart at `{gres}`", f"put `|` between them, and no quotes: {_IN_FULL}")


def _truncated(cell: str) -> UsageError:
    return UsageError(f"a column is cut short at `{cell}`", f"print it in full: {_IN_FULL}")


def _is_heading(line: str) -> bool:
    """Most of its names are known, or two are and it is in capitals."""
    names = _cells(line)
    if not all(re.fullmatch(r"[A-Za-z_:()/]+", name) for name in names):
        return False
    known = [name for name in names if name.lower() in _KEYS]
    return 2 * len(known) > len(names) or (line.isupper() and len(known) > 1)


class _PaddedColumn(NamedTuple):
    key: str | None
    start: int
    width: int

    def cut_text(self, line: str) -> str | None:
        """The text of a cell that fills the column, so that sinfo may have cut it, if the rest could matter."""
        # -O runs a full column into the next; -o leaves the space that the format has.
        if self.width == _USUAL_WIDTH:
            room, keys = self.width, ["Gres", "AvailableFeatures", "NodeName", "Partitions"]
        else:
            room, keys = self.width - 1, ["Gres", "AvailableFeatures"]
        cell = line[self.start : self.start + self.width]
        text = cell.strip()
        fills = len(text) >= room and " " not in text
        aligned = not cell.startswith(" ") and line[self.start - 1 : self.start] in (" ", "")
        return text if self.key in keys and fills and aligned else None


class _Heading:
    def __init__(self, line: str) -> None:
        names = _cells(line)
        self.keys = [_KEYS.get(name.lower()) for name in names]
        self.delimited = _delimiter(line) is not None
        self.starts = [word.start() for word in re.finditer(r"\S+", line)]
        self.padded_columns = [
            _PaddedColumn(key, start, width)
            for name, key, start, width in zip(names, self.keys, self.starts, self._widths(line))
            if width > len(name) + 2  # only a padded heading shows a column's width
        ]

    def _widths(self, line: str) -> list[int]:
        """Without the last column's, where nothing shows it."""
        widths = [after - start for start, after in zip(self.starts, self.starts[1:])]
        if line.endswith("  "):
            widths.append(len(line) - self.starts[-1])
        elif set(widths) == {_USUAL_WIDTH}:  # the padding at the end was lost in copying
            widths.append(_USUAL_WIDTH)
        return widths

    def row(self, line: str) -> Record | None:
        cells = _cells(line) if self.delimited else self._spaced_cells(line)
        if len(cells) != len(self.keys):
            return None
        row: Record = {}
        for key, cell in zip(self.keys, cells):
            if key:
                row.setdefault(key, cell)  # of two columns with one meaning, the first counts
        return row if _is_row(row) else None

    def _spaced_cells(self, line: str) -> list[str]:
        for column in self.padded_columns:
            if text := column.cut_text(line):
                raise _truncated(text)
        cells = _cells(line)
        if len(cells) != len(self.keys) and all(line[start - 1 : start] == " " for start in self.starts[1:]):
            # A cell is empty or holds a space, so the headings' positions tell where each begins.
            return [line[start:end].strip() for start, end in zip(self.starts, (*self.starts[1:], None))]
        return cells


def _without_headings(rows: list[list[str]]) -> Iterator[Record]:
    """`sinfo -h`: columns are told by what they hold, and numbers, which could be anything, are left unread."""
    gres_index = next((index for row in rows for index, cell in enumerate(row) if _lists_gpus(cell)), None)
    if gres_index is None:
        return
    rows = [row for row in rows if _is_row({"Gres": row[gres_index]})]
    keys = _guessed_keys(rows, gres_index)
    for row in rows:
        yield {GUESSED: "yes", **{key: cell for key, cell in zip(keys, row) if key}}


def _lists_gpus(cell: str) -> bool:
    """`gpu` alone is more often a partition or a feature."""
    return bool(_GPU.search(cell)) and ":" in cell


def _guessed_keys(rows: list[list[str]], gres_index: int) -> list[str | None]:
    gres = [row[gres_index] for row in rows]
    keys: list[str | None] = []
    for index, column in enumerate(zip(*rows)):
        key = "Gres" if index == gres_index else _key_of(column, gres, keys)
        keys.append(None if key in keys else key)
    marks_a_default_partition = any("*" in cell for row in rows for cell in row)
    if "NodeName" in keys or "AvailableFeatures" in keys or marks_a_default_partition:
        return keys
    # Plain words beside the GRES, with nothing to say that they are partitions, are taken for features.
    return ["AvailableFeatures" if key == "Partitions" else key for key in keys]


def _key_of(column: Sequence[str], gres: Sequence[str], before: Sequence[str | None]) -> str | None:
    def all_match(pattern: re.Pattern[str]) -> bool:
        return all(pattern.fullmatch(cell) for cell in column)

    if any(map(_lists_gpus, column)):
        return "GresUsed"
    for key, pattern in _TELLING_CONTENTS.items():
        if all_match(pattern):
            return key
    if all_match(_NUMBERS):
        return None
    # `a100` looks like a node's name, but not beside `gpu:a100:4`.
    names_its_card = any(cell.lower() in row_gres.lower() for cell, row_gres in zip(column, gres))
    if "NodeName" not in before and not names_its_card and all_match(_NODE_LIST):
        return "NodeName"
    return "AvailableFeatures" if any(re.search(r"[,:(]", cell) for cell in column) else "Partitions"
