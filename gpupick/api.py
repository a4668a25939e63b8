"""The few calls that the command line, the screen and other programs share."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from gpupick import slurm
from gpupick.advise import advise, most_serious_first
from gpupick.advise.reach import describe_reach
from gpupick.catalog import Catalog, load_catalog
from gpupick.identify import identify
from gpupick.kube.conventions import as_label
from gpupick.model import Finding, Fit, Inventory, Job, Need, Request, Site, UsageError
from gpupick.need import read_need
from gpupick.plan import Plan, plan
from gpupick.plan.validity import require_known_names
from gpupick.render import FORMS, KUBE_FORMS, render
from gpupick.site import apply_site, load_sites, site_for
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
    def on_slurm(self) -> bool:
        return self.plan.inventory.cluster.scheduler == "slurm"

    @property
    def forms(self) -> tuple[str, ...]:
        """What `text` can render."""
        barred = ["pod"] * (self.need.node_count > 1 or "pod" in self.plan.inventory.site.forbid)
        barred += ["srun", "salloc"] * bool(self.plan.job.array)
        own = (form for form in FORMS if (form in KUBE_FORMS) != self.on_slurm)
        return tuple(form for form in own if form not in barred)

    @property
    def usual_form(self) -> str:
        return "sbatch" if self.on_slurm else self.forms[0]

    def text(self, form: str | None = None) -> str | None:
        form = form or self.usual_form
        if form not in FORMS or (form in KUBE_FORMS) == self.on_slurm:
            raise UsageError(
                f"a request for this cluster has no form `{form}`", f"choose one of: {', '.join(self.forms)}"
            )
        return render(self.request, form) if self.request else None


def survey(source: Source | None = None, catalog: Catalog | None = None) -> Inventory:
    """Read a cluster (the live one by default) and identify its GPUs."""
    source = source or Source()
    sites = load_sites(source.site) if source.site or not source.demo else []
    catalog = catalog or full_catalog(source)
    cluster = read_cluster(source, catalog)
    site = site_for(sites, cluster.name)
    return identify(apply_site(cluster, site), catalog, site)


def full_catalog(source: Source | None = None, extra: Sequence[str] = ()) -> Catalog:
    """With the cards that site profiles add, and those of the `extra` files."""
    sites = load_sites(source.site if source else None)
    return load_catalog([*(path for site in sites for path in site.catalog), *extra])


def parse_need(words: str, catalog: Catalog | None = None) -> Need:
    return read_need(words, catalog or load_catalog()).need


def pick(inventory: Inventory, need: Need, job: Job | None = None, notes: Sequence[str] = ()) -> Answer:
    """`notes` say how the need's words were read; they join the findings."""
    job = job or Job()
    require_known_names(inventory, need, job)
    made = plan(inventory, need, job)
    return Answer(made, tuple(most_serious_first([*note_findings(notes), *advise(made)])))


def export(answer: Answer, catalog: Catalog) -> Answer:
    """The same need for a Kubernetes cluster that cannot be read."""
    job = answer.plan.job
    name = job.name and (as_label(job.name) or None)
    return pick(_offline(catalog), replace(answer.need, node_names=()), Job(name, job.command, image=job.image))


@lru_cache(maxsize=1)
def _offline(catalog: Catalog) -> Inventory:
    return survey(Source(offline=True), catalog)


def ask_scheduler(answer: Answer, source: Source | None = None) -> Finding:
    """Whether the live scheduler would take the request, in its own words. Nothing is submitted."""
    source, request = source or Source(), answer.request
    if request is None or answer.plan.inventory.cluster.origin not in ("live", "offline"):
        raise UsageError("there is no request for a live cluster to ask about", "use it without `--demo` or `--from`")
    if answer.on_slurm:
        accepted, said = slurm.dry_run(render(request), source.timeout_s)
    else:  # quotas judge a Job's Pods, not the Job
        from gpupick.kube.live import dry_run

        accepted, said = dry_run(render(replace(request, nodes=1, site=Site()), "pod"), source.connection)
    if not accepted:
        return Finding("refused", "error", said, "the first lines name the cause; a site's own rule may apply")
    start = re.search(r"to start at (\S+)T(\d\d:\d\d)", said)
    estimate = f", to start by {start[1]} {start[2]}" if start else ""
    return Finding("accepted", "hint", f"the scheduler would take it{estimate}\n{said}", "")


def note_findings(notes: Sequence[str]) -> list[Finding]:
    return [Finding("need-read", "hint", note, "") for note in notes]
