"""A plan together with its findings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from gpupick.advise import advise, most_serious_first
from gpupick.advise.reach import describe_reach
from gpupick.catalog import load_catalog
from gpupick.model import Finding, Fit, Inventory, Job, Need, Request, UsageError
from gpupick.need.names import canonical
from gpupick.plan import Plan, plan
from gpupick.plan.validity import require_known_names
from gpupick.render import FORMS, KUBE_FORMS, render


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


def pick(inventory: Inventory, need: Need, job: Job | None = None, notes: Sequence[str] = ()) -> Answer:
    """`notes` say how the need's words were read; they join the findings."""
    job = job or Job()
    need = canonical(need, inventory.catalog or load_catalog())
    require_known_names(inventory, need, job)
    made = plan(inventory, need, job)
    return Answer(made, tuple(most_serious_first([*note_findings(notes), *advise(made)])))


def note_findings(notes: Sequence[str]) -> list[Finding]:
    return [Finding("need-read", "hint", note, "") for note in notes]
