"""A made-up Slurm cluster with the habits of real ones."""

from __future__ import annotations

from collections.abc import Iterator

from gpupick.model import Cluster, Node, Partition, Waiting
from gpupick.model.gres import parse_gres
from gpupick.model.hostlist import expand
from gpupick.model.units import MINUTES_PER_DAY

_DOWN = -1
_PARTITIONS = (
    Partition("cpu", is_default=True, max_minutes=4 * MINUTES_PER_DAY, default_mb_per_cpu=3000),
    Partition("gpu", max_minutes=2 * MINUTES_PER_DAY, default_mb_per_cpu=3000),
    Partition("gpu-long", max_minutes=7 * MINUTES_PER_DAY, default_mb_per_cpu=3000),
    Partition("grace", max_minutes=MINUTES_PER_DAY, default_mb_per_cpu=3000),
    Partition("debug", max_minutes=30, max_nodes=1, default_mb_per_cpu=3000),
    Partition("scavenge", max_minutes=3 * MINUTES_PER_DAY, preemptible=True, default_mb_per_cpu=3000),
)


def _nodes(
    names: str, gres: str, features: str, partitions: str, cpus: int, memory_gb: int, free: tuple[int, ...]
) -> Iterator[Node]:
    """`free` has a figure for each node: how many of each of its GRES are free, or that it is down."""
    entries = parse_gres(gres)
    for name, idle in zip(expand(names), free):
        yield Node(
            name=name,
            gres=entries,
            gres_free=tuple(max(0, min(idle, entry.count)) for entry in entries),
            features=tuple(features.split(",")),
            partitions=tuple(partitions.split(",")),
            cpu_arch="aarch64" if "grace" in features else "x86_64",
            cpus=cpus,
            memory_mb=memory_gb * 1000,
            up=idle != _DOWN,
        )


def demo_cluster() -> Cluster:
    vram = ",VramPerGpu:no_consume:"
    kinds = (
        _nodes("cpu[01-04]", "", "rome", "cpu", 128, 512, (0, 0, 0, 0)),
        _nodes("gpu[01-03]", f"gpu:p100:4{vram}12G", "broadwell,pascal,fp64", "gpu,debug", 20, 128, (4, 3, 1)),
        _nodes("gpu[04-05]", f"gpu:v100:4{vram}32G", "skylake,volta,nvlink,fp64", "gpu,gpu-long", 40, 384, (1, 0)),
        _nodes("gpu[06-08]", f"gpu:2080ti:8{vram}11G", "rome,turing", "gpu,gpu-long,debug", 64, 256, (8, 5, 2)),
        _nodes("gpu[09-11]", f"gpu:ampere:8{vram}10G", "rome,rtx3080", "gpu", 64, 256, (6, 3, 0)),
        _nodes("gpu[12-15]", f"gpu:ampere:8{vram}24G", "rome,rtx3090", "gpu,gpu-long", 128, 512, (2, 0, 1, _DOWN)),
        _nodes("gpu[16-19]", f"gpu:ampere:4{vram}40G", "milan,a100,fp64", "gpu,gpu-long", 64, 256, (0, 1, 0, 0)),
        _nodes("gpu[20-22]", f"gpu:a100l:4{vram}80G", "milan,a100,nvlink,fp64", "gpu", 64, 1024, (0, 0, 2)),
        _nodes("gpu23", "gpu:a100_3g.40gb:4,gpu:a100_1g.10gb:12", "milan,a100,mig", "gpu", 64, 512, (3,)),
        _nodes("gpu[24-25]", f"gpu:l40s:4,shard:l40s:16{vram}48G", "genoa,l40s", "gpu", 64, 768, (0, 16)),
        _nodes("gpu[26-27]", f"gpu:nvidia_h100_80gb_hbm3:4{vram}80G", "genoa,nvlink,fp64", "gpu", 96, 1536, (0, 0)),
        _nodes("own01", f"gpu:h200:8{vram}141G", "emerald,nvlink,fp64", "scavenge", 96, 2048, (5,)),
        _nodes("arm[01-02]", "gpu:1", "grace,gh200", "grace", 72, 480, (1, 0)),
        _nodes("amd01", "gpu:mi210:2", "milan,rocm", "gpu", 64, 512, (2,)),
    )
    nodes = tuple(node for kind in kinds for node in kind)
    waiting = (Waiting(9, ("gpu",), "nvidia_h100_80gb_hbm3"), Waiting(4, ("gpu", "gpu-long"), constraint="a100"))
    return Cluster(nodes, _PARTITIONS, name="demo", origin="demo", waiting=waiting)
