"""A Cluster saved as JSON. It holds no user, group or account name, because a Cluster holds none."""

from __future__ import annotations

import json

from gpupick.model import Cluster, Gres, Node, Partition, UsageError, records
from gpupick.model.records import RecordError

FORMAT = "gpupick-snapshot"
VERSION = 1


def dump_snapshot(cluster: Cluster) -> str:
    """One line for each node and partition, so that two snapshots diff well."""
    document = {"format": FORMAT, "version": VERSION}
    fields = records.dump(cluster)
    fields.pop("origin", None)
    lines = []
    for key, value in sorted(fields.items(), key=lambda field: isinstance(field[1], list)):
        if isinstance(value, list):
            rows = ",\n".join(f"  {json.dumps(item)}" for item in value)
            lines.append(f' "{key}": [\n{rows}\n ]')
        else:
            lines.append(f' "{key}": {json.dumps(value)}')
    return json.dumps(document)[:-1] + ', "cluster": {\n' + ",\n".join(lines) + "\n}}\n"


def load_snapshot(text: str, path: str) -> Cluster:
    try:
        document = json.loads(text)
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise UsageError(f"`{path}` is JSON, but not a gpupick snapshot", "make one with `gpupick snapshot`")
        if document.get("version") != VERSION:
            found = records.brief(document.get("version"))
            raise UsageError(f"`{path}` has snapshot version {found}; this gpupick reads {VERSION}", "upgrade gpupick")
        return _consistent(records.load(Cluster, document.get("cluster"), (Node, Gres, Partition)))
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise UsageError(f"broken snapshot `{path}`: {cause}", "save it again with `gpupick snapshot`") from error


def _consistent(cluster: Cluster) -> Cluster:
    partitions = {partition.name for partition in cluster.partitions}
    for node in cluster.nodes:
        if node.gres_free is not None and len(node.gres_free) != len(node.gres):
            raise RecordError(f"node `{node.name}` needs one `gres_free` figure for each GRES")
        if not (node.threads_per_core and all(gres.count for gres in node.gres)):
            raise RecordError(f"node `{node.name}` has a count of 0")
        if missing := set(node.partitions) - partitions:
            raise RecordError(f"node `{node.name}` is in partition `{min(missing)}`, which is not listed")
    return cluster
