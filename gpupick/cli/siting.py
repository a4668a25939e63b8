"""The `site` command."""

from __future__ import annotations

from argparse import Namespace

from gpupick import api
from gpupick.advise.site import draft_profile, site_findings
from gpupick.cli.inputs import catalog_of, source_of
from gpupick.cli.output import finding_json, print_json, report_findings


def draft_site(arguments: Namespace) -> int:
    inventory = api.survey(source_of(arguments), catalog_of(arguments))
    text, findings = draft_profile(inventory), list(site_findings(inventory))
    if arguments.json:
        print_json(text=text, findings=[finding_json(finding) for finding in findings])
    else:
        print(text, end="", flush=True)
        report_findings(findings)
    return 0
