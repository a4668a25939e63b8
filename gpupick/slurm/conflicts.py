"""Options that do not go together, whatever the cluster. Each rule yields nothing when all is well."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from gpupick.model.constraint import features_in
from gpupick.model.gres import SHARING
from gpupick.model.verdict import REFUSED, STARTS, Obstacle
from gpupick.slurm import tres
from gpupick.slurm.ask import SlurmAsk
from gpupick.slurm.directives import GPU_OPTIONS, MEMORY_OPTIONS
from gpupick.slurm.mistakes import Mistake, refusal
from gpupick.slurm.releases import Release
from gpupick.slurm.words import Option


class _Exclusion(NamedTuple):
    names: tuple[str, ...]  # a mend keeps the first that is given
    since: Release = ()
    mistake: Mistake = Mistake.EXCLUDE_EACH_OTHER


_EXCLUSIONS = (
    _Exclusion(MEMORY_OPTIONS, mistake=Mistake.TWO_MEMORIES),
    _Exclusion(("cpus-per-task", "cpus-per-gpu")),
    _Exclusion(("core-spec", "thread-spec")),
    _Exclusion(("bb", "bbf")),
    *(
        _Exclusion((name, per_gpu))
        for name in ("gpus-per-task", "gpus-per-socket", "ntasks-per-node", "tres-per-task")
        for per_gpu in ("ntasks-per-gpu", "ntasks-per-tres")
    ),
)


def conflicts(ask: SlurmAsk, release: Release) -> Iterator[Obstacle]:
    for rule in (_exclusions, _said_per_task_twice, _gres_kinds, _said_per_node_twice, _without_gpus, _nodes, _times):
        yield from rule(ask, release)


def _excluding(kept: Option, *others: Option, mistake: Mistake = Mistake.EXCLUDE_EACH_OTHER) -> Obstacle:
    names = tuple(option.name or "" for option in (*others, kept))
    mend = tuple((option.name or "", None) for option in others if not option.from_variable)
    return Obstacle(mistake, REFUSED, _spelt(kept), _spelt(others[0]), options=names, mend=mend)


def _spelt(option: Option) -> str:
    return option.written if option.from_variable else f"`--{option.name}`"


def _exclusions(ask: SlurmAsk, release: Release) -> Iterator[Obstacle]:
    for names, since, mistake in _EXCLUSIONS:
        given = [ask.options[name] for name in names if name in ask.options]
        if len(given) > 1 and release >= since:
            yield _excluding(*given, mistake=mistake)
    exclusive, shared = ask.options.get("exclusive"), ask.options.get("oversubscribe")
    if exclusive and shared and not exclusive.from_variable and release >= (23, 2):
        yield _excluding(exclusive, shared)
    if "ntasks-per-tres" in ask.options and ask.text("ntasks-per-gpu") not in ("", ask.text("ntasks-per-tres")):
        yield _excluding(ask.options["ntasks-per-gpu"], ask.options["ntasks-per-tres"])


def _said_per_task_twice(ask: SlurmAsk, release: Release) -> Iterator[Obstacle]:
    per_task = ask.options.get("tres-per-task")
    if not per_task:
        return
    cpus, gres = tres.tres_per_task(per_task.value or "", release)
    rivals = ["cpus-per-task", "cpus-per-gpu"] if cpus else []
    if any(entry.name == "gpu" for entry in gres):
        rivals.append("gpus-per-task")
    for name in rivals:
        if name in ask.options and not (per_task.from_variable or ask.options[name].from_variable):
            yield _excluding(ask.options[name], per_task)


def _gres_kinds(ask: SlurmAsk, release: Release) -> Iterator[Obstacle]:
    entries = ask.all_gres
    names = {entry.name for entry in entries}
    if "gpu" in names and not names.isdisjoint(SHARING):
        yield refusal(Mistake.WHOLE_AND_SHARED, *GPU_OPTIONS)
    for name in sorted(names):
        if len({bool(entry.type) for entry in entries if entry.name == name}) > 1:
            untyped = [option for option in GPU_OPTIONS[1:] if ask.text(option).isdigit() and name == "gpu"]
            mend = tuple((option, None) for option in untyped)
            yield Obstacle(Mistake.TYPED_AND_UNTYPED, REFUSED, name, options=GPU_OPTIONS, mend=mend)
    if "gpu-freq" in ask.options and not names.isdisjoint(SHARING):
        yield refusal(Mistake.NEEDS, "gpu-freq", asked="whole GPUs", allowed="--gres=gpu:1")
    per_task_names = {entry.name for entry in ask.gres_per_task}
    if "one-task-per-sharing" in ask.gres_flags and per_task_names.isdisjoint(SHARING):
        yield refusal(
            Mistake.NEEDS, "gres-flags", asked="shards or MPS for each task", allowed="--tres-per-task=gres/shard=1"
        )


def _said_per_node_twice(ask: SlurmAsk, release: Release) -> Iterator[Obstacle]:
    if not {"gres", "gpus-per-node"} <= ask.options.keys():
        return
    by_gres = tuple(entry for entry in tres.gres(ask.text("gres"), release) if entry.name == "gpu")
    by_gpus = tres.gpus(ask.text("gpus-per-node"), release)
    # sbatch looks for the letters, so a GRES such as `gpumem` counts too.
    if release >= (26, 5) and any(part.removeprefix("gres/").startswith("gpu") for part in ask.text("gres").split(",")):
        obstacle = _excluding(ask.options["gres"], ask.options["gpus-per-node"])
        yield obstacle if by_gres else replace(obstacle, mend=())
    elif by_gres and by_gpus and bool(by_gres[0].type) == bool(by_gpus[0].type):
        mistake = Mistake.SAME_GPUS if by_gres == by_gpus else Mistake.OTHER_GPUS
        yield Obstacle(mistake, STARTS, options=("gpus-per-node", "gres"), mend=(("gpus-per-node", None),))


def _without_gpus(ask: SlurmAsk, release: Release) -> Iterator[Obstacle]:
    if any(entry.name == "gpu" for entry in ask.all_gres):
        return
    for name, amount in (
        ("mem-per-gpu", ask.mem_per_gpu_mb),
        ("cpus-per-gpu", ask.cpus_per_gpu),
        ("ntasks-per-gpu", ask.ntasks_per_gpu),
    ):
        if amount and (name != "cpus-per-gpu" or release >= (23, 2)):
            yield refusal(Mistake.NEEDS, name, asked="a GPU request", allowed="--gres=gpu:1")


def _nodes(ask: SlurmAsk, release: Release) -> Iterator[Obstacle]:
    is_a_choice = ask.nodes and len(ask.nodelist) > ask.nodes.least
    if (both := set(ask.nodelist) & set(ask.exclude)) and not is_a_choice:
        yield Obstacle(Mistake.REQUIRED_AND_EXCLUDED, REFUSED, min(both), options=("exclude", "nodelist"))
    if ask.distribution == "arbitrary" and not ask.options.keys() & {"nodelist", "nodefile"}:
        yield refusal(Mistake.NEEDS, "distribution", asked="a node for each task", allowed="--nodelist")
    elif ask.distribution == "arbitrary" and "nodes" in ask.options and release >= (23, 11):
        yield _excluding(ask.options["distribution"], ask.options["nodes"])
    for constraint in filter(None, (ask.constraint, ask.prefer)) if ask.constraint or ask.prefer else ("",):
        if missing := [name for name in features_in(ask.batch_features) if name not in features_in(constraint)]:
            yield refusal(
                Mistake.NEEDS, "batch", asked="its features in the constraint too", allowed=f"--constraint={missing[0]}"
            )
    if ask.threads_per_core and (ask.ntasks_per_core or 0) > ask.threads_per_core and release >= (23, 2):
        yield refusal(Mistake.EXCEEDS, "ntasks-per-core", allowed="threads-per-core")


def _times(ask: SlurmAsk, release: Release) -> Iterator[Obstacle]:
    if ask.minutes and (ask.least_minutes or 0) > ask.minutes:
        yield refusal(Mistake.EXCEEDS, "time-min", allowed="time")
    if ask.minutes_to_deadline is not None:
        earliest_end = max(ask.minutes_to_begin or 0, 0) + (ask.least_minutes or ask.minutes or 0)
        if earliest_end > ask.minutes_to_deadline or (ask.unlimited_time and not ask.least_minutes):
            yield refusal(Mistake.PAST_DEADLINE, "deadline")
