"""`sinfo` in any format that shows GRES or features, as records under scontrol's keys.

A line is read, or is plainly not sinfo's, or is refused: a row that was passed over could hide an unfit GPU.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from gpupick.slurm.pasted.columns import cells_of, columns_asked_for, is_heading, row_delimiter
from gpupick.slurm.pasted.guessing import guessed_columns
from gpupick.slurm.pasted.layouts import Delimited, Headed, Labelled, Layout, MisfitError
from gpupick.slurm.pasted.lines import Line, lines_of
from gpupick.slurm.records import GUESSED, Record, names_in

_FIELDS = "NodeList Partition Available Time PreemptMode StateLong CPUs Threads Memory Gres GresUsed Features"
QUERY = ("sinfo", "-a", "-e", "-O", ",".join(f"{name}:|" for name in _FIELDS.split()))  # -N would be quadratic
_CLUSTER = re.compile(r"\s*CLUSTER: (\S+)\s*")  # above each table of `sinfo -M`
_OF_JOBS = re.compile(r"\bJOB_?ID\b", re.IGNORECASE)


@dataclass
class _Section:
    """What stands between one prompt or heading and the next."""

    command: str = ""
    heading: Line | None = None
    runs: list[list[Line]] = field(default_factory=lambda: [[]])  # of lines with no gap between them

    @property
    def lines(self) -> list[Line]:
        return [line for run in self.runs for line in run]


def read_tables(text: str) -> Iterator[Record]:
    return rows_in(lines_of(text, "sinfo"))


def rows_in(lines: Sequence[Line]) -> Iterator[Record]:
    """One record for each row, which may stand for many nodes. Prompts, remarks and other output are passed over."""
    _require_one_cluster((line, named[1]) for line in lines if (named := _CLUSTER.fullmatch(line.text)))
    for section in _sections(lines):
        if not (section.heading and _OF_JOBS.search(section.heading.text)):
            yield from _table(section)


def _sections(lines: Sequence[Line]) -> Iterator[_Section]:
    section = _Section()
    for line in lines:
        if line.is_prompt or line.is_keyed or line.is_setting:
            yield section
            section = _Section(command=line.text)
        elif line.is_gap:
            section.runs.append([])
        elif line.is_filler or _CLUSTER.fullmatch(line.text):
            continue
        elif is_heading(line.text) or (line.text.isupper() and _OF_JOBS.search(line.text)):
            _require_whole_heading(section, line)
            yield section
            section = _Section("" if section.heading else section.command, line)
        else:
            section.runs[-1].append(line)
    yield section


def _require_whole_heading(above: _Section, line: Line) -> None:
    """A title such as `Nodes` may stand above a heading, but not one in sinfo's capitals."""
    no_rows_between = all(between.text.isupper() for between in above.lines)
    if above.heading and no_rows_between and above.heading.text.isupper() and above.heading.text != line.text:
        raise line.refusal(f"the heading goes on at `{line.excerpt}`; the text may be wrapped")


def _table(section: _Section) -> list[Record]:
    layout, guessed = _layout(section)
    rows: dict[Line, Record] = {}
    for index, run in enumerate(section.runs):
        rows.update(_rows(run, layout, under_heading=index == 0 and section.heading is not None))
    _require_one_cluster((line, row["Cluster"]) for line, row in rows.items() if names_in(row.get("Cluster", "")))
    _require_one_gres_each(rows)
    telling = (row for row in rows.values() if row.keys() - {"NodeName"})  # `sinfo -R` only names nodes
    return [{**row, GUESSED: "yes"} if guessed else row for row in telling]


def _layout(section: _Section) -> tuple[Layout, bool]:
    """And whether its columns are guessed."""
    asked_for = columns_asked_for(section.command)
    if section.heading:
        return Headed(section.heading.text, asked_for), False
    lines = [line for line in section.lines if not line.is_remark]
    if labelled := next((layout for layout in map(Labelled, lines) if layout.tells_of_gpus), None):
        return labelled, False
    first = next((line for line in lines if line.shows_gpus), lines[0] if lines and asked_for else None)
    if first is None:
        return Delimited((), None), False
    delimiter = row_delimiter(first.text)
    rows = [cells_of(line.text.rstrip().removesuffix(delimiter or ""), delimiter) for line in lines]
    width = len(rows[lines.index(first)])
    if len(asked_for) == width or (delimiter == "," and 1 < len(asked_for) < width):
        return Delimited(asked_for, delimiter), False
    return Delimited(guessed_columns([row for row in rows if len(row) == width]), delimiter), True


def _rows(run: Sequence[Line], layout: Layout, under_heading: bool) -> dict[Line, Record]:
    """A line that does not fit is refused if it touches the table, as each piece of a wrapped row does."""
    rows: dict[Line, Record] = {}
    misfits: dict[Line, MisfitError] = {}
    for line in run:
        try:
            row = layout.row(line)
        except MisfitError as misfit:
            misfits[line] = misfit
        else:
            is_a_few_words = not re.search(r"[\d(|]", line.text) and (line.is_remark or not (rows or under_heading))
            if not (is_a_few_words and row):
                rows[line] = row
    in_table = [under_heading, *(line in rows for line in run), False]
    for line, above, below in zip(run, in_table, in_table[2:]):
        if line in misfits and _is_of_the_table(line, touches=above or below):
            raise line.refusal(str(misfits[line]))
    return rows


def _is_of_the_table(line: Line, touches: bool) -> bool:
    if line.is_remark:
        return touches and line.shows_gpus
    return touches or line.shows_gpus


def _require_one_cluster(named: Iterable[tuple[Line, str]]) -> None:
    first = None
    for line, name in named:
        first = first or name
        if name != first:
            raise line.refusal(f"a second cluster, `{name}`, begins here", "give the output of one cluster at a time")


def _require_one_gres_each(rows: dict[Line, Record]) -> None:
    """Names that were cut to one width make several nodes look like one."""
    seen: dict[str, str] = {}
    for line, row in rows.items():
        name, gres = row.get("NodeName"), row.get("Gres", "")
        if name and seen.setdefault(name, gres) != gres:
            raise line.refusal(f"`{name}` stands above with another GRES; its name may be cut short")
