"""A Pod or Job against the cluster's nodes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from gpupick.check.body import Command, gpu_use_in
from gpupick.check.cards import card_faults, memory_fault
from gpupick.check.report import REFUSED, WAITS, Fault, error, hint, warning
from gpupick.kube.affinity import admits, labels_of
from gpupick.kube.claims import claim_admits
from gpupick.kube.conventions import NODE_NAME, vendor_of, worth_keeping
from gpupick.kube.quantity import mebibytes, quantity
from gpupick.match.access import gpu_limit_obstacle, node_obstacle
from gpupick.model import Claim, Gres, Inventory, Job, Need, NodeGroup, Partition, Pool, Request, Requirement
from gpupick.model.codes import Code
from gpupick.model.spelling import did_you_mean
from gpupick.model.units import MB_PER_GB, listing

Json = dict[str, Any]
_AMOUNTS = re.compile(r"gpumem|gpucores|vcore|vmlu")  # that go with a device and are none themselves


class PodCheck:
    def __init__(self, objects: list[Json], text: str, inventory: Inventory, need: Need) -> None:
        workload = next(item for item in objects if item["kind"] == "Pod" or "template" in item.get("spec", {}))
        self.spec: Json = workload["spec"] if workload["kind"] == "Pod" else workload["spec"]["template"]["spec"]
        self.text, self.inventory = text, inventory
        self.limits = self._total("limits")
        words = (word for own in self.spec["containers"] for key in ("command", "args") for word in own.get(key) or [])
        self.commands = [Command(self.line("command") or 0, " ".join(map(str, words)))]
        devices = {
            name: int(count)
            for name, count in self.limits.items()
            if vendor_of(name) and count and not _AMOUNTS.search(name)
        }
        self.claim = next(filter(None, map(_claim, objects)), None)
        devices |= {self.claim.device_class: self.claim.count} if self.claim else {}
        memory = self.limits.get("memory")
        self.request = Request(
            need, Job(), tuple(Gres(name, count=count) for name, count in devices.items()), 0,
            mem_mb=mebibytes(memory) if memory else None,
        )  # fmt: skip
        self.reached: dict[Pool, int] = {}

    def line(self, word: str) -> int | None:
        position = self.text.find(word)
        return self.text.count("\n", 0, position) + 1 if position >= 0 else None

    def faults(self) -> Iterator[Fault]:
        for name, amount in self._total("requests").items():
            if "/" in name and self.limits.get(name) != amount:
                message = f"the request for `{name}` needs a limit that equals it"
                yield Fault(
                    error("conflicting-options", message, "give it under `limits` alone", self.line(name)), REFUSED
                )
        if not self.request.gres:
            if not self.spec.get("resourceClaims") and (gpu_use_in(self.commands) or self.request.need != Need()):
                yield Fault(
                    warning(
                        "no-gpu-requested", "the Pod asks for no GPU", "add one to its limits", self.line("resources")
                    )
                )
            return
        yield from self._placement()
        gres, pools = self.request.gres[0], list(self.reached)
        if pools:
            yield from card_faults(pools, self.request, self.commands, self.line(gres.name))
            default = self.inventory.cluster.partitions[0].default_mb_per_node
            least = min(0 if pool.carved else pool.vram_gb or 0 for pool in pools)
            if mem_mb := self.request.mem_mb or default:
                vram_gb = (self.request.need.min_vram_gb or least) * (1 if pools[0].carved else gres.count)
                yield from memory_fault(
                    vram_gb, mem_mb, bool(self.request.mem_mb), self.line("memory") or self.line("resources")
                )
        mounts = (mount["mountPath"] for own in self.spec["containers"] for mount in own.get("volumeMounts") or [])
        if "/dev/shm" not in mounts and not self.spec.get("hostIPC"):
            level = warning if gres.count > 1 and pools and pools[0].kind == "whole" else hint
            fix = "mount an emptyDir with `medium: Memory` there"
            yield Fault(
                level(
                    "shm-small",
                    "/dev/shm has 64 MB, too little for NCCL and data loaders",
                    fix,
                    self.line("containers"),
                )
            )

    def _total(self, kind: str) -> dict[str, float]:
        total: dict[str, float] = {}
        for container in self.spec["containers"]:
            for name, amount in ((container.get("resources") or {}).get(kind) or {}).items():
                total[name] = total.get(name, 0) + quantity(amount)
        return total

    def _placement(self) -> Iterator[Fault]:
        """Narrows the nodes step by step, and blames the step that leaves none."""
        first, *others = self.request.gres
        line, namespace = self.line(first.name), self.inventory.cluster.partitions[0]
        places = [
            (pool, group) for pool in self.inventory.pools if pool.resource == first.name for group in pool.groups
        ]
        known = {pool.resource for pool in self.inventory.pools}
        asked = {**self.limits, **self._total("requests")}
        count = 1 if places and places[0][0].carved else first.count
        shape = Need(
            gpus=count,
            cpus=int(asked.get("cpu", 0)) or None,
            host_mem_gb=asked.get("memory", 0) / 2**20 / MB_PER_GB or None,
        )
        hami = any("gpumem" in name or "gpucores" in name for name in self.limits)
        if not places:
            message = f"no node offers `{first.name}`{did_you_mean(first.name, known)}"
            yield Fault(error("unknown-gres", message, f"the cluster has: {listing(sorted(known), 6)}", line), WAITS)
            return
        steps: tuple[tuple[Code, str, Callable[[Pool, NodeGroup], str]], ...] = (
            (
                "unknown-feature",
                "affinity",
                lambda pool, group: "" if self._names(group) else "no such node has these labels",
            ),
            (
                "no-such-node-shape",
                first.name,
                lambda pool, group: self._device_obstacle(pool, group, count, others, hami),
            ),
            ("no-access", "tolerations", lambda pool, group: self._taint_obstacle(group)),
            ("over-limit", first.name, lambda pool, group: gpu_limit_obstacle(pool, namespace, shape)),
            ("no-such-node-shape", "resources", lambda pool, group: _size_obstacle(group, namespace, shape)),
        )
        for code, word, obstacle in steps:
            reasons = [obstacle(pool, group) for pool, group in places]
            if all(reasons):
                limited = " allows " in reasons[0]
                finding = error(
                    "over-limit" if limited else code, reasons[0], "see `gpupick list`", self.line(word) or line
                )
                yield Fault(finding, REFUSED if limited else WAITS)
                return
            places = [place for place, reason in zip(places, reasons) if not reason]
        for pool, group in places:
            self.reached[pool] = self.reached.get(pool, 0) + pool.count * len(self._names(group))
        if not any(group.node.up for _, group in places):
            yield Fault(
                warning("nodes-down", "only nodes that are cordoned or not ready fit", "wait, or ask for others", line),
                WAITS,
            )

    def _device_obstacle(self, pool: Pool, group: NodeGroup, count: int, others: list[Gres], hami: bool) -> str:
        if (self.claim and pool.accelerator and not claim_admits(self.claim, pool.accelerator)) or (
            hami and not pool.carved
        ):
            return "no device is of the kind asked for"
        if not {gres.name for gres in others} <= {one.resource for one in group.node.accelerators}:
            return "limits must all be met on one node, and none has these together"
        return f"no such node has more than {pool.count}" if pool.count < count else ""

    def _taint_obstacle(self, group: NodeGroup) -> str:
        tolerated = {toleration.get("key") for toleration in self.spec.get("tolerations") or []}
        keys = [
            key
            for key in (*(taint.key for taint in group.node.taints), *group.node.reserved_by)
            if key not in tolerated
        ]
        return f"the Pod does not tolerate the taint `{keys[0]}`" if keys and None not in tolerated else ""

    def _names(self, group: NodeGroup) -> list[str]:
        """Those that the selector and affinity admit. A label that gpupick does not keep is taken as met."""
        required = (
            (self.spec.get("affinity") or {})
            .get("nodeAffinity", {})
            .get("requiredDuringSchedulingIgnoredDuringExecution")
        )
        always = [Requirement(key, "In", (str(value),)) for key, value in (self.spec.get("nodeSelector") or {}).items()]
        always += [Requirement(NODE_NAME, "In", (self.spec["nodeName"],))] if self.spec.get("nodeName") else []
        terms = [
            [
                Requirement(rule["key"], rule["operator"], tuple(map(str, rule.get("values") or ())))
                for rules in term.values()
                for rule in rules
            ]
            for term in (required["nodeSelectorTerms"] if required else [{}])
        ]

        def meets(rule: Requirement, name: str) -> bool:
            if rule.key in (NODE_NAME, "kubernetes.io/hostname"):
                return admits(rule, {rule.key: name})
            return not worth_keeping(rule.key) or admits(rule, labels_of(group))

        return [
            name for name in group.names if any(all(meets(rule, name) for rule in (*always, *term)) for term in terms)
        ]


def _size_obstacle(group: NodeGroup, namespace: Partition, shape: Need) -> str:
    return node_obstacle(replace(group.node, up=True, closed=""), namespace, shape)


def _claim(item: Json) -> Claim | None:
    """Of a claim's selectors, lists of attribute values are understood; any other is taken as met."""
    if not item["kind"].startswith("ResourceClaim"):
        return None
    request = item["spec"].get("spec", item["spec"])["devices"]["requests"][0].get("exactly")
    if not request:
        return None
    tests = " ".join(selector["cel"]["expression"] for selector in request.get("selectors", []))
    lists = (
        re.findall(r"\]\.(productName|profile) *(?:in|==) *(\[.*?\]|'.*?'|\".*?\")", tests) if "||" not in tests else []
    )
    rules = tuple(Requirement(key, "In", tuple(re.findall(r"""['"](.*?)['"]""", values))) for key, values in lists)
    memory = re.search(r"""memory\.compareTo\(quantity\(['"](\w+)['"]\)\) *>= *0""", tests)
    return Claim(
        request["deviceClassName"], request.get("count", 1), "", rules, mebibytes(memory[1]) if memory else None
    )
