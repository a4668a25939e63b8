"""Slurm as a Scheduler."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping

from gpupick.model import Cluster, Finding, Inventory, Job, Need, Request, Site
from gpupick.model.cluster import SchedulerName
from gpupick.model.plan import Plan
from gpupick.model.scheduler import Form, Search, answer_to_dry_run
from gpupick.model.verdict import Verdict
from gpupick.programs import DEFAULT_TIMEOUT_S
from gpupick.slurm.ask import SlurmAsk
from gpupick.slurm.forms import FORMS, SCRIPT
from gpupick.slurm.judge import judge
from gpupick.slurm.live import dry_run, read_live
from gpupick.slurm.parsing import parse_script
from gpupick.slurm.releases import release_of
from gpupick.slurm.remarks import RULES
from gpupick.slurm.search import search
from gpupick.slurm.validity import require_valid_job


class Slurm:
    name: SchedulerName = "slurm"
    forms: tuple[Form, ...] = FORMS
    job_fields: tuple[str, ...] = ("partitions", "account", "qos", "array", "container", "reservation")
    default_memory_fix = "set DefMemPerGPU"

    def __init__(self, timeout_s: float = DEFAULT_TIMEOUT_S, reservation: str | None = None) -> None:
        self.timeout_s, self.reservation = timeout_s, reservation

    def read(self) -> Cluster:
        return read_live(self.timeout_s, self.reservation)

    def require_valid(self, inventory: Inventory, need: Need, job: Job) -> None:
        require_valid_job(inventory, job)

    def search(self, inventory: Inventory, need: Need, job: Job) -> Search:
        return search(inventory, need, job)

    def usual_form(self, need: Need, job: Job, site: Site) -> Form:
        return SCRIPT

    def parse(self, text: str, cluster: Cluster, environment: Mapping[str, str]) -> SlurmAsk:
        return parse_script(text, release_of(cluster.version), environment)

    def judge(self, ask: SlurmAsk, inventory: Inventory) -> Verdict:
        return judge(ask, inventory)

    def remarks(self, plan: Plan, request: Request) -> Iterable[Finding]:
        return [finding for rule in RULES for finding in rule(plan, request)]

    def profile_examples(self, inventory: Inventory) -> list[str]:
        partition = json.dumps(next(iter(inventory.partitions), "gpu"))
        return [
            "Rules of your submit filter, which no client can read:",
            "forbid: [untyped-gpu]",
            "partitions:",
            f"  - {{name: {partition}, cpus_per_gpu: 16, memory_gb_per_gpu: 120}}",
            "modules: [cuda]",
        ]

    def dry_run(self, request: Request) -> Finding:
        accepted, said = dry_run(SCRIPT.write(request), self.timeout_s)
        start = re.search(r"to start at (\S+)T(\d\d:\d\d)", said)
        return answer_to_dry_run(accepted, said, f", to start by {start[1]} {start[2]}" if start else "")
