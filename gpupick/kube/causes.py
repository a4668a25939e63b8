"""What can stop a Pod, besides the limits of match/limits.py."""

from __future__ import annotations

from gpupick.model.verdict import Cause

_SEE_LIST = "see `gpupick list`"


class PodCause(Cause):
    # The server refuses the text.
    MALFORMED = (
        "invalid-value",
        "the manifest is malformed: {subject}",
        "sizes read like `20Gi`; `kubectl create --dry-run=server -f FILE` says more",
    )
    RESTART_POLICY = "invalid-value", "a {subject} cannot have the restartPolicy `{asked}`", "set it to `{allowed}`"
    PART_OF_A_UNIT = (
        "invalid-value",
        "`{subject}` comes in whole units, not {asked}",
        "ask for a whole number; `gpupick pod shared` writes a request for part of a GPU",
    )
    UNEQUAL = (
        "conflicting-options",
        "the request for `{subject}` needs a limit that equals it",
        "give it under `limits` alone",
    )
    ABOVE_LIMIT = (
        "conflicting-options",
        "the request for `{subject}`, {asked}, is above its limit of {allowed}",
        "state a limit that is at least the request",
    )
    # The namespace refuses the Pod.
    NO_RUNTIME_CLASS = "invalid-value", "no RuntimeClass is named `{subject}`", "the cluster has: {allowed}"
    UNSTATED = "over-limit", "{subject} demands `{asked}`", "state it for each container"
    RATIO = (
        "over-limit",
        "{subject} allows a limit of {allowed} times the request for `{asked}`",
        "state both, and closer together",
    )
    CLOSED = "no-access", "namespace {subject} {allowed}", "use another, with `--namespace`"
    NEVER_CREATED = (
        "over-limit",
        "its Pods are never created: {subject}",
        "`kubectl describe limitrange,resourcequota` shows the namespace's rules",
    )
    CREATED_LATER = (
        "over-limit",
        "its Pods are created only when others end: for now {subject}",
        "`kubectl describe resourcequota` shows what is in use",
        "warning",
    )
    CREATED_IN_TURN = (
        "over-limit",
        "its Pods cannot all run at once: {subject}",
        "if they work together, ask for less",
        "warning",
    )
    # The scheduler finds no node.
    GATED = "held", "the Pod is not scheduled while it has the gate `{subject}`", "its setter must remove it", "warning"
    NOT_OFFERED = "unknown-gres", "no node offers `{subject}`{asked}", "the cluster has: {allowed}"
    NO_SUCH_LABELS = "unknown-feature", "no such node has these labels", _SEE_LIST
    NO_SUCH_DEVICE = "no-such-node-shape", "no device is of the kind asked for", _SEE_LIST
    NOT_TOGETHER = "no-such-node-shape", "limits must all be met on one node, and none has these together", _SEE_LIST
    TOO_SMALL = "no-such-node-shape", "no such node has more than {allowed} of `{subject}`", _SEE_LIST
    UNTOLERATED = (
        "no-access",
        "the Pod does not tolerate the taint `{subject}`",
        "a toleration must match its key, value and effect; one that reserves a node needs the site's permission",
    )
    NODES_DOWN = (
        "nodes-down",
        "only nodes that are cordoned or not ready fit",
        "ask for others, or ask the site when these return",
        "warning",
    )
    UNCHECKED = "not-checked", "not checked, and taken as met: {subject}", "the scheduler may yet find no node", "hint"
