"""A Cluster saved as JSON. It holds no user, group or account name."""

from __future__ import annotations

import json
from dataclasses import replace
from typing import Any

from gpupick.model import Accelerator, Cluster, Gres, Limit, Node, Partition, Taint, UsageError, Waiting, records
from gpupick.model.namespace import PodRule, Scope
from gpupick.model.records import RecordError

FORMAT = "gpupick-snapshot"
VERSION = 1
_PARTS = (Node, Gres, Accelerator, Taint, Partition, Limit, Waiting, PodRule, Scope)


def dump_snapshot(cluster: Cluster) -> str:
    """One line for each node and partition, so that two snapshots diff well."""
    document = {"format": FORMAT, "version": VERSION}
    cluster = replace(cluster, nodes=tuple(map(_anonymous, cluster.nodes)))
    fields = records.dump(replace(cluster, routes=(), reservations=(), origin="live"))
    lines = []
    for key, value in sorted(fields.items(), key=lambda field: isinstance(field[1], list)):
        if isinstance(value, list):
            rows = ",\n".join(f"  {json.dumps(item)}" for item in value)
            lines.append(f' "{key}": [\n{rows}\n ]')
        else:
            lines.append(f' "{key}": {json.dumps(value)}')
    return json.dumps(document)[:-1] + ', "cluster": {\n' + ",\n".join(lines) + "\n}}\n"


def _anonymous(node: Node) -> Node:
    """A label, or the value of a taint that reserves a node, may name a person or a team."""
    taints = tuple(taint for taint in node.all_taints if taint.key not in node.reserved_by)
    return replace(node, all_taints=taints, other_labels=None)


def load_snapshot(document: dict[str, Any], path: str) -> Cluster:
    if document.get("version") != VERSION:
        found = records.brief(document.get("version"))
        raise UsageError(f"`{path}` has snapshot version {found}; this gpupick reads {VERSION}", "upgrade gpupick")
    try:
        return _consistent(records.load(Cluster, document.get("cluster"), _PARTS))
    except RecordError as error:
        raise UsageError(f"broken snapshot `{path}`: {error}", "save it again with `gpupick snapshot`") from error


def _consistent(cluster: Cluster) -> Cluster:
    partitions = {partition.name for partition in cluster.partitions}
    if cluster.scheduler not in ("slurm", "kubernetes") or (cluster.scheduler == "kubernetes" and len(partitions) != 1):
        raise RecordError("it holds neither a Slurm cluster nor one namespace of a Kubernetes cluster")
    if any(limit.per not in ("job", "node", "gpu") for partition in cluster.partitions for limit in partition.limits):
        raise RecordError("a limit's `per` must be job, node or gpu")
    for node in cluster.nodes:
        if node.gres_free is not None and len(node.gres_free) != len(node.gres or node.accelerators):
            raise RecordError(f"node `{node.name}` needs one `gres_free` figure for each GRES")
        if not (
            node.threads_per_core
            and all(gres.count for gres in node.gres)
            and all(one.count for one in node.accelerators)
        ):
            raise RecordError(f"node `{node.name}` has a count of 0")
        if missing := set(node.partitions) - partitions:
            raise RecordError(f"node `{node.name}` is in partition `{min(missing)}`, which is not listed")
    return cluster
