"""`sinfo` in any format that shows GRES or features, as records under scontrol's keys."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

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
_NOT_A_ROW = re.compile(r"\s*(\w+=|\w+\s+= |[-=+ |]*$)|.*[$#>%] *(sinfo|scontrol|cat|$)")
_GPU = re.compile(r"(^|,)(gpu|shard|mps)(:|$)")
_WHOLE_GRES = re.compile(r"(\(null\)|N/A|gpu|[\w.-]+(:[^,:]+?)*?:\d+[KMGTP]?(\([^()]*\))?)(,|$)")
_STATE = re.compile(
    r"(alloc|comp|down|dr[an]|fail|fut|idle|inval|maint|mix|plan|plnd|pow|resv|reserved|unk|boot|npc)[a-z_+]*\W?",
    re.IGNORECASE,
)
_TIME = re.compile(r"(\d+-)?\d+(:\d\d){1,2}|infinite")


def read_tables(text: str) -> Iterator[Record]:
    """One record for each row, which may stand for many nodes. Prompts, titles and other output are passed over."""
    heading: _Heading | None = None
    bare: dict[int, list[list[str]]] = {}
    for line in text.split("\n"):
        if _NOT_A_ROW.match(line):
            heading = heading if not line.strip("-=+ |") else None
        elif labelled := _labelled(line):
            yield from [labelled] * _is_row(labelled)
        elif found := _Heading.of(line):
            heading = found
        elif heading and (row := heading.row(line)):
            yield row
        else:
            cells = _cells(line)
            bare.setdefault(len(cells), []).append(cells)
    for rows in bare.values():
        yield from _without_headings(rows)


def _cells(line: str) -> list[str]:
    delimiter = next((mark for mark in "|\t;" if mark in line), None)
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
    if _GPU.search(gres):
        raise _truncated(gres)
    return False


def _truncated(cell: str) -> UsageError:
    return UsageError(f"a column is cut short at `{cell}`", "print it in full: sinfo -o '%N|%P|%l|%c|%m|%G|%f'")


class _Heading:
    def __init__(self, line: str, names: list[str]) -> None:
        self.keys = [_KEYS.get(name.lower()) for name in names]
        self.delimited = any(mark in line for mark in "|\t;")
        self.starts = [word.start() for word in re.finditer(r"\S+", line)]
        widths = [after - start for start, after in zip(self.starts, self.starts[1:])]
        last = len(line) - self.starts[-1] if line.endswith("  ") else 20 if set(widths) == {20} else 0
        # Only a padded heading shows a column's width.
        self.widths = [width * (width > len(name) + 2) for width, name in zip((*widths, last), names)]

    @classmethod
    def of(cls, line: str) -> _Heading | None:
        names = _cells(line)
        known = sum(name.lower() in _KEYS for name in names)
        plain = all(re.fullmatch(r"[A-Za-z_:()/]+", name) for name in names)
        return (
            cls(line, names) if plain and known and (2 * known > len(names) or (line.isupper() and known > 1)) else None
        )

    def row(self, line: str) -> Record | None:
        cells = _cells(line)
        if not self.delimited:
            self._refuse_full_columns(line)
            if len(cells) != len(self.keys) and all(line[start - 1 : start] == " " for start in self.starts[1:]):
                cells = [line[start:end].strip() for start, end in zip(self.starts, (*self.starts[1:], None))]
        row = {key: cell for key, cell in reversed(list(zip(self.keys, cells))) if key}
        return row if len(cells) == len(self.keys) and _is_row(row) else None

    def _refuse_full_columns(self, line: str) -> None:
        for key, start, width in zip(self.keys, self.starts, self.widths):
            cell, names = line[start : start + width], ("NodeName", "Partitions") * (width == 20)
            # -O runs a full column into the next; -o leaves the space that the format has.
            full = width and len(cell.strip()) >= width - (width != 20) and " " not in cell.strip() and cell[0] != " "
            if full and key in ("Gres", "AvailableFeatures", *names) and line[start - 1 : start] in (" ", ""):
                raise _truncated(cell.strip())


def _without_headings(rows: list[list[str]]) -> Iterator[Record]:
    """`sinfo -h`: columns are told by what they hold, and numbers, which could be anything, are left unread."""
    first = next((index for row in rows for index, cell in enumerate(row) if _GPU.search(cell) and ":" in cell), None)
    if first is None:
        return
    rows = [row for row in rows if _is_row({"Gres": row[first]})]
    keys: list[str | None] = []
    for index, column in enumerate(zip(*rows)):
        key = "Gres" if index == first else _key_of(column, [row[first] for row in rows], keys)
        keys.append(None if key in keys else key)
    if (
        "NodeName" not in keys
        and "AvailableFeatures" not in keys
        and not any("*" in cell for row in rows for cell in row)
    ):
        keys = ["AvailableFeatures" if key == "Partitions" else key for key in keys]
    for row in rows:
        yield {GUESSED: "yes", **{key: cell for key, cell in zip(keys, row) if key}}


def _key_of(column: Sequence[str], gres: Sequence[str], before: Sequence[str | None]) -> str | None:
    def every(pattern: str | re.Pattern[str]) -> bool:
        return all(re.fullmatch(pattern, cell) for cell in column)

    if any(_GPU.search(cell) and ":" in cell for cell in column):
        return "GresUsed"
    for key, pattern in (
        ("State", _STATE),
        ("MaxTime", _TIME),
        ("Avail", "up|down|drain|inact"),
        ("CPUTot", r"\d+(/\d+){3}"),
    ):
        if every(pattern):
            return key
    if every(r"[\d.:/+]+|N/A"):
        return None
    names_its_card = any(cell.lower() in own.lower() for cell, own in zip(column, gres))
    if "NodeName" not in before and not names_its_card and every(r"([\w.-]*(\d|\[[\d,-]+\])[\w.-]*(\[[\d,-]+\])?,?)+"):
        return "NodeName"
    return "AvailableFeatures" if any(re.search(r"[,:(]", cell) for cell in column) else "Partitions"
