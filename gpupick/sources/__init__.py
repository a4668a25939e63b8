"""Where a Cluster comes from: the live scheduler, a file, the demo, or the catalog alone.

Each reader is imported when it is used: a run needs one, and start-up is most of its time.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from gpupick import slurm
from gpupick.catalog import Catalog, load_catalog
from gpupick.model import Cluster, NoClusterError, UsageError
from gpupick.programs import DEFAULT_TIMEOUT_S

if TYPE_CHECKING:
    from gpupick.kube.live import Connection

__all__ = ["Source", "read_cluster"]


@dataclass(frozen=True)
class Source:
    """The live cluster, unless a file (`-` is standard input), the demo or `offline` is named."""

    file: str | None = None
    demo: bool = False
    timeout_s: float = DEFAULT_TIMEOUT_S
    scheduler: str | None = None  # "slurm" or "kubernetes"; by default whichever is there
    context: str | None = None
    namespace: str | None = None
    offline: bool = False
    more_files: tuple[str, ...] = ()  # read together with `file`
    site: str | None = None  # a profile, besides the system's and the user's
    reservation: str | None = None

    @property
    def connection(self) -> Connection:
        from gpupick.kube.live import Connection

        return Connection(self.context, self.namespace, self.timeout_s)


def read_cluster(source: Source | None = None, catalog: Catalog | None = None) -> Cluster:
    source = source or Source()
    scheduler = source.scheduler or ("kubernetes" if source.context or source.namespace else None)
    if source.offline or source.demo:
        from gpupick.sources.demo import demo_cluster
        from gpupick.sources.imagined import demo_kube_cluster, offline_cluster
    if source.offline:
        return offline_cluster(catalog or load_catalog())
    if source.demo:
        return demo_kube_cluster() if scheduler == "kubernetes" else demo_cluster()
    if source.file is None:
        return _read_live(source, scheduler)
    from gpupick.sources.saved import read_saved

    cluster = read_saved((source.file, *source.more_files), source.namespace)
    if scheduler not in (None, cluster.scheduler):
        commands = "`sbatch`, `srun` or `salloc`, or `--offline`" if cluster.scheduler == "slurm" else "`pod` or `job`"
        raise UsageError(f"`{source.file}` holds a {cluster.scheduler.capitalize()} cluster", f"use {commands}")
    return replace(cluster, origin="file")


def _read_live(source: Source, scheduler: str | None) -> Cluster:
    if scheduler == "kubernetes":
        return _read_kube(source)
    try:
        return slurm.read_live(source.timeout_s, source.reservation)
    except NoClusterError as no_slurm:
        if scheduler:
            raise
        try:
            return _read_kube(source)
        except NoClusterError as no_kube:
            raise NoClusterError(f"{no_slurm.message}; {no_kube.message}", no_slurm.fix) from None


def _read_kube(source: Source) -> Cluster:
    from gpupick.kube.live import read_live

    return read_live(source.connection)
