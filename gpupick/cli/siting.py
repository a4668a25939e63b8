"""The `site` command and its actions."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Callable

from gpupick import api
from gpupick.advise.named_card import named_card
from gpupick.advise.settling import settle
from gpupick.advise.site import draft_profile, site_findings
from gpupick.advise.unsettled import ANY_CARD
from gpupick.cli.inputs import catalog_of, source_of
from gpupick.cli.output import finding_json, print_json, report_findings, show
from gpupick.files import read_text
from gpupick.filters import memory
from gpupick.filters.findings import on_lessons
from gpupick.model import UsageError, records
from gpupick.model.site import CardRule
from gpupick.model.spelling import did_you_mean
from gpupick.site import load_sites, site_for
from gpupick.site.loading import MOST_MB, own_path
from gpupick.site.writing import rule_text, save_rules
from gpupick.sources import read_cluster


def draft_site(arguments: Namespace) -> int:
    """The command as a whole; with no word, it drafts a profile."""
    action, *words = arguments.words or ["show"]
    if action not in ACTIONS:
        message = f"`gpupick site` has no action `{action}`{did_you_mean(action, ACTIONS)}"
        raise UsageError(message, f"choose one of: {', '.join(ACTIONS)}")
    if action != "set" and (words or _selectors(arguments)):
        raise UsageError("a card and the options that select GPUs are for `set`", "write `gpupick site set ...`")
    return ACTIONS[action](arguments)


def _show(arguments: Namespace) -> int:
    inventory = api.survey(source_of(arguments), catalog_of(arguments))
    text, findings = draft_profile(inventory), [*site_findings(inventory), *on_lessons(inventory.cluster)]
    if arguments.json:
        print_json(text=text, findings=[finding_json(finding) for finding in findings])
    else:
        print(text, end="", flush=True)
        report_findings(findings)
    return 0


def _set(arguments: Namespace) -> int:
    if arguments.demo or arguments.site or arguments.catalog:  # a card that only they know would break later runs
        message = f"`set` writes to `{own_path()}`, for a real cluster and the cards that every run knows"
        raise UsageError(message, "leave out `--demo`, `--site` and `--catalog`")
    source, catalog = source_of(arguments), catalog_of(arguments)
    card = named_card(_card_text(arguments), catalog)  # first, since a job may wait for hours before it prints
    cluster = read_cluster(source, catalog)
    site = site_for(load_sites(), cluster.name)
    settled = settle(_selectors(arguments), card, cluster, site, catalog)
    path = own_path()
    save_rules(path, cluster.name, settled.rules, settled.replaced)
    if arguments.json:
        print_json(
            path=str(path),
            cluster=cluster.name,
            rules=records.dump(tuple(settled.rules)),
            replaced=records.dump(tuple(settled.replaced)),
            findings=[finding_json(finding) for finding in settled.findings],
        )
        return 0
    show(f"{settled.nodes}: {card.read_as.title}")
    show(f"wrote to {path}" + (f", for the cluster {cluster.name}:" if cluster.name else ":"))
    for rule in settled.rules:
        show(f"  - {rule_text(rule)}")
    for rule in (rule for rule in settled.replaced if rule not in settled.rules):
        show(f"in place of {rule_text(rule)}")
    sys.stdout.flush()
    report_findings(settled.findings)
    return 0


def _forget(arguments: Namespace) -> int:
    name = read_cluster(source_of(arguments)).name or ""
    dropped = memory.forget(name)
    if arguments.json:
        print_json(cluster=name, forgotten=records.dump(tuple(dropped)))
    elif not dropped:
        show(f"nothing is remembered of a submit filter on {name or 'this cluster'}")
    else:
        for lesson in dropped:
            show(f"forgot for {lesson.program} on {name}: {', '.join(lesson.repairs)}")
    return 0


def _card_text(arguments: Namespace) -> str:
    words = arguments.words[1:]
    input_waits = sys.stdin is not None and not sys.stdin.isatty() and "-" not in arguments.saved
    piped = words == ["-"] or (not words and input_waits)
    text = read_text("-", MOST_MB) if piped else " ".join(words)
    if text.strip() in ("", ANY_CARD):
        cause = "standard input is empty; if a job was to fill it, its error stands above" if piped else "none is given"
        raise UsageError(f"which card? {cause}", "name one, like `A100 80GB`, or pipe nvidia-smi's output in")
    return text


def _selectors(arguments: Namespace) -> list[CardRule]:
    """One for each partition."""
    gres = arguments.gres_type and arguments.gres_type.removeprefix("gpu:")
    selector = CardRule(ANY_CARD, gres or None, arguments.feature or None, nodes=arguments.nodelist or None)
    if partitions := [name for name in dict.fromkeys((arguments.partition or "").split(",")) if name]:
        return [CardRule(ANY_CARD, selector.gres, selector.feature, name, selector.nodes) for name in partitions]
    return [] if selector == CardRule(ANY_CARD) else [selector]


ACTIONS: dict[str, Callable[[Namespace], int]] = {"show": _show, "set": _set, "forget": _forget}
