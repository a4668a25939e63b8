"""What nvidia-smi prints: its list (`-L`), a query as CSV, or its usual table."""

from __future__ import annotations

import re
from typing import NamedTuple

QUERY = ("nvidia-smi", "--query-gpu=name,memory.total", "--format=csv")
_LISTED = re.compile(r"\bGPU (\d+): (.+?) \(UUID: [^)]*\)(\s+MIG )?")
_IN_TABLE = re.compile(
    r"\| +(?P<index>\d+) +(?P<name>[^|\n]+?) +(?:On|Off|N/A) *\| *[0-9A-Fa-f:]+\.\d[^\n]*"
    r"(?:\n[^\n]*?/ *(?P<mib>\d{1,9})MiB[^\n]*)?"
    r"(?P<sliced>(?:\n\|[^\n]*){1,2}? Enabled *\|)?"
)
_MEMORY = re.compile(r"(\d{1,9})(?: MiB)?")
_NAME_AND_MEMORY = re.compile(r"[A-Za-z][^,:]*, *(?:\d{4,9}(?: MiB)?|\[[^\],]*\])")
_HEADINGS = {"name": "name", "gpu_name": "name", "memory.total": "memory", "memory.total [MiB]": "memory"}


class ShownGpu(NamedTuple):
    name: str  # the driver's; the table cuts a long one and ends it with `...`
    memory_mib: int | None = None
    sliced: bool = False  # by MIG


def shown_gpus(text: str) -> list[ShownGpu]:
    """One for each GPU of the node; none if the text is not nvidia-smi's."""
    # By index, since each task of a job prints the same GPUs.
    listed = {index: ShownGpu(name, None, bool(slices)) for index, name, slices in _LISTED.findall(text)}
    in_table = {
        row["index"]: ShownGpu(row["name"], _mib(row["mib"] or ""), bool(row["sliced"]))
        for row in _IN_TABLE.finditer(text)
    }
    return list((in_table or listed).values()) or _queried(text)


def _queried(text: str) -> list[ShownGpu]:
    if "\n" not in text.strip():  # `$(nvidia-smi ...)` without quotes
        text = re.sub(r"(?<=MiB) (?=\w)|(?<=\]) (?=\w)", "\n", text)
    lines = [line.strip() for line in text.splitlines()]
    rows = [[cell.strip() for cell in line.split(",")] for line in lines if line and not line.startswith("srun:")]
    heading = next((row for row in rows if any(_HEADINGS.get(cell) == "name" for cell in row)), None)
    if heading is None:
        return [_from_cells(*row) for row in rows if _NAME_AND_MEMORY.fullmatch(",".join(row))]
    keys = [_HEADINGS.get(cell) for cell in heading]
    below = [row for row in rows[rows.index(heading) :] if len(row) == len(heading) and row != heading]
    of_one_task = below[: len(below) // rows.count(heading)]
    cells = (dict(zip(keys, row)) for row in of_one_task)
    return [_from_cells(row["name"], row.get("memory", "")) for row in cells]


def _from_cells(name: str, memory: str) -> ShownGpu:
    """A job that has only a slice may not see the card's memory."""
    return ShownGpu(name, _mib(memory), sliced=memory == "[Insufficient Permissions]")


def _mib(cell: str) -> int | None:
    found = _MEMORY.fullmatch(cell)
    return int(found[1]) if found else None
