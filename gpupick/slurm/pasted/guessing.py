"""`sinfo -h` with no command above it: columns are told by what they hold."""

from __future__ import annotations

import re
from collections.abc import Sequence

from gpupick.slurm.pasted.columns import Column

Cells = Sequence[str]
_GPU = re.compile(r"(^|,)(gpu|shard|mps):")  # `gpu` alone is more often a partition or a feature
_STATE = re.compile(
    r"(alloc|comp(l|$|\W)|down|dr[an]|fail|fut|idle|inval|maint|mix|plan|plnd|pow|resv|reserved|unk|boot|npc)"
    r"[a-z_+]*\W?",
    re.IGNORECASE,
)
_TELLING_CONTENTS = {
    "Avail": re.compile("up|down|drain|inact"),
    "State": _STATE,
    "MaxTime": re.compile(r"(\d+-)?\d+(:\d\d){1,2}|infinite"),
}
_NUMBERS = re.compile(r"[\d.:/+-]+|N/A")
_BY_STATE = re.compile(r"\d{1,9}(/\d{1,9}){3}")  # allocated/idle/other/total, of nodes or of CPUs
_NODE_LIST = re.compile(r"(?=.*\d)[A-Za-z][\w.,\[\]-]*")
_FEWEST_CPUS = 4  # of a node with GPUs, so a smaller number is not its CPUs or its memory


def guessed_columns(rows: Sequence[Cells]) -> list[Column]:
    """`rows` have as many cells each. None are told if no column is a GRES."""
    columns = list(zip(*rows))
    gres_index = next((index for index, column in enumerate(columns) if _is_gres(column)), None)
    if gres_index is None:
        return []
    keys: list[str | None] = []
    for index, column in enumerate(columns):
        key = "Gres" if index == gres_index else _key_of(column, columns[gres_index], keys)
        keys.append(None if key in keys else key)
    count_index = _count_index(columns)
    if count_index is not None and "NodeName" not in keys:
        keys[count_index] = "NodeCount"
    elif len(by_state := _by_state(columns)) == 1 and "NodeName" in keys:
        keys[by_state[0]] = "CPUTot" if count_index != by_state[0] else None
    if _words_are_features(keys, columns):
        keys[keys.index("Partitions")] = "AvailableFeatures"
    return [Column(key) for key in keys]


def _lists_gpus(column: Cells) -> bool:
    return any(_GPU.search(cell) for cell in column)


def _is_gres(column: Cells) -> bool:
    return _lists_gpus(column) and not all("IDX:" in cell for cell in column if _GPU.search(cell))


def _key_of(column: Cells, gres: Cells, before: Sequence[str | None]) -> str | None:
    if _lists_gpus(column):
        return "GresUsed"
    for key, pattern in _TELLING_CONTENTS.items():
        if all(map(pattern.fullmatch, column)) and (key != "Avail" or "up" in column):
            return key
    if all(map(_NUMBERS.fullmatch, column)):
        return None
    if "NodeName" not in before and _names_nodes(column, gres):
        return "NodeName"
    return "AvailableFeatures" if any(re.search(r"[,:(]", cell) for cell in column) else "Partitions"


def _names_nodes(column: Cells, gres: Cells) -> bool:
    if not all(map(_NODE_LIST.fullmatch, column)):
        return False
    if any("[" in cell for cell in column):
        return True
    # `a100` looks like a node's name, but not beside `gpu:a100:4`; and a node has only one GRES.
    names_its_card = any(cell.lower() in its_gres.lower() for cell, its_gres in zip(column, gres))
    repeats = len(set(zip(column, gres))) > len(set(column))
    return not (names_its_card or repeats or any("," in cell for cell in column))


def _by_state(columns: Sequence[Cells]) -> list[int]:
    return [index for index, column in enumerate(columns) if all(map(_BY_STATE.fullmatch, column))]


def _count_index(columns: Sequence[Cells]) -> int | None:
    """The column that counts nodes, if only one can."""

    def least(index: int) -> int:
        return min(int(cell.rpartition("/")[2]) for cell in columns[index])

    by_state = _by_state(columns)
    if len(by_state) == 2:  # the other counts their CPUs
        return min(by_state, key=least)
    plain = [index for index, column in enumerate(columns) if all(re.fullmatch(r"\d{1,9}", cell) for cell in column)]
    small = [index for index in (*by_state, *plain) if least(index) < _FEWEST_CPUS]
    return small[0] if len(small) == 1 else None


def _words_are_features(keys: Sequence[str | None], columns: Sequence[Cells]) -> bool:
    """Plain words beside the GRES, with nothing to say that they are partitions."""
    if "Partitions" not in keys or "*" in "".join(columns[keys.index("Partitions")]):
        return False
    return {"NodeName", "AvailableFeatures", "NodeCount", "MaxTime", "Avail"}.isdisjoint(keys)
