"""Adding card rules to the user's profile as text, so that its comments and layout stay."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from gpupick.files import make_folder_for, read_text, write_text
from gpupick.model import Site, UsageError, records
from gpupick.model.site import CardRule
from gpupick.site.loading import MOST_MB, VERSION, profiles_in

if TYPE_CHECKING:
    import yaml

_NEW_FILE = f"# Your gpupick site profile. `gpupick site set` adds to it.\nversion: {VERSION}\n"


def rule_text(rule: CardRule) -> str:
    """JSON's strings are YAML's too, so no name from a cluster can be read as anything but text."""
    stated = records.dump(rule)
    stated["card"] = stated.pop("card")  # after its selectors
    return "{" + ", ".join(f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in stated.items()) + "}"


def save_rules(path: Path, cluster: str | None, rules: Sequence[CardRule], replaced: Sequence[CardRule]) -> None:
    """They outrank all that the file has. Of `replaced`, those that other clusters share stay in it."""
    # A count is a key that older releases refuse, and those read only a file's first document.
    first_will_do = all(rule.count is None for rule in rules)
    if path.exists():
        text = read_text(path, MOST_MB, encoding="utf-8")
    else:
        text = _NEW_FILE + (_cluster_line(cluster) if first_will_do else "")
    if not text.endswith("\n"):
        text += "\n"
    profiles = profiles_in(text, path)
    if cluster is None:  # its document serves every cluster, and only names of nodes tie a rule to this one
        replaced = [rule for rule in replaced if rule.nodes or not rules[0].nodes]
    last = max((index for index, site in enumerate(profiles) if site.cluster in (None, cluster)), default=0)
    attempts = [(_appended(text, cluster, rules), [*profiles, Site(cluster, tuple(rules))])]
    if profiles[last].cluster == cluster and (last > 0 or first_will_do):
        attempts.insert(0, _edited(text, profiles, last, rules, replaced))
    # YAML has more layouts than a line can be added to, so only a text that reads back as meant is saved.
    sound = next((new for new, meant in attempts if _reads_as(new, path, meant)), None)
    if sound is None:
        raise UsageError(f"cannot add to `{path}`", f"put this under `cards:` by hand: - {rule_text(rules[0])}")
    make_folder_for(path)
    write_text(path, sound)


def _cluster_line(cluster: str | None) -> str:
    return f"cluster: {json.dumps(cluster, ensure_ascii=False)}\n" if cluster else ""


def _items(rules: Sequence[CardRule], indent: int) -> str:
    return "".join(f"{' ' * indent}- {rule_text(rule)}\n" for rule in rules)


def _appended(text: str, cluster: str | None, rules: Sequence[CardRule]) -> str:
    return f"{text}---\nversion: {VERSION}\n{_cluster_line(cluster)}cards:\n{_items(rules, 2)}"


def _edited(
    text: str, profiles: list[Site], index: int, rules: Sequence[CardRule], replaced: Sequence[CardRule]
) -> tuple[str, list[Site]]:
    """With the rules at the head of one document's cards, and the profiles that this is meant to hold."""
    import yaml

    documents = [node for node in yaml.compose_all(text, yaml.CSafeLoader) if isinstance(node, yaml.MappingNode)]
    document, site = documents[index], profiles[index]
    lines = [f"{line}\n" for line in text.split("\n")[:-1]]
    key, cards = next((pair for pair in document.value if pair[0].value == "cards"), (None, None))
    if key is None or cards is None:
        lines.insert(_last_line(document) + 1, f"cards:\n{_items(rules, 2)}")
    else:
        for rule, item in zip(site.cards, cards.value):
            if rule in replaced:
                _remove(lines, item)
        lines.insert(key.end_mark.line + 1, _items(rules, cards.start_mark.column if site.cards else 2))
    kept = (rule for rule in site.cards if rule not in replaced)
    meant = [*profiles[:index], replace(site, cards=(*rules, *kept)), *profiles[index + 1 :]]
    return "".join(lines), meant


def _last_line(node: yaml.Node) -> int:
    """A block's own end lies after the comments that follow it."""
    if isinstance(node.value, list) and not getattr(node, "flow_style", False):
        last = node.value[-1]
        return _last_line(last[1] if isinstance(last, tuple) else last)
    line: int = node.end_mark.line
    return line if node.end_mark.column else line - 1


def _remove(lines: list[str], item: yaml.Node) -> None:
    """A line that has a comment becomes one."""
    span = slice(item.start_mark.line, _last_line(item) + 1)
    lines[span] = [f"# {line}" if "#" in line else "" for line in lines[span]]


def _reads_as(text: str, path: Path, meant: list[Site]) -> bool:
    try:
        return profiles_in(text, path) == meant
    except UsageError:
        return False
