"""Telling what a file holds, and reading it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from gpupick import kube, slurm
from gpupick.files import read_text
from gpupick.model import Cluster, UsageError
from gpupick.model.documents import load_yaml
from gpupick.sources.snapshot import FORMAT, load_snapshot

MOST_MB = 64  # `scontrol` prints about 1 MB for 1,000 nodes
_FIX = (
    "make one with `gpupick snapshot`, `scontrol -d show node; scontrol show partition` or `kubectl get nodes -o json`"
)


def read_saved(path: str, namespace: str | None) -> Cluster:
    text = read_text(path, MOST_MB).replace("\r\n", "\n").replace("\r", "\n")
    try:
        documents = list(_documents(text))
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        what = "snapshot" if FORMAT in text else "file"
        raise UsageError(f"broken {what} `{path}`: {cause}", "save it again, whole") from error
    if snapshots := [document for document in documents if document.get("format") == FORMAT]:
        return load_snapshot(snapshots[0], path)
    objects = [item for document in documents for item in _objects(document)]
    cluster = kube.parse_objects(objects, namespace or "") if objects else slurm.parse_scontrol(text)
    if not cluster.nodes and any(document.get("items") == [] for document in documents):
        raise UsageError(f"`{path}` lists no nodes; kubectl prints that when listing them is forbidden", _FIX)
    if not cluster.nodes:
        raise UsageError(f"`{path}` is neither a snapshot nor a scheduler's list of nodes", _FIX)
    return cluster


def _documents(text: str) -> Iterator[dict[str, Any]]:
    """JSON or YAML objects, with shell prompts and titles around them passed over."""
    if start := re.search(r"^(apiVersion|items|kind):", text, re.MULTILINE):
        lines = (line for line in text[start.start() :].split("\n") if re.match(r"[ #-]|\w+:(\s|$)|$", line))
        yield from (document for document in load_yaml("\n".join(lines)) if isinstance(document, dict))
        return
    position, opening = 0, re.compile(r'^[ \t]*(?=\{\s*")', re.MULTILINE)
    while start := opening.search(text, position):
        document, position = json.JSONDecoder().raw_decode(text, start.end())
        yield document


def _objects(document: dict[str, Any]) -> Iterator[dict[str, Any]]:
    kind, items = str(document.get("kind", "")), document.get("items")
    if isinstance(items, list):  # the items of a raw NodeList have no kind
        yield from ({"kind": kind.removesuffix("List"), **item} for item in items if isinstance(item, dict))
    elif kind:
        yield document
