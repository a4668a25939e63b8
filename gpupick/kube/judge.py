"""What becomes of a Pod or a workload's Pods on an idle cluster. The writer, `check` and `why` all ask here."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from gpupick.kube.admission import admission_obstacles, with_defaults
from gpupick.kube.ask import PodAsk
from gpupick.kube.causes import PodCause
from gpupick.kube.dra import SLICES_UNREAD
from gpupick.kube.namespace import UNNAMED, as_profiled
from gpupick.kube.placement import Filters, Host, serves
from gpupick.kube.quantity import MEBI, MILLI
from gpupick.kube.taints import is_open
from gpupick.model import Inventory, Partition
from gpupick.model.units import listing
from gpupick.model.verdict import REFUSED, STARTS, WAITS, Obstacle, Place, Verdict


def judge(ask: PodAsk, inventory: Inventory) -> Verdict:
    if ask.faults:
        return _verdict(ask.faults)
    cluster = as_profiled(inventory).cluster
    namespace = next(iter(cluster.partitions), Partition(UNNAMED, described=False))
    if ask.namespace and namespace.name not in (ask.namespace, UNNAMED):
        namespace = Partition(ask.namespace, described=False)
        ask = replace(ask, unchecked=(*ask.unchecked, f"the rules of namespace {ask.namespace}"))
    if ask.claims and SLICES_UNREAD in cluster.unread:
        ask = replace(ask, claims=(), unchecked=(*ask.unchecked, "its claims, for want of the ResourceSlices"))
    if not ask.admitted:
        ask = with_defaults(ask, namespace)
    gpus = _gpus(ask, inventory)
    obstacles = [] if ask.admitted else admission_obstacles(ask, cluster, namespace, gpus)
    filters = Filters(ask, inventory, gpus)
    hosts, no_node = filters.narrow()
    obstacles += [no_node] if no_node else _delays(ask, hosts, filters.unknown_labels(hosts))
    return _verdict(obstacles, [_place(host, ask, namespace, gpus) for host in hosts])


def _gpus(ask: PodAsk, inventory: Inventory) -> dict[str, int]:
    """The cards, slices or shares that one Pod takes, by resource or class. Any amount of sMLU is one share."""
    asked = {**ask.requests, **ask.claimed}
    pools = (pool for pool in inventory.pools if pool.resource in asked)
    return {pool.resource: 1 if pool.sharing == "smlu" else asked[pool.resource] for pool in pools}


def _delays(ask: PodAsk, hosts: Sequence[Host], unknown_labels: Sequence[str]) -> Iterator[Obstacle]:
    """What may yet keep a Pod from the nodes that fit it."""
    if ask.gates:
        yield Obstacle(PodCause.GATED, WAITS, ask.gates[0], options=("schedulingGates",))
    if not any(is_open(host.node, ask.tolerations) for host in hosts):
        yield Obstacle(PodCause.NODES_DOWN, WAITS, options=("affinity", "nodeSelector", "resources"))
    if unchecked := [*ask.unchecked, *(f"the label `{key}`" for key in unknown_labels)]:
        yield Obstacle(PodCause.UNCHECKED, STARTS, listing(unchecked))


def _place(host: Host, ask: PodAsk, namespace: Partition, gpus: Mapping[str, int]) -> Place:
    pools = tuple(pool for pool in host.pools if serves(pool, ask.claims))
    cpus, mem_mb = ask.requests.get("cpu", 0) // MILLI, ask.requests.get("memory", 0) // MEBI
    return Place(host.node, host.names, namespace.name, pools, sum(gpus.values()), cpus or None, mem_mb or None)


def _verdict(obstacles: Sequence[Obstacle], places: Sequence[Place] = ()) -> Verdict:
    outcomes = {obstacle.outcome for obstacle in obstacles}
    if any(obstacle.lasting for obstacle in obstacles):
        places = ()
    distinct = tuple(dict.fromkeys(obstacles))
    if REFUSED in outcomes:
        return Verdict(REFUSED, tuple(places), distinct)
    return Verdict(WAITS if WAITS in outcomes else STARTS, tuple(places), distinct)
