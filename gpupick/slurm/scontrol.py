"""The text of `scontrol show node`, `show partition` and `show config`, in either layout."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from gpupick.model import Cluster, Gres, Node, Partition, UsageError
from gpupick.model.clock import parse_minutes
from gpupick.model.gres import parse_gres
from gpupick.slurm.gres_use import free_counts

Record = dict[str, str]
PARTIAL = "Partial"  # marks a partition of which only some limits are shown
_RECORD_START = re.compile(r"\n[ \t]*(?=NodeName=|PartitionName=)")
# All that is read of a node. Most of the rest (load, times, addresses) differs even between alike nodes.
_NODE_WORDS = re.compile(
    r"\s(?:State|Arch|Gres|GresUsed|Features|AvailableFeatures|ActiveFeatures|Partitions"
    r"|CPUTot|CPUEfctv|ThreadsPerCore|RealMemory|MemSpecLimit|CfgTRES|AllocTRES)=\S*"
)
_SETTING = re.compile(r"^[ \t]*(\w+)[ \t]+= (\S+)", re.MULTILINE)
_OUT_OF_SERVICE = re.compile(r"(?<![A-Z_])(DOWN|DRAIN|FAIL|FUTURE|INVAL)")
_NOTHING_FREE = re.compile(r"ALLOCATED|MAINT|RESERVED|NOT_RESPONDING|\*")
_EMPTY = ("", "(null)", "N/A")


def parse_scontrol(text: str) -> Cluster:
    return cluster_from(records_in(text), parse_config(text))


def cluster_from(
    records: Iterable[Record], config: Record, groups: Collection[str] | None = None, reserved: bool = False
) -> Cluster:
    """From nodes and partitions under scontrol's keys, into which every other format is turned.

    `groups` are the user's, where they are known; `reserved` is whether the job has a reservation.
    """
    nodes: dict[str, Node] = {}
    known: dict[tuple[str, ...], Node] = {}
    described: dict[str, Record] = {}
    for record in records:
        if "NodeName" in record:
            nodes[record["NodeName"]] = _node(record, known)
        else:
            described[record["PartitionName"]] = record
    named = dict.fromkeys(name for node in nodes.values() for name in node.partitions)
    return Cluster(
        nodes=tuple(nodes.values()),
        partitions=(
            *(
                _partition({**record, "ReqResv": "NO"} if reserved else record, config, groups)
                for record in described.values()
            ),
            *(Partition(name, described=False) for name in named if name not in described),
        ),
        name=config.get("ClusterName"),
        version=config.get("SLURM_VERSION"),
        enforce_part_limits=config.get("EnforcePartLimits", "NO"),
    )


def parse_config(text: str) -> Record:
    return dict(_SETTING.findall(text)) if " = " in text else {}


def records_in(text: str) -> Iterator[Record]:
    for chunk in _RECORD_START.split(f"\n{text}")[1:]:
        if chunk.startswith("NodeName="):
            name = chunk.split(None, 1)[0].removeprefix("NodeName=")
            yield {"NodeName": name, **_shared_record("".join(_NODE_WORDS.findall(chunk)))}
        else:
            yield {key: value for key, value in parse_record(chunk).items() if key != "NodeName"}


def parse_record(text: str) -> Record:
    # Backwards, so that the first of two equal keys wins: free text such as Reason comes last.
    pairs = (word.partition("=") for word in reversed(text.split()))
    return {key: value for key, equals, value in pairs if equals}


_shared_record = lru_cache(maxsize=4096)(parse_record)


def _node(record: Record, known: dict[tuple[str, ...], Node]) -> Node:
    """A large cluster repeats a few descriptions, so each is worked out once and kept in `known`."""
    name = record["NodeName"]
    if "State" not in record or "Gres" not in record or "[" in name:
        raise UsageError(
            f"the entry for node `{name}` is cut short or is not from `scontrol`",
            "save the whole output of `scontrol -d show node`",
        )
    description = (*record, *{**record, "NodeName": ""}.values())
    if alike := known.get(description):
        return replace(alike, name=name)
    return known.setdefault(description, _described(name, record))


def _described(name: str, record: Record) -> Node:
    gres = parse_gres(record["Gres"])
    features = names_in(record.get("AvailableFeatures", record.get("Features", "")))
    active = names_in(record["ActiveFeatures"]) if "ActiveFeatures" in record else features
    memory_mb = _amount(record, "RealMemory")
    up = not _OUT_OF_SERVICE.search(record["State"].upper())
    return Node(
        name=name,
        gres=gres,
        gres_free=_free(record, gres) if up else (0,) * len(gres),
        features=features,
        inactive_features=() if active == features else tuple(name for name in features if name not in active),
        partitions=names_in(record.get("Partitions", "")),
        cpu_arch=None if record.get("Arch", "") in _EMPTY else record["Arch"],
        cpus=_amount(record, "CPUEfctv") or _amount(record, "CPUTot"),
        threads_per_core=_amount(record, "ThreadsPerCore") or 1,
        memory_mb=memory_mb and max(0, memory_mb - (_amount(record, "MemSpecLimit") or 0)),
        up=up,
    )


def _free(record: Record, gres: tuple[Gres, ...]) -> tuple[int, ...] | None:
    state = record["State"].upper()
    if _NOTHING_FREE.search(state):
        return (0,) * len(gres)
    if "GresUsed" in record or state.startswith("IDLE"):
        return free_counts(gres, record.get("GresUsed", ""))
    # Without `scontrol -d` only accounting shows use, and it need not tell types apart.
    if "gres/gpu=" in record.get("CfgTRES", "") and sum(entry.name == "gpu" for entry in gres) == 1:
        used = re.findall(r"gres/(\w+)=(\d+)", record.get("AllocTRES", ""))
        return free_counts(gres, ",".join(f"{name}:{count}" for name, count in used))
    return None


def _partition(record: Record, config: Record, groups: Collection[str] | None) -> Partition:
    defaults = {**_job_defaults(config), **_job_defaults(record)}
    default_memory = _own_or_inherited(record, config, "DefMemPerCPU", "DefMemPerNode")
    max_memory = _own_or_inherited(record, config, "MaxMemPerCPU", "MaxMemPerNode")
    allowed_groups = set(names_in(record.get("AllowGroups", ""))) - {"ALL"}
    return Partition(
        name=record["PartitionName"],
        described=PARTIAL not in record,
        closed=_why_closed(record, bool(allowed_groups) and groups is not None and allowed_groups.isdisjoint(groups)),
        restricted_to=_restriction(record, bool(allowed_groups) and groups is None),
        is_default=record.get("Default") == "YES",
        hidden=record.get("Hidden") == "YES",
        preemptible=bool(re.search("CANCEL|REQUEUE|SUSPEND", record.get("PreemptMode", ""))),
        max_minutes=parse_minutes(record.get("MaxTime", "")),
        min_nodes=_amount(record, "MinNodes") or 0,
        max_nodes=_amount(record, "MaxNodes"),
        max_cpus_per_node=_amount(record, "MaxCPUsPerNode"),
        default_cpus_per_gpu=_amount(defaults, "DefCpuPerGPU"),
        default_mb_per_gpu=_amount(defaults, "DefMemPerGPU"),
        default_mb_per_cpu=default_memory[0],
        default_mb_per_node=default_memory[1],
        max_mb_per_cpu=max_memory[0],
        max_mb_per_node=max_memory[1],
    )


def _why_closed(record: Record, outside_groups: bool) -> str:
    if record.get("State", "UP") != "UP":
        return f"is {record['State'].lower()}"
    if record.get("RootOnly") == "YES":
        return "is for root only"
    if record.get("ReqResv") == "YES":
        return "needs a reservation"
    return "is for other groups" if outside_groups else ""


def _restriction(record: Record, to_groups: bool) -> str:
    if record.get("AllowAccounts", "ALL") != "ALL":
        return "accounts"
    if to_groups:
        return "groups"
    # Most users' default QOS is `normal`, so a list that has it shuts few of them out.
    return "" if {"ALL", "normal"} & set(names_in(record.get("AllowQos", "ALL"))) else "QOS"


def _own_or_inherited(record: Record, config: Record, *keys: str) -> list[int | None]:
    """Per CPU and per node exclude each other, so a partition that sets either inherits neither."""
    own = [_amount(record, key) or None for key in keys]
    return own if any(own) else [_amount(config, key) or None for key in keys]


def _job_defaults(record: Record) -> Record:
    return dict(re.findall(r"(\w+)=(\d+)", record.get("JobDefaults", "")))


@lru_cache(maxsize=4096)
def names_in(text: str) -> tuple[str, ...]:
    return tuple(name for name in text.split(",") if name not in _EMPTY)


def _amount(record: Record, key: str) -> int | None:
    value = record.get(key, "")
    return int(value) if value.isdecimal() and len(value) < 19 else None
