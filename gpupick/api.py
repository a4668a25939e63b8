"""The few calls that the command line, the screen and other programs share."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gpupick import slurm
from gpupick.advise import advise, most_serious_first
from gpupick.advise.reach import describe_reach
from gpupick.catalog import Catalog, load_catalog
from gpupick.identify import identify
from gpupick.model import Finding, Fit, Inventory, Job, Need, Request, UsageError
from gpupick.model.spelling import did_you_mean
from gpupick.model.units import listing
from gpupick.need import read_need
from gpupick.plan import Plan, plan
from gpupick.programs import DEFAULT_TIMEOUT_S
from gpupick.render import FORMS, render
from gpupick.sources import Source, read_cluster


@dataclass(frozen=True)
class Answer:
    plan: Plan
    findings: tuple[Finding, ...]

    @property
    def need(self) -> Need:
        return self.plan.need

    @property
    def fits(self) -> tuple[Fit, ...]:
        return self.plan.fits

    @property
    def request(self) -> Request | None:
        """None when nothing fits."""
        return self.plan.request

    @property
    def summary(self) -> str:
        return f"can land on {describe_reach(self.plan)}" if self.request else "nothing fits"

    @property
    def forms(self) -> tuple[str, ...]:
        return tuple(FORMS)

    @property
    def usual_form(self) -> str:
        return "sbatch"

    def text(self, form: str | None = None) -> str | None:
        return render(self.request, form or self.usual_form) if self.request else None


def survey(source: Source | None = None, catalog: Catalog | None = None) -> Inventory:
    """Read a cluster (the live one by default) and identify its GPUs."""
    return identify(read_cluster(source), catalog or load_catalog())


def parse_need(words: str, catalog: Catalog | None = None) -> Need:
    return read_need(words, catalog or load_catalog()).need


def pick(inventory: Inventory, need: Need, job: Job | None = None, notes: Sequence[str] = ()) -> Answer:
    """`notes` say how the need's words were read; they join the findings."""
    job = job or Job()
    require_known_names(inventory, need, job)
    made = plan(inventory, need, job)
    return Answer(made, tuple(most_serious_first([*note_findings(notes), *advise(made)])))


def ask_scheduler(answer: Answer, timeout_s: float = DEFAULT_TIMEOUT_S) -> Finding:
    """Whether the live scheduler would take the request, in its own words. Nothing is submitted."""
    text = answer.text()
    if text is None or answer.plan.inventory.cluster.origin != "live":
        raise UsageError("there is no request for a live cluster to ask about", "use it without `--demo` or `--from`")
    accepted, said = slurm.dry_run(text, timeout_s)
    if not accepted:
        return Finding("refused", "error", said, "the first lines name the cause; a site's own rule may apply")
    start = re.search(r"to start at (\S+)T(\d\d:\d\d)", said)
    estimate = f", to start by {start[1]} {start[2]}" if start else ""
    return Finding("accepted", "hint", f"the controller would take it{estimate}\n{said}", "")


def note_findings(notes: Sequence[str]) -> list[Finding]:
    return [Finding("need-read", "hint", note, "") for note in notes]


def require_known_names(inventory: Inventory, need: Need, job: Job) -> None:
    if not inventory.pools:
        return
    known = inventory.partitions
    for name in job.partitions:
        if name not in known:
            exists = any(partition.name == name for partition in inventory.cluster.partitions)
            problem = f"partition `{name}` has no GPUs" if exists else f"no partition is named `{name}`"
            choices = (
                f"choose one of: {listing(known, most=12)}" if known else "the file shows no partitions: drop `-p`"
            )
            raise UsageError(problem + ("" if exists else did_you_mean(name, known)), choices)
    if need.node_names:
        nodes = {name for pool in inventory.pools for name in pool.nodes}
        for name in need.node_names:
            if name not in nodes:
                problem = f"no GPU node is named `{name}`{did_you_mean(name, nodes)}"
                raise UsageError(problem, "`gpupick list` shows the nodes")
