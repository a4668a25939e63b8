"""What the options of a command's launchers count: GPUs, nodes, tasks and CPUs."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gpupick.model.command import Call, Command, Flag, settings_in
from gpupick.model.launchers import LIGHTNING_COUNTS, MPIRUN, SRUN, TORCHRUN, Measure

_NUMBER = "[1-9][0-9]{0,17}"
_INDICES = re.compile(r"(?:localhost:)?\[?([0-9]+(?:, ?[0-9]+)*),?\]?")


class Count(NamedTuple):
    measure: Measure
    amount: int
    words: str  # that state it
    most: int | None = None  # where it is a range, as in torchrun's `--nnodes=2:4`

    def admits(self, amount: int) -> bool:
        return self.amount <= amount <= (self.most or self.amount)


def counts_in(command: Command, launcher: str | None) -> list[Count]:
    """Only what is written as a number: `auto` or `$SLURM_NNODES` follows the request."""
    counts = [count for call in command.calls for count in _of_call(call)]
    if command.starter and command.starter.tool is MPIRUN and ":" in command.program:
        counts = _with_further_programs(counts, command.program)
    if launcher == "lightning":
        for flag in settings_in(command.program):
            counts += _of_flag(flag, LIGHTNING_COUNTS.get(flag.name.lstrip("-+")))
    return counts


def first(counts: Sequence[Count], measure: Measure) -> Count | None:
    return next((count for count in counts if count.measure is measure), None)


def product(counts: Sequence[Count]) -> Count | None:
    """The GPUs that the sizes of a parallel model take together."""
    factors = [count for count in counts if count.measure is Measure.FACTOR]
    words = " ".join(factor.words for factor in factors)
    return Count(Measure.GPUS, math.prod(factor.amount for factor in factors), words) if factors else None


def tasks_on_each(counts: Sequence[Count], nodes: int, gpus: int) -> int:
    """Of a node with that many GPUs. Where nothing counts them, each GPU has one."""
    if per_node := first(counts, Measure.TASKS_PER_NODE):
        return per_node.amount
    if tasks := first(counts, Measure.TASKS):
        return math.ceil(tasks.amount / nodes)
    each = first(counts, Measure.GPUS_PER_TASK)
    return max(1, gpus // each.amount) if each else gpus


def listed_gpus(value: str) -> int | None:
    """How many indices `0,1`, `[0, 1]` or `localhost:0,1` has."""
    found = _INDICES.fullmatch(value)
    return found[1].count(",") + 1 if found else None


def _of_call(call: Call) -> Iterator[Count]:
    for names, measure in call.tool.counts.items():
        if flag := call.flag(names):
            yield from _of_flag(_without_type(flag) if call.tool is SRUN else flag, measure)
    if call.tool is TORCHRUN and (flag := call.flag("--standalone")):
        yield Count(Measure.NODES, 1, str(flag))
    if call.tool is MPIRUN and (flag := call.flag("-map-by")):
        for pattern, measure in (("ppr:({}):node", Measure.TASKS_PER_NODE), (":pe=({})", Measure.CPUS_PER_TASK)):
            if found := re.search(pattern.format(_NUMBER), flag.value.lower()):
                yield Count(measure, int(found[1]), str(flag))


def _without_type(flag: Flag) -> Flag:
    """Slurm counts GPUs as `gpu:a100:2` or `a100:2`."""
    pattern = r"(?:^|,)gpu(?::[^:,]+)?:(\d+)(?:,|$)" if flag.name == "--gres" else r":(\d+)$"
    found = re.search(pattern, flag.value)
    return flag._replace(values=(found[1],)) if found else flag


def _of_flag(flag: Flag, measure: Measure | None) -> Iterator[Count]:
    if measure is None:
        return
    if measure is not Measure.GPU_LIST and re.fullmatch(_NUMBER, flag.value):
        yield Count(measure, int(flag.value), str(flag))
    elif measure is Measure.NODES and (span := re.fullmatch(f"({_NUMBER})[:-]({_NUMBER})", flag.value)):
        yield Count(measure, int(span[1]), str(flag), int(span[2]))
    elif (measure is Measure.GPU_LIST or re.search(r"[,\[]", flag.value)) and (gpus := listed_gpus(flag.value)):
        yield Count(Measure.GPUS_PER_NODE, gpus, str(flag))


def _with_further_programs(counts: list[Count], words: Sequence[str]) -> list[Count]:
    """In `mpirun -np 1 a : -np 3 b` the ranks add up."""
    tasks = first(counts, Measure.TASKS)
    if tasks is None:
        return counts
    further = re.findall(rf" : (-np? ({_NUMBER}))", " ".join(words))
    total = tasks.amount + sum(int(amount) for _, amount in further)
    said = " : ".join((tasks.words, *(option for option, _ in further)))
    return [Count(Measure.TASKS, total, said), *(count for count in counts if count is not tasks)]
