"""Options that do not go together, whatever the cluster. Each rule yields nothing when all is well."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product

from gpupick.model.constraint import counts, features_in
from gpupick.model.gres import SHARING
from gpupick.model.verdict import REFUSED, STARTS, WAITS, Obstacle
from gpupick.slurm import tres
from gpupick.slurm.ask import ANY_NUMBER, SlurmAsk
from gpupick.slurm.directives import GPU_OPTIONS, MEMORY_OPTIONS
from gpupick.slurm.mistakes import Mistake, refusal
from gpupick.slurm.releases import Release
from gpupick.slurm.words import Option

_PER_GPU = ("ntasks-per-gpu", "ntasks-per-tres")  # two names for one thing
_EXCLUSIONS = (  # a mend keeps the first that is given
    MEMORY_OPTIONS,
    ("cpus-per-task", "cpus-per-gpu"),
    ("core-spec", "thread-spec"),
    ("bb", "bbf"),
    *product(("gpus-per-task", "gpus-per-socket", "ntasks-per-node"), _PER_GPU),
)


def exclusions(options: Mapping[str, Option], release: Release) -> Iterator[Obstacle]:
    """The conflicts that show without the values."""
    for names in _EXCLUSIONS:
        given = [options[name] for name in names if name in options]
        if len(given) > 1:
            obstacle = excluding(*given)
            yield replace(obstacle, cause=Mistake.TWO_MEMORIES) if names == MEMORY_OPTIONS else obstacle
    exclusive, shared = options.get("exclusive"), options.get("oversubscribe")
    if exclusive and shared and not exclusive.from_variable and release >= (23, 2):
        yield excluding(exclusive, shared)
    if len({options[name].value for name in _PER_GPU if name in options}) > 1:
        yield excluding(*(options[name] for name in _PER_GPU))


def conflicts(ask: SlurmAsk, release: Release) -> Iterator[Obstacle]:
    for rule in (_said_per_task_twice, _said_per_node_twice, _gres_kinds, _without_gpus, _nodes, _features, _times):
        yield from rule(ask, release)


def excluding(kept: Option, *others: Option) -> Obstacle:
    names = tuple(option.name or "" for option in (*others, kept))
    mend = tuple((option.name or "", None) for option in others if not option.from_variable)
    return Obstacle(Mistake.EXCLUDE_EACH_OTHER, REFUSED, _spelt(kept), _spelt(others[0]), options=names, mend=mend)


def _spelt(option: Option) -> str:
    return option.written if option.from_variable else f"`--{option.name}`"


def _said_per_task_twice(ask: SlurmAsk, release: Release) -> Iterator[Obstacle]:
    per_task = ask.options.get("tres-per-task")
    if not per_task:
        return
    cpus, gres = tres.tres_per_task(per_task.value or "", release)
    gpu_types = {entry.type for entry in gres if entry.name == "gpu"}
    rivals: list[str] = []
    if gpu_types or not per_task.from_variable or release < (26, 5):
        rivals += _PER_GPU
    if cpus and not per_task.from_variable:
        rivals += ("cpus-per-task", "cpus-per-gpu")
    if (
        any(entry.type in gpu_types for entry in tres.gpus_per_task(ask.text("gpus-per-task"), release))
        and not per_task.from_variable
    ):
        rivals.append("gpus-per-task")
    for name in rivals:
        if name in ask.options and not ask.options[name].from_variable:
            yield replace(excluding(ask.options[name], per_task), mend=())  # it may say more than its rival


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
        obstacle = excluding(ask.options["gres"], ask.options["gpus-per-node"])
        yield obstacle if by_gres else replace(obstacle, mend=())
    elif by_gres and by_gpus and bool(by_gres[0].type) == bool(by_gpus[0].type):
        mistake = Mistake.SAME_GPUS if by_gres == by_gpus else Mistake.OTHER_GPUS
        yield Obstacle(mistake, STARTS, options=("gpus-per-node", "gres"), mend=(("gpus-per-node", None),))


def _without_gpus(ask: SlurmAsk, release: Release) -> Iterator[Obstacle]:
    if any(entry.name == "gpu" for entry in ask.all_gres):
        return
    amounts = {"mem-per-gpu": ask.mem_per_gpu_mb}
    if release >= (23, 2):
        amounts["cpus-per-gpu"] = ask.cpus_per_gpu
    if not ask.ntasks:  # else the GPUs follow from the tasks
        amounts["ntasks-per-gpu"] = ask.ntasks_per_gpu
    for name, amount in amounts.items():
        if amount:
            yield refusal(Mistake.NEEDS, name, asked="a GPU request", allowed="--gres=gpu:1")


def _nodes(ask: SlurmAsk, release: Release) -> Iterator[Obstacle]:
    is_a_choice = ask.nodes and len(ask.nodelist) > ask.nodes.least
    if (both := set(ask.nodelist) & set(ask.exclude)) and not is_a_choice:
        yield Obstacle(Mistake.REQUIRED_AND_EXCLUDED, REFUSED, min(both), options=("exclude", "nodelist"))
    if ask.distribution == "arbitrary" and not ask.options.keys() & {"nodelist", "nodefile"}:
        yield refusal(Mistake.NEEDS, "distribution", asked="a node for each task", allowed="--nodelist")
    elif ask.distribution == "arbitrary" and "nodes" in ask.options and release >= (23, 11):
        yield excluding(ask.options["distribution"], ask.options["nodes"])
    if ask.threads_per_core and (ask.ntasks_per_core or 0) > ask.threads_per_core and release >= (23, 2):
        yield refusal(Mistake.EXCEEDS, "ntasks-per-core", allowed="threads-per-core")


def _features(ask: SlurmAsk, release: Release) -> Iterator[Obstacle]:
    constraints = [constraint for constraint in (ask.constraint, ask.prefer) if constraint] or [""]
    for feature in features_in(ask.batch_features):
        if not all(feature in features_in(constraint) for constraint in constraints):
            wanted = f"--constraint={feature}"
            yield refusal(Mistake.NEEDS, "batch", asked="its features in the constraint too", allowed=wanted)
    counted = sum(nodes for _, nodes in counts(ask.constraint))
    most = ask.nodes.most if ask.nodes else ANY_NUMBER
    if ask.ntasks and release >= (26, 5):
        most = min(most, ask.ntasks)
    if counted > most:
        yield refusal(Mistake.TOO_FEW_NODES, "constraint", "nodes", asked=counted, allowed=most)


def _times(ask: SlurmAsk, release: Release) -> Iterator[Obstacle]:
    if not ask.unlimited_time and (ask.least_minutes or 0) > (ask.minutes or ANY_NUMBER - 1):
        yield refusal(Mistake.EXCEEDS, "time-min", allowed="time")
    if ask.minutes_to_deadline is None:
        return
    start = max(ask.minutes_to_begin or 0, 0)
    limit = ANY_NUMBER if ask.unlimited_time else ask.minutes
    if start + (ask.least_minutes or limit or 0) > ask.minutes_to_deadline:
        obstacle = refusal(Mistake.PAST_DEADLINE, "deadline")
        is_taken = release < (23, 2) and start <= ask.minutes_to_deadline  # and then cancelled before it starts
        yield replace(obstacle, outcome=WAITS) if is_taken else obstacle
