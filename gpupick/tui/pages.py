"""What the dialogs show: help, one card's details, and cards side by side."""

from __future__ import annotations

from collections.abc import Sequence

from rich.table import Table
from rich.text import Text

from gpupick.model.units import printable
from gpupick.summary import Row, compare, pool_facts
from gpupick.tui.text import prose

HELP = prose("""\
`Type what the job needs`, like `fp64 20gb+`, `2x a100 8h`, `ampere or
newer`, `not 3080`, `64gb ram`, `8 cpus`, `2 nodes`, `nvlink` or `mig`.

`enter`  print the request and quit   `tab`  finish a word; next pane
`^y`     copy it                      `↑ ↓`  recent needs
`^s`     save it, or update a script  `f2`   more or fewer pickers
`^t`     ask the scheduler about it   `^n`   next preview tab
`^f`     apply a finding's fix        `^r`   read the cluster again
`^q`     quit without printing        `esc`  back to the need

On a picker: `space` choose, `← →` step. In the table: `p` pin a card,
`x` strike it out, `d` details, `space` mark, `c` compare, `s` sort.

`VRAM` is the GPU's own memory; `host memory` (RAM) is the node's. Asking
for one gives none of the other, and a job over its RAM is killed.
`FP64` is double precision, in TFLOPS. Simulation codes need it, and
gaming and most AI cards have little. FP64-heavy means 3 or more.
`MIG` cuts a card into slices with memory of their own; `MPS` lets
processes share one. The Split column says what a card is able to do.
`ok` fits, `xx` is closed to you, `Q` counts queued jobs. `40+ GB` and
`Ampere?` are all that is shown, and fit only if all they could be would.""")


def details(row: Row) -> Table:
    place = {
        "Verdict": _verdict(row),
        "Free": f"{row.free_of_total}, with {row.queued} jobs queued",
        "Nodes": row.nodes,
        "Partitions": row.partitions,
    }
    evidence = (("" if index else "Evidence", line) for index, line in enumerate(row.evidence))
    return _grid([*place.items(), *evidence, *pool_facts(row).items()])


def _verdict(row: Row) -> str:
    if not row.fits:
        return row.reason.replace("`", "")
    return f"fits, but is {row.reason}" if row.reason else "fits"


def comparison(rows: Sequence[Row]) -> Table:
    grid = _grid(compare(rows), header=True)
    grid.expand, grid.caption_justify = True, "left"
    grid.caption = Text("A ratio of peak rates is a ceiling, not a promised run time.", "dim")
    return grid


def _grid(lines: Sequence[Sequence[str]], header: bool = False) -> Table:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="dim", no_wrap=True)
    for _ in lines[0][1:]:
        grid.add_column(overflow="fold")
    for index, line in enumerate(lines):
        grid.add_row(*(Text(printable(cell)) for cell in line), style="bold" if header and not index else None)
    return grid
