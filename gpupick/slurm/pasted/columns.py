"""sinfo's columns: their headings, the format that asks for them, and what each may hold."""

from __future__ import annotations

import csv
import re
from typing import NamedTuple

USUAL_WIDTH = 20  # of a column of `sinfo -O`
_LEAST_OF_A_HEADING = 3  # letters by which one that was cut is still known
_GRES_ENTRY = r"[\w.-]+(?::[^,:\s]+?)*?:\d+[KMGTP]?(?:\([^()]*\))?"
_GRES = rf"\(null\)|N/A|(?:gpu|{_GRES_ENTRY})(?:,(?:gpu|{_GRES_ENTRY}))*"
_FEATURES = r"(?!gpu:\S*\(S:)[^\s\0]*(?<!,)"
_COUNTS = r"\d+K?\+?(?:[/-]\d+K?)*|N/A"


class _Kind(NamedTuple):
    headings: str
    letters: str  # in `sinfo -o`
    fields: str  # in `sinfo -O`
    holds: str


_KINDS = {
    "NodeName": _Kind("nodelist hostnames hostname node nodehost host", "Nn", "nodelist nodehost", r"[\w.,\[\]/-]*"),
    "Partitions": _Kind("partition", "PR", "partition partitionname", r"[^\s()\[\]:=|\"]+"),
    "Gres": _Kind("gres", "G", "gres", rf"(?!.*IDX:)(?:{_GRES})?"),
    "GresUsed": _Kind("gres_used gresused", "", "gresused", r"\S*"),
    "AvailableFeatures": _Kind("avail_features features feature", "f", "features", _FEATURES),
    "ActiveFeatures": _Kind("active_features", "b", "features_act featuresact", _FEATURES),
    "State": _Kind("state statecomplete", "tT", "statecompact statelong statecomplete", r"[A-Za-z_+/]+\W*"),
    "CPUTot": _Kind("cpus cpus(a/i/o/t)", "cC", "cpus cpusstate", rf"{_COUNTS}|[\d/]+"),
    "ThreadsPerCore": _Kind("threads", "Z", "threads", _COUNTS),
    "RealMemory": _Kind("memory", "m", "memory", r"\d+(?:\.\d+)?[KMGT]?B?\+?|N/A"),
    "NodeCount": _Kind("nodes nodes(a/i/o/t) nodes(a/i)", "DFA", "nodes nodeaiot nodeai", _COUNTS),
    "MaxTime": _Kind("timelimit", "l", "time", r"[\d:-]+|(?i:infinite|unlimited|n/a)"),
    "Avail": _Kind("avail", "a", "available", r"(?i:up|down|drain|inact\w*|n/a)"),
    "PreemptMode": _Kind("preempt_mode", "M", "preemptmode", r"\S+"),
    "Cluster": _Kind("cluster", "V", "cluster", r"\S*"),
}
_BY_HEADING = {heading: key for key, kind in _KINDS.items() for heading in kind.headings.split()}
_BY_LETTER = {letter: key for key, kind in _KINDS.items() for letter in kind.letters}
_BY_FIELD = {field: key for key, kind in _KINDS.items() for field in kind.fields.split()}
_HOLDS = {key: re.compile(kind.holds) for key, kind in _KINDS.items()}
_FORMAT_OPTION = re.compile(
    r"""\bsinfo\b.*?\s(?:-[aehlNrs]*([oO])\s*|--([fF])ormat[=\s]+)
    ("[^"]*" | '[^']*' | \S+(?:[ ]%\S+)*)  # a log may have lost its quotes
    (.*)""",
    re.VERBOSE,
)
_REARRANGING = re.compile(r"\|\s*(?:awk|cut|sed|perl|python)")
_COMMA = re.compile(r",(?![^\[(]*[\])])")  # outside brackets


class Column(NamedTuple):
    key: str | None  # scontrol's for the same thing; None if it is not read
    width: int | None = None  # at which sinfo cuts it, where that is known


def key_of(heading: str) -> str | None:
    return _BY_HEADING.get(heading.lower().replace(" ", "_"))


def column_under(heading: str) -> Column:
    """sinfo cuts a heading like any cell, so one that is cut shows its column's width."""
    if key := key_of(heading):
        return Column(key)
    keys = {key for whole, key in _BY_HEADING.items() if whole.upper().startswith(heading)}
    if len(keys) == 1 and len(heading) >= _LEAST_OF_A_HEADING:
        return Column(keys.pop(), len(heading))
    return Column(None)


def may_hold(key: str, cell: str) -> bool:
    return bool(_HOLDS[key].fullmatch(cell))


def is_heading(text: str) -> bool:
    """Most of its names are known, or two are and it is in capitals."""
    names = [name for name in cells_of(text, heading_delimiter(text)) if name]
    if not all(re.fullmatch(r"[A-Za-z_:()/ ]+", name) for name in names):
        return False
    known = [name for name in names if column_under(name).key]
    return 2 * len(known) > len(names) or (text.isupper() and len(known) > 1)


def columns_asked_for(command: str) -> list[Column]:
    """By the format in a line such as `$ sinfo -h -o '%N %30G'`; none if it has none."""
    found = _FORMAT_OPTION.search(command)
    if not found or _REARRANGING.search(found[4]):
        return []
    form = found[3].strip("'\"")
    if (found[1] or found[2]).isupper():
        return [_field_column(field) for field in form.split(",") if field]
    fields = [] if form == "%all" else re.findall(r"%[.#]*(\d{0,6})([A-Za-z])", form)
    return [Column(_BY_LETTER.get(letter), int(width or 0) or None) for width, letter in fields]


def _field_column(field: str) -> Column:
    name, colon, size = field.strip().partition(":")
    digits = re.match(r"\.?(\d{1,6})", size)
    stated = int(digits[1]) if digits else None
    return Column(_BY_FIELD.get(name.lower()), stated if colon else USUAL_WIDTH)


def heading_delimiter(text: str) -> str | None:
    """None for spaces."""
    return next((mark for mark in "|\t;," if mark in text.strip()), None)


def row_delimiter(text: str) -> str | None:
    """Cells hold commas too, so those part columns only where nothing else does."""
    delimiter = heading_delimiter(text)
    parted_by_spaces = re.search(r"[^,\s] +\S", text)
    return None if delimiter == "," and parted_by_spaces else delimiter


def cells_of(text: str, delimiter: str | None) -> list[str]:
    text = text.strip(" ")
    if delimiter is None:
        return text.split()
    if text.startswith("|") and text.endswith("|"):  # a table in Markdown
        text = text[1:-1]
    if text.startswith('"') or f'{delimiter}"' in text:
        cells = next(csv.reader([text[: csv.field_size_limit()].replace("\0", " ")], delimiter=delimiter))
    else:
        cells = _at_commas(text) if delimiter == "," else text.split(delimiter)
    return [cell.strip() for cell in cells]


def _at_commas(text: str) -> list[str]:
    """The entries of one GRES stay together."""
    cells: list[str] = []
    in_gres = False
    for cell in _COMMA.split(text):
        is_entry = bool(re.match(r"[A-Za-z][\w.-]*:", cell))
        cells.append(f"{cells.pop()},{cell}" if in_gres and is_entry else cell)
        in_gres = is_entry
    return cells
