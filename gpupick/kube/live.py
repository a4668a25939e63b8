"""Asking the API server through the user's own kubectl: one call for each kind, all at once."""

from __future__ import annotations

import json
import re
import shutil
import time
from dataclasses import replace
from typing import Any, NamedTuple

from gpupick import programs
from gpupick.kube.connection import Connection as Connection
from gpupick.kube.conventions import LABEL
from gpupick.kube.dra import SLICES_UNREAD
from gpupick.kube.objects import MALFORMED, parse_objects
from gpupick.model import Cluster, ClusterError, NoClusterError, UsageError

Json = dict[str, Any]
_NO_CLUSTER_FIX = "try `--demo`, or `--from FILE`, or `--offline` for a manifest from the catalog alone"
_DRA = "/apis/resource.k8s.io/v1"
_NOT_SERVED = "(NotFound)"  # the server has no such API, and so no such objects


class _Listing(NamedTuple):
    path: str  # `get --raw` is several times faster than `-o json`, and prints nothing when it is forbidden
    unknown: str  # without it


_NODES = "/api/v1/nodes"
_LISTINGS = {
    "LimitRange": _Listing("/api/v1/namespaces/{}/limitranges", "LimitRanges"),
    "ResourceQuota": _Listing("/api/v1/namespaces/{}/resourcequotas", "ResourceQuotas"),
    "Pod": _Listing(
        "/api/v1/pods?resourceVersion=0&fieldSelector=status.phase!=Succeeded,status.phase!=Failed",
        "the Pods that hold GPUs",
    ),
    "RuntimeClass": _Listing("/apis/node.k8s.io/v1/runtimeclasses", "RuntimeClasses"),
    "ResourceSlice": _Listing(f"{_DRA}/resourceslices", SLICES_UNREAD),
    "DeviceClass": _Listing(f"{_DRA}/deviceclasses", "DeviceClasses"),
    "ResourceClaim": _Listing(f"{_DRA}/resourceclaims", "the claims that hold GPUs"),
}


def read_live(connection: Connection) -> Cluster:
    context, namespace = current_context(connection)
    shown, unread = _list_all(connection, namespace)
    cluster = parse_objects(
        ({**item, "kind": kind} for kind, items in shown.items() for item in items), namespace, shown
    )
    versions = (node["status"].get("nodeInfo", {}).get("kubeletVersion") for node in shown["Node"])
    return replace(
        cluster,
        name=context,
        version=next((version.removeprefix("v") for version in versions if version), None),
        login_arch=_usual_arch(cluster),
        read_at=time.time(),
        unread=tuple(unread),
    )


def _list_all(connection: Connection, namespace: str) -> tuple[dict[str, list[Json]], list[str]]:
    """The objects of each kind that the server lists, and what is unknown for want of the others."""
    with programs.Calls(connection.timeout_s) as calls:
        nodes = calls.start(connection.command("get", "--raw", _NODES))
        others = {
            kind: calls.start(connection.command("get", "--raw", listing.path.format(namespace)))
            for kind, listing in _LISTINGS.items()
        }
        if (done := nodes()).returncode:
            raise refusal(done, "list nodes")
        shown, unread = {"Node": _items(done.stdout)}, []
        for kind, call in others.items():
            try:
                if not (done := call()).returncode:
                    shown[kind] = _items(done.stdout)
                elif _NOT_SERVED not in done.stderr:
                    unread.append(_LISTINGS[kind].unknown)
            except ClusterError:  # no answer in time, or none that is a list
                unread.append(_LISTINGS[kind].unknown)
    return shown, unread


def dry_run(manifest: str, connection: Connection) -> tuple[bool, str]:
    """Whether the server would admit the manifest, and all that it said. Nothing is stored."""
    current_context(connection)
    done = connection.run("create", "--dry-run=server", "--validate=strict", "-f", "-", stdin=manifest)
    return done.returncode == 0, (done.stderr + done.stdout).strip()


def read_pod(name: str, connection: Connection) -> Json:
    _, namespace = current_context(connection)
    done = connection.run("get", "--raw", f"/api/v1/namespaces/{namespace}/pods/{name}")
    if "NotFound" in done.stderr:
        raise UsageError(f"namespace {namespace} has no Pod `{name}`", "`kubectl get pods` lists them")
    if done.returncode:
        raise refusal(done, "read Pods")
    return _object(done.stdout)


