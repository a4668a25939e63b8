"""Asking the controller. The calls overlap, and their number does not depend on the cluster's size."""

from __future__ import annotations

import contextlib
import grp
import os
import pwd
import re
import shutil
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from gpupick import programs
from gpupick.model import Cluster, ClusterError, NoClusterError
from gpupick.slurm import accounting, bindings, queue, tables
from gpupick.slurm.reservations import with_reservations
from gpupick.slurm.scontrol import Record, cluster_from, parse_config, records_in

_NO_CLUSTER_FIX = "run gpupick on a login node, or try `--demo`, or read saved output with `--from FILE`"
_NO_CONFIGURATION = re.compile(r"configuration source|Unable to process configuration file|DNS SRV lookup failed")
_CONFIG = ("scontrol", "show", "config")
_PARTITIONS = ("scontrol", "-a", "-o", "show", "partition")
_NODES = ("scontrol", "-a", "-d", "-o", "show", "node")  # -d adds GresUsed; -a, what is hidden
_OPTIONAL = (("scontrol", "-o", "show", "reservation"), queue.QUERY)


def read_live(timeout_s: float = programs.DEFAULT_TIMEOUT_S, reservation: str | None = None) -> Cluster:
    sinfo_only = not shutil.which("scontrol") and shutil.which("sinfo")
    require_slurm("sinfo" if sinfo_only else "scontrol")
    user, groups = _own_names()
    with programs.Calls(timeout_s, environment()) as calls:
        if sinfo_only:
            return _through_sinfo(calls, None)
        settings, nodes, partitions = (calls.start(query) for query in (_CONFIG, _NODES, _PARTITIONS))
        optional = [calls.start(query) for query in _OPTIONAL]
        config = parse_config(settings().stdout)
        enforced = "associations" in config.get("AccountingStorageEnforce", "")
        books = [calls.start(query) for query in accounting.queries(user)] if enforced else []
        if failed := next((done for done in (nodes(), partitions()) if done.returncode), None):
            return _through_sinfo(calls, refusal(failed))
        printed = records_in(f"{nodes().stdout}\n{partitions().stdout}")
        rules: dict[str, Record] = {}
        # Root passes AllowGroups, but those partitions are still someone else's.
        own_groups = groups if os.getuid() else None
        cluster = cluster_from(
            _noting(bindings.through_library(printed), rules), config, own_groups, reservation is not None
        )
        reservations, waiting = map(programs.output_if_any, optional)
        if enforced:
            cluster = _with_routes(cluster, [programs.output_if_any(call) for call in books], rules, config)
    own = {user, *groups, *(route.account or "" for route in cluster.routes)}
    private = waiting is None or "jobs" in config.get("PrivateData", "")
    cluster = with_reservations(cluster, reservations or "", own, reservation)
    return _read_now(replace(cluster, waiting=None if private else queue.parse_queue(waiting or "")))


def _noting(records: Iterable[Record], partitions: dict[str, Record]) -> Iterator[Record]:
    """Passes them on one by one, since all of a large cluster's would fill memory, and keeps the partitions'."""
    for record in records:
        if "NodeName" not in record:
            partitions[record["PartitionName"]] = record
        yield record


def _read_now(cluster: Cluster) -> Cluster:
    return replace(cluster, login_arch=os.uname().machine.replace("arm64", "aarch64"), read_at=time.time())


def _through_sinfo(calls: programs.Calls, problem: ClusterError | None) -> Cluster:
    """Where `scontrol` is missing or denied. A controller that did not answer is not asked again."""
    if problem and not ("denied" in problem.message.lower() and shutil.which("sinfo")):
        raise problem
    from gpupick.slurm import sinfo  # rarely needed, and slow to load

    done = calls.start(sinfo.QUERY)()
    if done.returncode:
        raise problem or refusal(done)
    return _read_now(cluster_from(tables.merged(sinfo.read_tables(done.stdout)), {}))


def _with_routes(cluster: Cluster, answers: Sequence[str | None], rules: dict[str, Record], config: Record) -> Cluster:
    described = [partition for partition in cluster.partitions if partition.name in rules]
    texts = [answer or "" for answer in answers]
    routes = accounting.read_routes(texts, described, rules, config) if texts[0] and texts[2] else ()
    return replace(cluster, routes=routes, unread=() if routes else ("your accounts, QOS and their limits",))


def dry_run(script: str, timeout_s: float = programs.DEFAULT_TIMEOUT_S) -> tuple[bool, str]:
    """Whether the controller would take the script, and all that it said. Nothing is submitted."""
    require_slurm("sbatch")
    done = programs.run(("sbatch", "--test-only"), timeout_s, stdin=script)
    return done.returncode == 0, (done.stderr + done.stdout).strip()


def require_slurm(program: str) -> None:
    if not shutil.which(program):
        raise NoClusterError(f"no Slurm here: `{program}` is not on your PATH", _NO_CLUSTER_FIX)
    conf = os.environ.get("SLURM_CONF")
    if conf and not os.path.exists(conf):  # Slurm's programs would wait a minute for it to appear
        raise NoClusterError(f"no Slurm here: SLURM_CONF names `{conf}`, which does not exist", _NO_CLUSTER_FIX)


def environment() -> dict[str, str]:
    """Without the variables that filter or reformat what Slurm's programs print."""
    personal = ("SCONTROL_", "SQUEUE_", "SINFO_", "SACCT_", "SLURM_TIME_FORMAT")
    return {name: value for name, value in os.environ.items() if not name.startswith(personal)}


def refusal(done: programs.Done) -> ClusterError:
    said = programs.complaint(done)
    if _NO_CONFIGURATION.search(done.stderr):
        return NoClusterError(f"no Slurm here: `{done.args[0]}` is installed but has no configuration", _NO_CLUSTER_FIX)
    if "denied" in said:
        fix = "this site keeps its nodes private; ask its staff for a `gpupick snapshot` and use `--from FILE`"
        return ClusterError(f"the Slurm controller refused: {said}", fix)
    return ClusterError(f"cannot read the cluster: {said}", "see whether `scontrol ping` works, then try again")


def _own_names() -> tuple[str, set[str]]:
    user, groups = str(os.getuid()), set()
    with contextlib.suppress(KeyError):
        user = pwd.getpwuid(os.getuid()).pw_name
    for gid in {os.getgid(), *os.getgroups()}:
        with contextlib.suppress(KeyError):
            groups.add(grp.getgrgid(gid).gr_name)
    return user, groups
