"""Where a Cluster comes from: the live scheduler, a file or the demo."""

from __future__ import annotations

from dataclasses import dataclass, replace

from gpupick import slurm
from gpupick.files import read_text
from gpupick.model import Cluster, UsageError
from gpupick.programs import DEFAULT_TIMEOUT_S
from gpupick.sources.demo import demo_cluster
from gpupick.sources.snapshot import dump_snapshot, load_snapshot

__all__ = ["Source", "dump_snapshot", "read_cluster"]

MOST_MB = 64  # `scontrol` prints about 1 MB for 1,000 nodes


@dataclass(frozen=True)
class Source:
    """The live cluster, unless a file (`-` is standard input) or the demo is named."""

    file: str | None = None
    demo: bool = False
    timeout_s: float = DEFAULT_TIMEOUT_S


def read_cluster(source: Source | None = None) -> Cluster:
    source = source or Source()
    if source.demo:
        return demo_cluster()
    if source.file is not None:
        return replace(_read_file(source.file), origin="file")
    return slurm.read_live(source.timeout_s)


def _read_file(path: str) -> Cluster:
    text = read_text(path, MOST_MB)
    if text.lstrip().startswith("{") or '"gpupick-snapshot"' in text:
        return load_snapshot(text, path)
    cluster = slurm.parse_scontrol(text.replace("\r\n", "\n").replace("\r", "\n"))
    if not cluster.nodes:
        raise UsageError(
            f"`{path}` is neither a snapshot nor the output of `scontrol show node`",
            "make one with `gpupick snapshot`, or with `scontrol -d show node; scontrol show partition`",
        )
    return cluster
