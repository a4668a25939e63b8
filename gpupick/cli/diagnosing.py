"""The commands that look at what a user already has: `check` and `why`."""

from __future__ import annotations

import os
from argparse import Namespace
from dataclasses import replace

from gpupick import api
from gpupick.check import Report, check, fix, kind_of
from gpupick.cli.inputs import catalog_of, source_of
from gpupick.cli.output import finding_json, print_json, report_findings, say
from gpupick.editing.saving import MOST_MB, Save
from gpupick.files import read_text
from gpupick.model import UsageError
from gpupick.model.units import printable
from gpupick.why import explain


def check_file(arguments: Namespace) -> int:
    path, catalog = arguments.file, catalog_of(arguments)
    inline = " " in path and not os.path.exists(path) and path.split()[0] in ("srun", "salloc", "sbatch")
    if arguments.write and (inline or path == "-"):
        raise UsageError("`--write` needs a file", "use `--fix` to print the result")
    text = path if inline else read_text(path, MOST_MB, encoding="utf-8")
    scheduler = "kubernetes" if kind_of(text) == "manifest" else "slurm"
    inventory = api.survey(replace(source_of(arguments), scheduler=scheduler), catalog)
    need = api.parse_need(arguments.need, catalog) if arguments.need else None
    mending = arguments.fix or arguments.write or arguments.diff
    save = Save(path, text, fix(text, inventory, catalog, need) if mending else text)
    report = check(save.after, inventory, catalog, need)
    if arguments.write and save.after != text:
        save.write()
        say(f"mended {path}")
    if arguments.json:
        cards = list(dict.fromkeys(pool.title for pool in report.reached))
        mended = {"text": save.after} if mending else {}
        print_json(findings=[finding_json(f) for f in report.findings], outcome=report.outcome, cards=cards, **mended)
    else:
        if mending and (arguments.diff or not arguments.write):
            print(save.diff if arguments.diff else save.after, end="", flush=True)
        _print_report(report, "-" if inline else path, save.after, to_stdout=not mending)
    return int(any(finding.level == "error" for finding in report.findings))


def _print_report(report: Report, path: str, text: str, to_stdout: bool) -> None:
    """Like a compiler: file, line, cause and fix."""
    lines, source = report.summary.split("\n"), text.split("\n")
    for finding in report.findings:
        lines.append(
            f"{path}{f':{finding.line}' if finding.line else ''}: {finding.level}: {finding.message} [{finding.code}]"
        )
        if finding.line and finding.line <= len(source):
            lines.append(f"  {finding.line:>3} | {source[finding.line - 1].strip()[:200]}")
        lines += [f"  fix: {finding.fix}"] * bool(finding.fix)
    for line in lines:
        print(printable(line)) if to_stdout else say(line)


def explain_why(arguments: Namespace) -> int:
    subject = " ".join(arguments.subject)
    subject = read_text("-", most_mb=64) if subject == "-" else subject
    if not subject.strip():
        raise UsageError(
            "there is nothing to explain", "give a job's number, a Pod's name, error text, or `-` and a pipe"
        )
    script = read_text(arguments.script, MOST_MB) if arguments.script else None
    findings = explain(subject, source_of(arguments), catalog_of(arguments), script)
    if arguments.json:
        print_json(findings=[finding_json(finding) for finding in findings])
    else:
        report_findings(findings, lambda line: print(printable(line)))
    return 0
