"""Finding scontrol's entries in a paste. A word that wrapping has broken would be read as a shorter one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from gpupick.model import UsageError
from gpupick.slurm.pasted.columns import is_heading
from gpupick.slurm.pasted.lines import Line, lines_of
from gpupick.slurm.records import Record
from gpupick.slurm.scontrol import records_in

_START = re.compile(r"^(?=[ \t]*(?:NodeName|PartitionName)=)", re.MULTILINE)
_LAST_KEYS = "Reason=|Comment=|Extra=|JobId="  # free text, or another kind of entry: nothing after them is read
_WORDS = re.compile(
    rf"""(?:\s*(?:
      OS=.*?(?=\sRealMemory=)                                                   # these values hold spaces
    | (?:OS|(?:Boot|SlurmdStart|LastBusy|ResumeAfter)Time)=[^=\n]*(?=\n\s|[ ][A-Z]\w*=|\n?\Z)
    | (?!{_LAST_KEYS})[A-Z]\w*=\S*
    | \[?\.\.\.\]?(?!\S)                                                        # lines left out
    ))*""",
    re.VERBOSE | re.DOTALL,
)
_LAST_KEY = re.compile(_LAST_KEYS)
# The rest of such a value looks like a key of its own.
_OPEN_LIST = re.compile(r"^.*\b(?:JobDefaults|TRESBillingWeights)=\S*(?=\n(?!DefMemPer[CN]|ResumeTimeout)\S)", re.M)
_FIX = "save the output whole to a file: scontrol -d show node > FILE"


class Entries(NamedTuple):
    records: list[Record]
    around: list[list[Line]]  # each stretch of other text


def read_entries(text: str, source: str) -> Entries:
    before, *chunks = _START.split(text)
    entries = Entries([], [lines_of(before, source)])
    number = 1 + before.count("\n")
    for chunk in chunks:
        words, after = _split(chunk, source, number)
        entries.records.extend(_whole_records(words, Line(source, number, "")))
        if after:
            entries.around.append(after)
        number += chunk.count("\n")
    for lines in entries.around:
        _require_whole_settings(lines)
    return entries


def _split(chunk: str, source: str, first: int) -> tuple[str, list[Line]]:
    """An entry's words, and the lines that follow it."""
    end = next(_WORDS.finditer(chunk)).end()
    words, rest = chunk[:end], chunk[end:]
    if words.lstrip().startswith("PartitionName=") and (broken := _OPEN_LIST.search(words)):
        raise _broken(lines_of(chunk, source, first)[words.count("\n", 0, broken.end()) + 1])
    if not rest.strip():
        return words, []
    lines = lines_of(chunk, source, first)
    last_of_entry = words.count("\n")
    breaks = rest[: len(rest) - len(rest.lstrip())].count("\n")
    stray = lines[last_of_entry + breaks]
    ends_well = _LAST_KEY.match(rest.lstrip()) or (breaks > 0 and _is_other_text(stray, after_a_gap=breaks > 1))
    if not ends_well:
        raise _broken(stray)
    return words, lines[last_of_entry + 1 :]


def _is_other_text(line: Line, after_a_gap: bool) -> bool:
    if line.is_prompt or line.is_gap or line.is_filler or line.is_setting or line.is_remark:
        return True
    if after_a_gap:
        return "=" not in line.text
    return is_heading(line.text) and len(line.text.split("|" if "|" in line.text else None)) > 1


def _broken(line: Line) -> UsageError:
    return line.refusal(f"`{line.excerpt}` is not as scontrol prints it; the text may be wrapped", _FIX)


def _whole_records(words: str, first: Line) -> Iterator[Record]:
    for record in records_in(words):
        name, gres = record.get("NodeName"), record.get("Gres", "(")
        if name is not None and ("State" not in record or gres.count("(") != gres.count(")") or "[" in name):
            raise first.refusal(f"the entry for node `{name}` is cut short or is not from `scontrol`", _FIX)
        yield record


def _require_whole_settings(lines: list[Line]) -> None:
    """Of `scontrol show config`. Only the longest lines can have been wrapped."""
    width = max(len(line.text) for line in lines)
    for line, following in zip(lines, lines[1:]):
        goes_on = not (following.is_setting or following.is_gap or following.is_prompt or following.is_remark)
        lost_its_key = following.text.lstrip().startswith("= ")
        if lost_its_key or (len(line.text) == width and line.is_setting and goes_on):
            raise _broken(following)
