"""What a waiting job asks for, from its record.

The record mixes what the user stated with Slurm's defaults and estimates. Where the two cannot be told apart, the ask
takes the reading that demands least, so that the judge finds no fault that the job does not have. sbatch's own sums
and checks are behind the job, so the fields are filled directly and not through its options.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from gpupick.model import Cluster, Gres, Partition
from gpupick.model.clock import parse_minutes
from gpupick.model.gres import gres_entries
from gpupick.model.hostlist import expand
from gpupick.model.units import parse_size
from gpupick.slurm import values
from gpupick.slurm.ask import ANY_NUMBER, NodeCount, SlurmAsk
from gpupick.slurm.records import Record, amount_in, names_in, parse_record
from gpupick.slurm.releases import Release, release_of


def ask_of(record: Record, cluster: Cluster) -> SlurmAsk:
    """Holds, dependencies, licences and the begin time are left out: Slurm's reason tells of those."""
    names = names_in(record.get("Partition", ""))
    partitions = [partition for partition in cluster.partitions if partition.name in names]
    ask = SlurmAsk(
        partitions=names,
        account=_text(record, "Account").lower(),
        qos=names_in(record.get("QOS", "").lower()),
        reservations=names_in(record.get("Reservation", "")),
        nodes=_nodes(record, release_of(cluster.version)),
        tmp_mb=_megabytes(record, "MinTmpDiskNode") or None,
        gres_per_node=_gres(record, "TresPerNode"),
        gres_per_job=_gres(record, "TresPerJob"),
        gres_per_task=_gres(record, "TresPerTask"),
        gres_per_socket=_gres(record, "TresPerSocket"),
        constraint=_text(record, "Features"),
        nodelist=_hosts(record, "ReqNodeList"),
        exclude=_hosts(record, "ExcNodeList"),
        sockets_per_node=amount_in(record, "Socks/Node"),
        cores_per_socket=_part(record, "ReqB:S:C:T", 2),
        threads_per_core=_part(record, "ReqB:S:C:T", 3),
        core_spec=amount_in(record, "CoreSpec"),
        exclusive="node" if _takes_whole_nodes(record, partitions) else "",
        contiguous=record.get("Contiguous") == "1",
        minutes=_minutes(record, partitions),
        unlimited_time=_asks_for_unlimited_time(record, partitions),
        least_minutes=parse_minutes(record.get("TimeMin", "")),
    )
    return _with_memory(_with_cpus(_with_tasks(ask, record), record), record, partitions)


def _nodes(record: Record, release: Release) -> NodeCount | None:
    """NumNodes starts with Slurm's estimate, which for `-N 1-8` can be 8. The least is among the requested TRES."""
    least = amount_in(_requested(record), "node") or 1
    open_ended = NodeCount(least, ANY_NUMBER) if least > 1 else None
    shown = record.get("NumNodes", "")
    if shown.isdecimal():  # the estimate alone
        return open_ended
    try:
        sizes = values.node_count(shown, release)
    except ValueError:
        return open_ended
    if sizes.only:
        return sizes
    if release >= (26, 5) and least < sizes.most == amount_in(record, "NumTasks"):  # what a job with no most is given
        return open_ended
    return NodeCount(min(least, sizes.most), sizes.most)


def _requested(record: Record) -> Record:
    """The job's totals, as Slurm counted them at submission. Before 23.02 their key is TRES."""
    return parse_record((record.get("ReqTRES") or record.get("TRES", "")).replace(",", " "))


