"""A Pod or Job: the judge's verdict, and what would spoil a Pod that does start."""

from __future__ import annotations

from collections.abc import Iterator

from gpupick.check.body import Command, gpu_use_in
from gpupick.check.cards import card_faults, memory_fault, reached_pools
from gpupick.check.report import Checked, Fault, hint, warning
from gpupick.kube.ask import PodAsk
from gpupick.kube.scheduler import Kubernetes
from gpupick.model import Inventory, Need, Pool, Request


def examine_manifest(text: str, inventory: Inventory, need: Need) -> Checked:
    scheduler = Kubernetes()
    ask = scheduler.parse(text, inventory.cluster, {})
    verdict = scheduler.judge(ask, inventory)
    faults = [Fault(one.finding(ask.line(*one.options))) for one in verdict.obstacles]
    if not ask.containers:
        return Checked(faults, verdict, None)
    request, pools = ask.request(need, verdict), reached_pools(verdict, inventory)
    words = (word for container in ask.containers if container.role == "main" for word in container.words)
    commands = [Command(ask.line("command", "args") or 0, " ".join(words))]
    if request.gres:
        faults += card_faults(pools, request, commands, ask.line(request.gres[0].name))
        faults += _host_memory(ask, request, pools, inventory)
        faults += _shared_memory(ask, request, pools)
    elif not ask.has_claims and (gpu_use_in(commands) or need != Need()):
        finding = warning("no-gpu-requested", "the Pod asks for no GPU", "add one to its limits", ask.line("resources"))
        faults.append(Fault(finding))
    return Checked(faults, verdict, request)


def _host_memory(ask: PodAsk, request: Request, pools: list[Pool], inventory: Inventory) -> Iterator[Fault]:
    if not pools:
        return
    mem_mb = request.mem_mb or inventory.cluster.partitions[0].default_mb_per_node
    if not mem_mb:  # it may use all of the node's
        return
    if any(pool.carved for pool in pools):  # the count is of units, which say nothing of the card's size
        vram_gb = request.need.min_vram_gb or 0
    else:
        vram_gb = (request.need.min_vram_gb or min(pool.vram_gb or 0 for pool in pools)) * request.gres[0].count
    yield from memory_fault(vram_gb, mem_mb, bool(request.mem_mb), ask.line("memory", "resources"))


def _shared_memory(ask: PodAsk, request: Request, pools: list[Pool]) -> Iterator[Fault]:
    if ask.host_ipc or any("/dev/shm" in container.mounts for container in ask.containers):
        return
    several_cards = request.gres[0].count > 1 and any(pool.kind == "whole" for pool in pools)
    level = warning if several_cards else hint
    message = "/dev/shm has 64 MB, too little for NCCL and data loaders"
    yield Fault(level("shm-small", message, "mount an emptyDir with `medium: Memory` there", ask.line("containers")))
