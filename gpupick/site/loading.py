"""Finding, reading and validating profiles."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from gpupick.files import read_text, user_folder
from gpupick.model import Site, UsageError, records
from gpupick.model.documents import load_yaml
from gpupick.model.hostlist import expand
from gpupick.model.records import RecordError
from gpupick.model.site import FORBIDDABLE, CardRule, PartitionRule
from gpupick.model.spelling import did_you_mean

VERSION = 1
MOST_MB = 1
SYSTEM_PATH = "/etc/gpupick/site.yaml"
PLACEHOLDERS = ("gpus", "gres", "type", "constraint", "partition", "account", "qos", "nodes", "cpus", "mem", "time")


def load_sites(named: str | None = None) -> list[Site]:
    """The system's profile (or that of $GPUPICK_SITE), the user's and the one named; later ones win."""
    shared = os.environ.get("GPUPICK_SITE")
    # A profile that is named must exist; those in the usual places need not.
    paths = [shared] if shared else _existing(SYSTEM_PATH)
    paths += _existing(str(own_path()))
    if named:
        paths.append(named)
    return [site for path in paths for site in load_profiles(path)]


def load_profiles(path: str) -> list[Site]:
    return profiles_in(read_text(Path(path), MOST_MB), Path(path))


def own_path() -> Path:
    return user_folder("CONFIG") / "site.yaml"


def _existing(path: str) -> list[str]:
    return [path] if os.path.exists(path) else []


def site_for(sites: Sequence[Site], cluster_name: str | None) -> Site:
    """Key by key, from the profiles that apply to this cluster. Lists are joined, the later profile's first."""
    merged = Site()
    for site in sites:
        if site.cluster in (None, cluster_name):
            merged = _overlaid(merged, site)
    return merged


def _overlaid(earlier: Site, later: Site) -> Site:
    values = dict(vars(earlier))
    for key, value in vars(later).items():
        if isinstance(value, tuple):
            values[key] = (*value, *values[key])
        elif value:
            values[key] = value
    return Site(**values)


def profiles_in(text: str, path: Path) -> list[Site]:
    """One for each YAML document, so that one file can serve several clusters."""
    try:
        first, *others = load_yaml(text) or [None]
        sites = [_profile(first, None), *(_profile(document, VERSION) for document in others)]
    except RecordError as error:
        raise UsageError(
            f"{path}{_line_of(error, text)}: {error}",
            "correct the profile, or move it away and draft a new one with `gpupick site`",
        ) from error
    return [replace(site, catalog=tuple(str(path.parent / name) for name in site.catalog)) for site in sites]


def _profile(document: object, version_if_unstated: int | None) -> Site:
    if not isinstance(document, dict) or document.pop("version", version_if_unstated) != VERSION:
        raise RecordError(f"this gpupick reads profiles that say `version: {VERSION}`, with no quotes", "version")
    stated = {key: value for key, value in document.items() if value is not None}  # `cards:` may stand alone
    site = records.load(Site, stated, (CardRule, PartitionRule))
    _check(site)
    return site


def _line_of(error: RecordError, text: str) -> str:
    """`:LINE`, for the first line that has the word at fault outside a comment."""
    if not error.word:
        return ""
    outside_comments = re.compile(rf"[^#]*(?<![\w-]){re.escape(error.word)}(?![\w-])")
    for number, line in enumerate(text.split("\n"), 1):
        if outside_comments.match(line):
            return f":{number}"
    return ""


def _check(site: Site) -> None:
    for word in site.forbid:
        if word not in FORBIDDABLE:
            advice = did_you_mean(word, FORBIDDABLE) or f": choose from {', '.join(FORBIDDABLE)}"
            raise RecordError(f"cannot forbid `{word}`{advice}", word)
    for option in (*site.options, *(option for rule in site.partitions for option in rule.options)):
        if not re.fullmatch(r"--[a-z][a-z-]*(=.+)?", option):
            raise RecordError(f"`{option}` must read like --name or --name=value", option)
    for rule in site.cards:
        if not (rule.gres or rule.feature or rule.partition or rule.nodes):
            message = f"`{rule.card}` needs one of gres, feature, partition or nodes to say where it is"
            raise RecordError(message, rule.card)
        expand(rule.nodes or "")  # it refuses a malformed list
        if rule.count == 0:
            raise RecordError("`count` is the GPUs of one node, so at least 1", "count")
    for name in re.findall(r"\{(\w*)\}", site.interactive or ""):
        if name not in PLACEHOLDERS:
            raise RecordError(f"unknown placeholder `{name}`{did_you_mean(name, PLACEHOLDERS)}", name)
