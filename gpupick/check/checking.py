"""Running every rule on one file. What becomes of the job is for its scheduler's judge to say."""

from __future__ import annotations

from dataclasses import replace

from gpupick.advise import most_serious_first, not_read
from gpupick.catalog import Catalog
from gpupick.check.cards import reached_pools
from gpupick.check.ignored import ignored_directives, meant_header
from gpupick.check.manifest import examine_manifest
from gpupick.check.names import faults_of
from gpupick.check.pasted import cleaned, damage
from gpupick.check.reading import Kind, kind_of, read_job
from gpupick.check.report import Checked, Fault, Report, warning
from gpupick.check.running import running_faults
from gpupick.check.shape import devices_of
from gpupick.model import Inventory, Need, NeedError
from gpupick.model.verdict import REFUSED, WAITS
from gpupick.need.comment import NEED_COMMENT, stated_need
from gpupick.slurm.judge import judge
from gpupick.slurm.releases import release_of

_DRY_RUNS: dict[Kind, str] = {
    "script": "`sbatch --test-only` asks the scheduler",
    "line": "`sbatch --test-only` with the same options asks the scheduler",
    "manifest": "`kubectl create --dry-run=server` asks the server",
}


def check(text: str, inventory: Inventory, catalog: Catalog, need: Need | None = None, moved_to: str = "") -> Report:
    """`need` is by default the one in the file's own `# gpupick:` comment.

    `moved_to` is the partition to which a submit filter sends the job, whichever it names.
    """
    faults, verdict, request = examine(text, inventory, catalog, need, moved_to)
    by_line = sorted(dict.fromkeys(fault.finding for fault in faults), key=lambda finding: finding.line or 0)
    return Report(
        findings=tuple(most_serious_first(by_line)),
        outcome=verdict.outcome,
        request=request,
        reached={pool: verdict.reached[pool] for pool in reached_pools(verdict, inventory)},
        starts_later=verdict.outcome == WAITS and verdict.can_ever_start,
    )


def examine(text: str, inventory: Inventory, catalog: Catalog, need: Need | None, moved_to: str = "") -> Checked:
    """Damaged text is reported, and then judged as it would be once mended."""
    kind, clean = kind_of(text), cleaned(text)
    damaged = list(damage(text, is_script=kind == "script"))
    findings = [*damaged, *(replace(one, fix=_DRY_RUNS[kind]) for one in not_read(inventory.cluster))]
    try:
        need = need or stated_need(clean, catalog)
    except NeedError as problem:
        message = f"the `{NEED_COMMENT.strip()}` comment: {problem.message}"
        findings.append(warning("need-unread", message, problem.fix, None))
    if kind == "script":
        findings += ignored_directives(clean)

    if kind == "manifest":
        faults, verdict, request = examine_manifest(clean, inventory, need or Need())
    else:
        faults, verdict, request = _examine_job(clean, kind, inventory, catalog, need or Need(), moved_to)
    if damaged:
        verdict = replace(verdict, outcome=REFUSED)
    return Checked([*map(Fault, findings), *faults], verdict, request)


def _examine_job(text: str, kind: Kind, inventory: Inventory, catalog: Catalog, need: Need, moved_to: str) -> Checked:
    release = release_of(inventory.cluster.version)
    ask, commands = read_job(text, kind, release)
    if moved_to:
        ask = replace(ask, partitions=(moved_to,))
    verdict = judge(ask, inventory)
    faults = faults_of(ask, verdict, inventory, catalog)
    request = ask.request(need, verdict)
    if kind == "script" and not devices_of(ask):
        meant, _ = read_job(meant_header(text), kind, release)
        if devices_of(meant):  # sbatch passes over its GPU request, so the advice is on what its author meant
            meant_verdict = judge(meant, inventory)
            faults += faults_of(meant, meant_verdict, inventory, catalog)
            faults += running_faults(meant, meant_verdict, inventory, commands, need)
            return Checked(faults, verdict, request)
    faults += running_faults(ask, verdict, inventory, commands, need)
    return Checked(faults, verdict, request)
