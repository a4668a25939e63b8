"""The rules by which slurmctld stops a job, besides those that it shares with the search."""

from __future__ import annotations

from dataclasses import replace

from gpupick.model.verdict import Cause, Obstacle
from gpupick.slurm.directives import GPU_OPTIONS, MEMORY_OPTIONS

_ELSEWHERE = "ask for less, or elsewhere"
_SHOWN = "`gpupick list --evidence` shows the names"

CPU_OPTIONS = ("cpus-per-task", "cpus-per-gpu", "ntasks-per-node", "ntasks", "mincpus")
_OPTIONS_FOR = {
    "cpu": (*CPU_OPTIONS, *MEMORY_OPTIONS),
    "mem": (*MEMORY_OPTIONS, "cpus-per-task"),
    "billing": (*CPU_OPTIONS, *MEMORY_OPTIONS, *GPU_OPTIONS),
    "node": ("nodes",),
    "minutes": ("time",),
    "queued jobs": ("array", "account", "partition"),
    "running jobs": ("account", "partition"),
}


class Unknown(Cause):
    """A name that the cluster does not have. The obstacle's `subject` is that name."""

    PARTITION = "unknown-partition", "no partition is named `{subject}`", "choose one of: {allowed}"
    DEFAULT_PARTITION = (
        "unknown-partition",
        "no partition is named, and the cluster has no default",
        "add `--partition`",
    )
    FEATURE = "unknown-feature", "no node has the feature `{subject}`", _SHOWN
    GRES = "unknown-gres", "there is no GRES `{subject}`", "the cluster has: {allowed}"
    GPU_GRES = (
        "unknown-gres",
        "Slurm does not know of the GPUs here",
        "leave the option out; a job has those of its nodes",
    )
    GRES_TYPE = "unknown-gres", "no node has `{asked}` of the type `{subject}`", _SHOWN
    NODE = "unknown-node", "there is no node {subject}", "remove it"
    ACCOUNT = "no-access", "you have no account `{subject}` here", "choose one of: {allowed}"
    QOS = "no-access", "you have no QOS `{subject}` here", "choose one of: {allowed}"
    RESERVATION = "no-access", "there is no reservation `{subject}`", "you may use: {allowed}"
    LICENSE = "invalid-value", "the cluster has no licence `{subject}`", "it has: {allowed}"


class Rule(Cause):
    """Of the whole job."""

    QOS_NEEDS_RESERVATION = "no-access", "QOS `{subject}` needs a reservation", "add `--reservation`, or drop the QOS"
    LIST_OF_ASSOCIATIONS = "no-access", "your association for {subject} bars a list of partitions", "name one partition"
    RESERVATION_CLOSED = "no-access", "reservation `{subject}` is not open to {asked}", "you may use: {allowed}"
    TOO_FEW_LICENSES = "over-limit", "the cluster has {allowed} of the licence `{subject}`", "ask for fewer"
    ARRAY_TOO_HIGH = "over-limit", "an array's indices must be below {allowed} (MaxArraySize)", "use lower ones"
    ARRAY_TOO_LARGE = "over-limit", "an array may have {allowed}", "split it"
    TIME_REQUIRED = "over-limit", "{subject} has no default time limit", "add `--time`"
    LEAST_TIME_TOO_LONG = "over-limit", "`--time-min` is over the time limit of {allowed}", "lower it"
    DEADLINE = "over-limit", "the job cannot end before its `--deadline`", "move the deadline, or ask for less time"
    NOT_CONFIGURED = "invalid-value", "`--{subject}` needs {allowed}, which this cluster lacks", "remove it"
    UNBRACKETED_COUNTS = "invalid-value", "counts of different nodes need brackets", "write them like `[a*1&b*2]`"
    NO_SUCH_JOB = "invalid-value", "there is no job {subject} to depend on", "give the number that sbatch printed"
    NEGATIVE_NICE = "no-access", "only the site's staff may give a negative `--nice`", "remove it"
    MORE_NODES_THAN_IT_HAS = "no-such-node-shape", "{subject} has only {allowed}", _ELSEWHERE
    MORE_CPUS_THAN_IT_HAS = "no-such-node-shape", "{subject} has only {allowed} in all", _ELSEWHERE
    NODE_OUTSIDE = "no-such-node-shape", "{asked} is not in {subject}", "name its partition, or another node"
    MEMORY_CAPPED = "over-limit", "{subject} allows {allowed} on a node", "ask for less with `--mem`"


