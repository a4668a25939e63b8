"""The values that every layer shares. Frozen, with units in their names and None for "unknown"."""

from gpupick.model.cards import FP64_HEAVY_TFLOPS, Architecture, GpuModel, MigProfile
from gpupick.model.cluster import Accelerator, Cluster, Gres, Limit, Node, Partition, Route, Taint
from gpupick.model.errors import ClusterError, GpupickError, NeedError, NoClusterError, UsageError
from gpupick.model.load import Waiting
from gpupick.model.need import Job, Need
from gpupick.model.pool import Fit, Inventory, NodeGroup, Pool
from gpupick.model.request import Claim, Finding, Request, Requirement
from gpupick.model.site import Site

__all__ = [
    "FP64_HEAVY_TFLOPS",
    "Accelerator",
    "Architecture",
    "Claim",
    "Cluster",
    "ClusterError",
    "Finding",
    "Fit",
    "GpuModel",
    "GpupickError",
    "Gres",
    "Inventory",
    "Job",
    "Limit",
    "MigProfile",
    "Need",
    "NeedError",
    "NoClusterError",
    "Node",
    "NodeGroup",
    "Partition",
    "Pool",
    "Request",
    "Requirement",
    "Route",
    "Site",
    "Taint",
    "UsageError",
    "Waiting",
]
