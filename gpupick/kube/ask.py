"""A Pod as the API server and the scheduler read it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from gpupick.kube.accelerators import names_a_device
from gpupick.kube.affinity import Term
from gpupick.kube.quantity import MEBI
from gpupick.kube.taints import Toleration
from gpupick.model import Claim, Gres, Job, Need, Request
from gpupick.model.verdict import Obstacle, Verdict

Amounts = Mapping[str, int]  # by resource: CPUs in thousandths, memory in bytes
Role = Literal["main", "sidecar", "init"]


class Container(NamedTuple):
    requests: Amounts  # with the limit where no request is stated, as the server fills it in
    limits: Amounts
    role: Role = "main"
    words: tuple[str, ...] = ()  # its command and arguments
    mounts: tuple[str, ...] = ()


@dataclass(frozen=True)
class PodAsk:
    kind: str = "Pod"  # or that of the workload whose template it is
    namespace: str | None = None
    pods: int = 1  # that run at once
    containers: tuple[Container, ...] = ()
    overhead: Amounts = field(default_factory=dict)  # that its RuntimeClass adds
    claims: tuple[Claim, ...] = ()
    has_claims: bool = False  # for any device, whether or not they could be read
    selector: Term = ()  # a node must meet all of this,
    affinity: tuple[Term, ...] | None = None  # and all of one of these
    tolerations: tuple[Toleration, ...] = ()
    gates: tuple[str, ...] = ()
    priority_class: str | None = None
    runtime_class: str | None = None
    minutes: int = 0  # 0 for no deadline
    terminating: bool = False  # the Pod itself has the deadline, not only its Job
    host_ipc: bool = False
    admitted: bool = False  # it exists, so the namespace's rules are met and its quotas count it already
    unchecked: tuple[str, ...] = ()  # what bears on its placement and could not be read
    faults: tuple[Obstacle, ...] = ()  # for which the server refuses the text
    text: str = ""

    @property
    def requests(self) -> dict[str, int]:
        return self._total((container.role, container.requests) for container in self.containers)

    @property
    def limits(self) -> dict[str, int]:
        return self._total((container.role, container.limits) for container in self.containers)

    @property
    def claimed(self) -> dict[str, int]:
        """The devices of each class."""
        counts: Counter[str] = Counter()
        for claim in self.claims:
            counts[claim.device_class] += claim.count
        return counts

    def request(self, need: Need, verdict: Verdict) -> Request:
        reached = {pool.resource for pool in verdict.reached}
        devices = {name: count for name, count in self.requests.items() if name in reached or names_a_device(name)}
        gres = tuple(Gres(name, count=count) for name, count in {**devices, **self.claimed}.items())
        return Request(need, Job(), gres, self.minutes, mem_mb=self.limits.get("memory", 0) // MEBI or None)

    def line(self, *options: str) -> int | None:
        lines = [line.partition("#")[0] for line in self.text.split("\n")]
        return next((number for word in options for number, line in enumerate(lines, 1) if word in line), None)

    def _total(self, containers: Iterable[tuple[Role, Amounts]]) -> dict[str, int]:
        """Init containers run one at a time, beside the sidecars before them; then all the others run together."""
        running: Counter[str] = Counter()
        peak: Counter[str] = Counter()
        for role, amounts in containers:
            if role == "init":
                peak |= running + Counter(amounts)
            else:
                running += Counter(amounts)
        return (peak | running) + Counter(self.overhead)