class Misfit(Cause):
    """Of one node, in the order in which they are checked: the last that any node gets to is the one to report."""

    EXCLUDED = "no-such-node-shape", "every node of {subject} is excluded", "exclude fewer"
    NOT_RESERVED = "no-such-node-shape", "not in the reservation", "name the reservation's partition and nodes"
    NO_SUCH_GRES = "no-such-node-shape", "no node of {subject} has `{asked}`", _ELSEWHERE
    FEATURES = "no-such-node-shape", "no such node of {subject} meets the constraint", _ELSEWHERE
    TOO_LITTLE_GRES = "no-such-node-shape", "no such node has `{asked}`", _ELSEWHERE
    TOO_FEW_GPUS = "no-such-node-shape", "no such node has more than {allowed} of these GPUs", _ELSEWHERE
    TOPOLOGY = "no-such-node-shape", "no such node has the sockets, cores and threads asked for", _ELSEWHERE
    TMP = "no-such-node-shape", "no such node has more than {allowed} of temporary disk", "drop or lower `--tmp`"
    NOT_WHOLE = "no-such-node-shape", "{subject} allows {allowed} on a node, so none can be had whole", _ELSEWHERE
    TOO_FEW_NODES = (
        "no-such-node-shape",
        "the {allowed} of {subject} that fit cannot hold this many nodes, tasks or GPUs",
        _ELSEWHERE,
    )
    SHARES_OF_SEVERAL_CARDS = "no-such-node-shape", "a card has only {allowed} of `{subject}`", "ask for a whole GPU"


class Delay(Cause):
    """These pass, or do not stop the job at all."""

    NODES_DOWN = "nodes-down", "it waits for {subject}, down or reserved", "wait, or ask for other GPUs", "warning"
    RESERVED_NOW = (
        "nodes-down",
        "it waits for {subject}, reserved until {allowed}",
        "wait, or ask for other GPUs",
        "warning",
    )
    RESERVED_SOON = (
        "maintenance",
        "it would run into a reservation of {subject} from {asked}, so it waits until {allowed}",
        "ask for a time that ends before the reservation starts",
        "warning",
    )
    RESERVATION_AHEAD = "reservation", "reservation `{subject}` starts on {allowed}", "wait", "hint"
    OUTLASTS_RESERVATION = (
        "time-out",
        "reservation `{subject}` ends in {allowed}, and the job is stopped then",
        "ask for a time that ends before it",
        "warning",
    )
    HELD = "held", "the job is submitted on hold", "release it with `scontrol release`", "hint"
    BEGINS_LATER = "waiting-normal", "the job waits for its `--begin` time", "", "hint"
    MAY_BE_HELD = "over-limit", "on {subject} it would be held: {asked}", "keep it off those nodes", "warning"
    UNEVEN_CPUS = (
        "task-layout",
        "its memory calls for {asked} at a time, which do not divide its {allowed} on a node; Slurm may never start it",
        "state `--cpus-per-task` or `--ntasks-per-node`",
        "warning",
    )
    UNSEEN_NODES = (
        "unknown-card",
        "it can also land on {subject}, which Slurm hides while powered down",
        "exclude them, unless you know their GPUs",
        "warning",
    )
    NOT_CHECKED = "not-checked", "{subject} was not checked", "", "hint"


def in_sbatch_terms(obstacle: Obstacle) -> Obstacle:
    """The shared rules name resources, and a script names options."""
    options = (name for resource in obstacle.options for name in _options_for(resource))
    return replace(obstacle, options=tuple(dict.fromkeys(options)))


def _options_for(resource: str) -> tuple[str, ...]:
    if resource.startswith("license/"):
        return ("licenses",)
    return _OPTIONS_FOR.get(resource, (*GPU_OPTIONS, "partition"))
