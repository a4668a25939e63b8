"""What one node can give a job. This follows `_can_job_run_on_node` of Slurm's select/cons_tres."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from gpupick.match.room import cpu_obstacle, cpus_per_core, memory_obstacle, node_cpu_obstacle, partition_cpu_cap
from gpupick.model import Gres, Node
from gpupick.model.constraint import satisfies
from gpupick.model.gres import DEVICES, SHARING, format_gres
from gpupick.model.verdict import REFUSED, WAITS, Amount, Obstacle
from gpupick.slurm.ask import SlurmAsk
from gpupick.slurm.directives import GPU_OPTIONS
from gpupick.slurm.judge.causes import Misfit, in_sbatch_terms
from gpupick.slurm.judge.layout import Layout, device_count
from gpupick.slurm.judge.venue import Venue


class Grant(NamedTuple):
    """What the job is given, and billed for, on one node."""

    tasks: int
    gpus: int  # or shards or MPS units
    cpus: int
    mem_mb: int | None


class Host:
    """One kind of node against one job."""

    def __init__(self, node: Node, ask: SlurmAsk, layout: Layout, venue: Venue) -> None:
        self.node, self.ask, self.layout, self.venue = node, ask, layout, venue
        self.cpu_unit = venue.partition.cpu_unit or venue.rules.settings.cpu_unit
        kinds = {(gres.name, gres.type) for gres in ask.all_gres if gres.name in DEVICES}
        self.devices = sum(self.has(Gres(name, kind)) for name, kind in kinds)
        alone = layout.nodes.most == 1
        self.least_tasks = layout.tasks if alone and layout.tasks else _least_tasks(layout)
        self.least_gpus = device_count(ask.gres_per_job) if alone else len(kinds)

    def has(self, wanted: Gres) -> int:
        return sum(gres.count for gres in self.node.gres if gres.name == wanted.name and wanted.type in ("", gres.type))

    def misfit(self) -> Obstacle | None:
        """Why the node cannot take even the smallest part of the job."""
        least = self._lacks() or self._wrong_build() or self.grant(self.least_tasks, self.least_gpus)
        return least if isinstance(least, Obstacle) else self._spans_cards()

    def most_tasks(self) -> int:
        layout = self.layout
        ceiling = min(layout.tasks_per_node or layout.tasks or 1, layout.tasks or math.inf)
        spread_freely = not (layout.tasks_per_node or self.ask.gres_per_task)
        if layout.cpus_per_gpu and spread_freely and self.venue.rules.release >= (23, 11):
            # The CPUs that go with a node's GPUs are all that its tasks are offered.
            ceiling = min(ceiling, self.most_gpus() * layout.cpus_per_gpu // layout.cpus_per_task)
        return _most(self.least_tasks, int(ceiling), lambda tasks: self.grant(tasks, self.least_gpus))

    def most_gpus(self) -> int:
        ceiling = min(self.devices, device_count(self.ask.gres_per_job))
        if per_node := device_count(self.ask.gres_per_node):
            return per_node
        return _most(self.least_gpus, ceiling, lambda gpus: self.grant(self.least_tasks, gpus))

    def gpus_in_view(self) -> int:
        """How many its CPUs and memory could serve. Among nodes of one weight, Slurm prefers the one with the most."""
        layout, node = self.layout, self.node
        by_cpus = node.cpus // layout.cpus_per_gpu if node.cpus and layout.cpus_per_gpu else self.devices
        by_memory = node.memory_mb // layout.mb_per_gpu if node.memory_mb and layout.mb_per_gpu else self.devices
        return min(self.devices, by_cpus, by_memory)

    def grant(self, tasks: int, gpus: int) -> Grant | Obstacle:
        """For this many tasks and at least this many GPUs."""
        ask, layout = self.ask, self.layout
        by_socket = device_count(ask.gres_per_socket) * (ask.sockets_per_node or 1)
        gpus = max(gpus, device_count(ask.gres_per_node), by_socket, device_count(ask.gres_per_task) * tasks)
        if gpus > self.devices:
            return Obstacle(Misfit.TOO_FEW_GPUS, REFUSED, allowed=Amount(self.devices), options=GPU_OPTIONS)
        if layout.whole_node:
            gpus = self.devices
        cpus = self._cpus(tasks, gpus)
        if isinstance(cpus, Obstacle):
            return cpus
        mem_mb = self._memory(cpus, gpus)
        if too_large := memory_obstacle(self._memory_to_find(mem_mb, cpus, gpus), self.node):
            return in_sbatch_terms(too_large)
        return Grant(tasks, gpus, cpus, mem_mb)

    def _lacks(self) -> Obstacle | None:
        ask, partition = self.ask, self.venue.partition.name
        for gres in ask.all_gres:
            if gres.name in DEVICES and not self.has(gres):
                named = ":".join(filter(None, (gres.name, gres.type)))
                return Obstacle(Misfit.NO_SUCH_GRES, REFUSED, partition, named, options=(*GPU_OPTIONS, "partition"))
        if not satisfies(ask.constraint, self.node.features):
            return Obstacle(Misfit.FEATURES, REFUSED, partition, options=("constraint",))
        others = (gres for gres in ask.all_gres if gres.name not in DEVICES and gres not in ask.gres_per_job)
        for gres in (*others, *ask.gres_per_node):
            if self.has(gres) >= gres.count:
                continue
            if gres.name in DEVICES:
                return Obstacle(Misfit.TOO_FEW_GPUS, REFUSED, allowed=Amount(self.has(gres)), options=GPU_OPTIONS)
            return Obstacle(Misfit.TOO_LITTLE_GRES, REFUSED, asked=format_gres(gres), options=("gres",))
        return None

    def _wrong_build(self) -> Obstacle | None:
        ask, node = self.ask, self.node
        for option, asked, present in (
            ("sockets-per-node", ask.sockets_per_node, node.sockets),
            ("cores-per-socket", ask.cores_per_socket, node.cores_per_socket),
            ("threads-per-core", ask.threads_per_core, node.threads_per_core if node.sockets else None),
        ):
            if asked and present and asked > present:
                return Obstacle(Misfit.TOPOLOGY, REFUSED, options=(option, "extra-node-info"))
        if ask.tmp_mb and node.tmp_mb is not None and ask.tmp_mb > node.tmp_mb:
            return Obstacle(Misfit.TMP, REFUSED, allowed=Amount(node.tmp_mb, "disk"), options=("tmp",))
        return None

    def _spans_cards(self) -> Obstacle | None:
        """A job's shards or MPS units come from one card. Slurm takes a job that wants more, and never starts it."""
        if self.venue.rules.settings.shares_span_cards:
            return None
        for gres in (gres for gres in self.ask.gres_per_node if gres.name in SHARING):
            cards = self.has(Gres("gpu", gres.type)) or self.has(Gres("gpu")) or 1
            if gres.count > (on_a_card := math.ceil(self.has(gres) / cards)):
                asked, allowed = Amount(gres.count), Amount(on_a_card)
                return Obstacle(Misfit.SHARES_OF_SEVERAL_CARDS, WAITS, gres.name, asked, allowed, ("gres",))
        return None

    def _cpus(self, tasks: int, gpus: int) -> int | Obstacle:
        """How many the job is given, which are whole cores, sockets or nodes."""
        ask, layout, node, partition = self.ask, self.layout, self.node, self.venue.partition
        threads, used = cpus_per_core(node), self._used_of_a_core()
        for_tasks = layout.cpus_per_task * (1 if ask.overcommit else tasks)
        for_work = max(for_tasks, layout.cpus_per_gpu * gpus)
        wanted = max(for_work, layout.least_cpus)
        usable = node.cpus and node.cpus // threads * used
        by_sockets = (ask.ntasks_per_socket or 0) * (node.sockets or 0)
        if 0 < by_sockets < tasks and not ask.overcommit:
            return Obstacle(Misfit.TOPOLOGY, REFUSED, options=("ntasks-per-socket",))
        cap = partition_cpu_cap(node, partition)
        under_cap = wanted if self.venue.rules.release >= (23, 2) else for_work  # `--mincpus` once escaped the cap
        if too_many := cpu_obstacle(under_cap, usable, node, partition) or node_cpu_obstacle(wanted, usable, node):
            return in_sbatch_terms(too_many)
        if layout.whole_node:
            if cap and node.cpus and cap < node.cpus:
                return Obstacle(Misfit.NOT_WHOLE, REFUSED, partition.name, "", Amount(cap, "cpu"), ("exclusive",))
            return node.cpus or wanted
        given = self._cpus_given(for_work, gpus, cap)
        if self.cpu_unit == "cpu":
            return given
        cores = max(math.ceil(given / used), self._cores_for_lone_tasks(tasks, given))
        if self.cpu_unit == "socket" and node.cores_per_socket:
            cores = math.ceil(cores / node.cores_per_socket) * node.cores_per_socket
        return min(cores * threads, node.cpus or cores * threads)

    def _cpus_given(self, for_work: int, gpus: int, cap: int | None) -> int:
        """Where tasks are counted, a least number of CPUs only chooses the nodes."""
        layout = self.layout
        if (layout.tasks or layout.tasks_per_node) and (gpus or self.venue.rules.release >= (23, 2)):
            return for_work
        least = min(layout.least_cpus, cap) if cap and gpus else layout.least_cpus
        return max(for_work, least - least % layout.cpus_per_task if gpus else least)

    def _cores_for_lone_tasks(self, tasks: int, cpus: int) -> int:
        """With CPUs for each GPU, CR_ONE_TASK_PER_CORE was once ignored. Now each CPU may count as a task."""
        layout, rules = self.layout, self.venue.rules
        if not (rules.settings.one_task_per_core and layout.cpus_per_gpu and rules.release >= (23, 2)):
            return 0
        return tasks if layout.tasks or layout.tasks_per_node else cpus

    def _used_of_a_core(self) -> int:
        ask, layout, threads = self.ask, self.layout, cpus_per_core(self.node)
        one_task = self.venue.rules.settings.one_task_per_core
        if one_task and layout.cpus_per_gpu:
            return threads
        tasks_per_core = ask.ntasks_per_core or (1 if one_task else threads)
        return min(threads, tasks_per_core * layout.cpus_per_task, ask.threads_per_core or threads)

    def _memory(self, cpus: int, gpus: int) -> int | None:
        layout = self.layout
        if layout.mb_per_gpu and not layout.memory_stated:
            return layout.mb_per_gpu * gpus
        if layout.mb_per_cpu:
            return self._memory_for_cpus(cpus)
        if layout.mb_per_node or layout.memory_stated or self.venue.partition.described:
            return layout.mb_per_node or self.node.memory_mb
        return None  # the default is unknown

    def _memory_for_cpus(self, cpus: int) -> int:
        """Threads that the job has switched off are billed with their cores, but bring no memory."""
        threads = 1 if self.cpu_unit == "cpu" else cpus_per_core(self.node)
        return self.layout.mb_per_cpu * cpus // threads * min(threads, self.ask.threads_per_core or threads)

    def _memory_to_find(self, mem_mb: int | None, cpus: int, gpus: int) -> int:
        """What the node must have, which can be more than the job is given."""
        layout = self.layout
        configured = max(layout.mb_per_node, layout.mb_per_cpu)
        if not self.venue.rules.settings.memory_is_counted:
            return configured
        return max(mem_mb or 0, layout.mb_per_gpu * gpus, self._memory_for_cpus(cpus), configured)


def _least_tasks(layout: Layout) -> int:
    if not layout.tasks_per_node:
        return 1
    return min(layout.tasks_per_node, layout.tasks or layout.tasks_per_node)


def _most(least: int, ceiling: int, grant: Callable[[int], Grant | Obstacle]) -> int:
    """The largest count up to `ceiling` that is granted, given that `least` is."""
    while least < ceiling:
        middle = (least + ceiling + 1) // 2
        if isinstance(grant(middle), Grant):
            least = middle
        else:
            ceiling = middle - 1
    return least