def _with_tasks(ask: SlurmAsk, record: Record) -> SlurmAsk:
    tasks = amount_in(record, "NumTasks") or 0
    least_cpus = record.get("NumCPUs", "").partition("-")[0]
    overcommit = least_cpus.isdecimal() and int(least_cpus) < tasks  # the record has no flag for it
    # A job with no task count shows its least nodes in that place.
    is_stated = tasks > (ask.nodes.least if ask.nodes else 1) or bool(ask.gres_per_task)
    ask = replace(
        ask,
        ntasks=tasks if tasks and is_stated else None,
        ntasks_per_node=_part(record, "NtasksPerN:B:S:C", 0),
        ntasks_per_socket=_part(record, "NtasksPerN:B:S:C", 2),
        ntasks_per_core=_part(record, "NtasksPerN:B:S:C", 3),
        ntasks_per_gpu=amount_in(record, "NtasksPerTRES"),
        overcommit=overcommit,
    )
    if ask.ntasks_per_gpu and not any(gres.name == "gpu" for gres in ask.all_gres):  # the GPUs follow from the tasks
        return replace(ask, gres_per_job=(Gres("gpu", "", max(1, tasks // ask.ntasks_per_gpu)),))
    return ask


def _with_cpus(ask: SlurmAsk, record: Record) -> SlurmAsk:
    per_task = amount_in(record, "CPUs/Task")
    if per_task == 1 and "CpusPerTres" in record:  # a stated `-c 1` would have switched the CPUs for each GPU off
        per_task = None
    return replace(
        ask,
        cpus_per_task=per_task,
        cpus_per_gpu=_stated_per_gpu(record, "CpusPerTres"),
        mincpus=amount_in(record, "MinCPUsNode"),
    )


def _with_memory(ask: SlurmAsk, record: Record, partitions: Sequence[Partition]) -> SlurmAsk:
    """Slurm writes one partition's default into the record, but the job gets that of the partition in which it runs."""
    if per_gpu := _stated_per_gpu(record, "MemPerTres"):
        return replace(ask, mem_per_gpu_mb=per_gpu)
    if "MinMemoryTRES" in record:  # a default for each GPU stands where the stated memory would; the total still has it
        nodes = re.match(r"[1-9]\d{0,8}", record.get("NumNodes", ""))
        total_mb = _megabytes(_requested(record), "mem") or 0
        return replace(ask, mem_mb=total_mb // int(nodes[0] if nodes else 1) or None)
    per_cpu, per_node = _megabytes(record, "MinMemoryCPU"), _megabytes(record, "MinMemoryNode")
    if per_cpu and all(per_cpu != partition.default_mb_per_cpu for partition in partitions):
        return replace(ask, mem_per_cpu_mb=per_cpu)
    if per_node == 0 and "MemPerTres" in record:  # not all of the node's, but left to the GPUs
        return ask
    if per_node is not None and all(per_node != partition.default_mb_per_node for partition in partitions):
        return replace(ask, mem_mb=per_node)
    return ask


def _takes_whole_nodes(record: Record, partitions: Sequence[Partition]) -> bool:
    if any(partition.whole_node for partition in partitions):  # the record may show that partition's rule
        return False
    if "Exclusive" in record:  # from 26.05, where nearly every job has `OverSubscribe=NO`
        return record["Exclusive"] in ("NODE", "TOPO")
    return record.get("OverSubscribe") in ("NO", "TOPO")


def _minutes(record: Record, partitions: Sequence[Partition]) -> int | None:
    """A job that states no time shows the MaxTime of one of its partitions, which does not bar it from the others."""
    minutes = parse_minutes(record.get("TimeLimit", ""))
    if len(partitions) > 1 and any(minutes == partition.max_minutes for partition in partitions):
        return None
    return minutes


def _asks_for_unlimited_time(record: Record, partitions: Sequence[Partition]) -> bool:
    """A job that states no time shows the same, if a partition has no MaxTime."""
    return record.get("TimeLimit") == "UNLIMITED" and all(partition.max_minutes for partition in partitions)


def _gres(record: Record, key: str) -> tuple[Gres, ...]:
    """`gres:gpu:a100:2`, or from 23.11 `cpu=4,gres/gpu:a100=2`. Of two counts of one kind, the later holds."""
    parts = (part.replace("=", ":") for part in names_in(record.get(key, "")))
    named = (re.sub("^gres[:/]", "", part) for part in parts if not re.match("(cpu|license)[:/]", part))
    by_kind = {(gres.name, gres.type): gres for gres, _ in gres_entries(",".join(named))}
    return tuple(gres for gres in by_kind.values() if gres.count and gres.name != "none")


def _stated_per_gpu(record: Record, key: str) -> int | None:
    """A partition's default shows as a bare `gpu:4`, and the user's own figure with `gres` before it."""
    stated = re.match(r"gres[:/]gpu[:=](\d{1,12})", record.get(key, ""))
    return int(stated[1]) if stated else None


def _megabytes(record: Record, key: str) -> int | None:
    size = parse_size(record.get(key, ""))
    return None if size is None else int(size) // 2**20


def _part(record: Record, key: str, index: int) -> int | None:
    """Of figures like `2:0:*:*`, where both `0` and `*` are none."""
    parts = record.get(key, "").split(":")
    if index >= len(parts) or not parts[index].isdecimal():
        return None
    return int(parts[index]) or None


def _hosts(record: Record, key: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(expand(text))) if (text := _text(record, key)) else ()


def _text(record: Record, key: str) -> str:
    return ",".join(names_in(record.get(key, "")))
