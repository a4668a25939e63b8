"""Whether Slurm refuses a request, holds it for ever or starts it, and where."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from gpupick.check.asking import Asked
from gpupick.check.placing import Room, rooms_in
from gpupick.check.releases import is_held, task_count_fault
from gpupick.check.report import REFUSED, WAITS, Fault, error, warning
from gpupick.match.access import NO_PARTITION
from gpupick.model import Inventory, Need, Partition, Route
from gpupick.model.units import duration, listing, plural
from gpupick.slurm.directives import GPU_OPTIONS, MEMORY_OPTIONS


@dataclass
class Admission:
    rooms: list[Room] = field(default_factory=list)  # where it can start, or could once a node is back
    partitions: list[Partition] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)


def admit(asked: Asked, inventory: Inventory) -> Admission:
    cluster = inventory.cluster
    route = _route(asked, inventory)
    if isinstance(route, Fault):
        return Admission(faults=[route])
    if fault := task_count_fault(asked, cluster):
        return Admission(faults=[fault])
    names = asked.text("partition").split(",")
    partitions = [p for p in route.partitions if p.name in names or (names == [""] and p.is_default)]
    if not partitions and any(partition.described for partition in route.partitions):
        finding = error(
            "unknown-partition", "no partition is named, and the cluster has no default", "add `--partition`", None
        )
        return Admission(faults=[Fault(finding, REFUSED, replan=True)])
    each = [_in_partition(asked, partition, inventory, route) for partition in partitions or [NO_PARTITION]]
    working = [own for own in each if not own.faults]
    strict = [fault for own in each for fault in own.faults if fault.finding.code != "no-such-node-shape"]
    if cluster.enforce_part_limits == "ALL" and any(fault.outcome == REFUSED for fault in strict):
        working = []
    if working:
        return Admission([room for own in working for room in own.rooms], [own.partitions[0] for own in working])
    # It is refused only if every partition refuses it; otherwise it waits in one that does not.
    waiting = [own for own in each if own.faults and all(fault.outcome == WAITS for fault in own.faults)]
    told = waiting if waiting and cluster.enforce_part_limits != "ALL" else [own for own in each if own.faults]
    return Admission(told[0].rooms, partitions, told[0].faults)


def _route(asked: Asked, inventory: Inventory) -> Route | Fault:
    routes = [route for route in inventory.cluster.routes if not route.assumed]
    if not routes:
        return Route(inventory.cluster.partitions)
    account, qos = asked.text("account").lower(), asked.text("qos").lower()
    own = [route for route in routes if (route.account == account if account else route.default_account)]
    chosen = [route for route in own if (route.qos == qos if qos else route.default_qos)]
    if chosen:  # a site profile may have split it
        names = asked.text("partition").split(",")
        return max(chosen, key=lambda route: sum(not p.closed for p in route.partitions if p.name in names))
    kind, name, known = ("QOS", qos, [r.qos for r in own]) if own else ("account", account, [r.account for r in routes])
    fix = f"choose one of: {listing(filter(None, known), 8)}"
    return Fault(error("no-access", f"you have no {kind} `{name}` here", fix, asked.line(kind.lower())), REFUSED)


def _in_partition(asked: Asked, partition: Partition, inventory: Inventory, route: Route) -> Admission:
    nodes = [node for node in inventory.cluster.nodes if not partition.name or partition.name in node.partitions]
    rooms, obstacle = rooms_in(partition, nodes, asked)
    faults = list(_limits(asked, partition, inventory, route, rooms))
    if obstacle:
        default = f" ({partition.name} is the default partition)" * (
            "partition" not in asked.options and bool(partition.name)
        )
        finding = error(
            "no-such-node-shape",
            obstacle.message + default,
            "ask for less, or elsewhere",
            asked.line(*obstacle.options),
        )
        held = is_held(asked, partition, nodes, inventory.cluster)
        faults.insert(0, Fault(finding, WAITS if held else REFUSED, replan=True))
    elif not faults:
        reserved = "reservation" in asked.options
        live, _ = rooms_in(partition, [node for node in nodes if node.up and (reserved or not node.closed)], asked)
        if not live:
            absent = (room.node.name for room in rooms if not room.node.up or room.node.closed)
            message = f"it waits for {listing(absent)}, down or reserved"
            faults.append(
                Fault(warning("nodes-down", message, "wait, or ask for other GPUs", asked.line(*GPU_OPTIONS)), WAITS)
            )
    return Admission(rooms, [partition], faults)


def _limits(
    asked: Asked, partition: Partition, inventory: Inventory, route: Route, rooms: list[Room]
) -> Iterator[Fault]:
    by_partition = WAITS if inventory.cluster.enforce_part_limits == "NO" else REFUSED
    by_qos = REFUSED if route.denies_on_limit else WAITS

    def over(message: str, outcome: str, *options: str) -> Fault:
        return Fault(
            error("over-limit", message, "ask for less, or use another partition", asked.line(*options)),
            outcome,
            replan=True,
        )

    if partition.closed:
        outcome = (
            WAITS
            if partition.closed == "is down"
            else by_partition
            if partition.closed.endswith(("accounts", "QOS"))
            else REFUSED
        )
        finding = error(
            "no-access",
            f"{partition.name} {partition.closed}",
            "use another partition, account or QOS",
            asked.line("partition"),
        )
        yield Fault(finding, outcome, replan=True)
    if partition.max_minutes is not None and (asked.minutes or 0) > partition.max_minutes:
        limit = f"{partition.max_minutes_by or partition.name} allows {duration(partition.max_minutes)}"
        yield over(
            f"the job asks for {duration(asked.minutes or 0)}, and {limit}",
            by_qos if partition.max_minutes_by else by_partition,
            "time",
        )
    least = asked.least_nodes
    if partition.max_nodes is not None and least > partition.max_nodes:
        yield over(f"{partition.name} allows {plural(partition.max_nodes, 'node')}", by_partition, "nodes")
    gpus, request = asked.gpus_per_node or bool(asked.devices), asked.request(Need(), None)
    per_node = {"cpu": request.cpus or 1, "mem": min((room.mem_mb or 0 for room in rooms), default=0), "node": 1}
    per_node |= {name: gpus for gres in asked.devices for name in (gres.name, f"{gres.name}:{gres.type}")}
    for cap in partition.limits:
        amount = per_node.get(cap.resource, 0) * {"job": least, "node": 1, "gpu": 1 / (gpus or 1)}[cap.per]
        amount = max(
            amount,
            asked.total("gpus") * (cap.resource == "gpu" and cap.per == "job"),
        )
        if amount > cap.amount and (not cap.gres_type or any(gres.type == cap.gres_type for gres in asked.devices)):
            options = {"cpu": ("cpus-per-task",), "mem": MEMORY_OPTIONS, "node": ("nodes",)}.get(
                cap.resource, GPU_OPTIONS
            )
            yield over(
                f"{cap.name} allows {cap.resource}={cap.amount} per {cap.per}, and the job takes {amount:g}",
                by_qos,
                *options,
            )
    if gpus * least < partition.min_gpus:
        finding = error(
            "no-gpu-requested",
            f"a job in {partition.name} must take {plural(partition.min_gpus, 'GPU')}",
            "ask for them",
            asked.line("partition"),
        )
        yield Fault(finding, by_qos)