def with_claims(pod: Json, connection: Connection) -> list[Json]:
    """The Pod and those of its claims that can be read. It names each claim itself, not the claim's template."""
    entries = pod["spec"].get("resourceClaims") or []
    generated = {entry["name"]: entry for entry in pod.get("status", {}).get("resourceClaimStatuses") or []}
    entries = [generated.get(entry["name"], entry) for entry in entries]
    names = [entry["resourceClaimName"] for entry in entries if "resourceClaimName" in entry]
    folder = f"{_DRA}/namespaces/{pod['metadata']['namespace']}/resourceclaims"
    with programs.Calls(connection.timeout_s) as calls:
        started = [calls.start(connection.command("get", "--raw", f"{folder}/{name}")) for name in names]
        claims = [_object(text) for call in started if (text := programs.output_if_any(call))]
    return [{**pod, "spec": {**pod["spec"], "resourceClaims": entries}}, *claims]


def read_log(name: str, connection: Connection) -> str:
    """Its last lines, or "" where the node cannot give them."""
    with programs.Calls(connection.timeout_s) as calls:
        log = calls.start(connection.command("logs", "--tail=200", "--all-containers", name))
        return programs.output_if_any(log) or ""


def current_context(connection: Connection) -> tuple[str, str]:
    """Its name and namespace. This reads the kubeconfig only, so that kubectl never falls back on localhost."""
    if not shutil.which("kubectl"):
        raise NoClusterError("no Kubernetes here: `kubectl` is not on your PATH", _NO_CLUSTER_FIX)
    done = connection.run("config", "view", "--minify", "-o", "json")
    if done.returncode and connection.context and "context" in done.stderr:
        raise UsageError(f"no context is named `{connection.context}`", "`kubectl config get-contexts` lists them")
    if done.returncode:
        raise NoClusterError(
            f"no Kubernetes here: kubectl has no usable context ({programs.complaint(done)})", _NO_CLUSTER_FIX
        )
    try:
        context = json.loads(done.stdout)["contexts"][0]
        namespace = connection.namespace or context["context"].get("namespace") or "default"
    except MALFORMED as error:
        raise NoClusterError("no Kubernetes here: kubectl has no context", _NO_CLUSTER_FIX) from error
    if not LABEL.fullmatch(namespace):
        raise UsageError(f"`{namespace}` is no namespace's name", "use lower-case letters, digits and `-`")
    return context["name"], namespace


def refusal(done: programs.Done, action: str) -> ClusterError:
    said = programs.complaint(done)
    if "Forbidden" in done.stderr:
        fix = "`gpupick pod --offline` needs no listing; or ask an administrator for a snapshot and use `--from`"
        return ClusterError(f"you are forbidden to {action} on this cluster", fix)
    if re.search("Unauthorized|logged in|credentials|expired", done.stderr):
        return ClusterError(
            f"the cluster does not accept your credentials, which may have expired: {said}", "log in again"
        )
    return ClusterError(f"cannot reach the cluster: {said}", "see whether `kubectl get nodes` works, then try again")


def _items(text: str) -> list[Json]:
    try:
        return list(json.loads(text)["items"] or [])
    except MALFORMED as error:
        raise ClusterError(
            "the server's answer is not a Kubernetes list", "see whether `kubectl get nodes` works"
        ) from error


def _object(text: str) -> Json:
    try:
        item: Json = json.loads(text)
        return {**item, "kind": item["kind"], "metadata": dict(item["metadata"]), "spec": dict(item["spec"])}
    except MALFORMED as error:
        fix = "see whether `kubectl get pods` works"
        raise ClusterError("the server's answer is not a Kubernetes object", fix) from error


def _usual_arch(cluster: Cluster) -> str:
    """Images are not built where kubectl runs, so the laptop's architecture says nothing."""
    arches = [node.cpu_arch for node in cluster.nodes if node.cpu_arch]
    return "x86_64" if "x86_64" in arches or not arches else arches[0]
