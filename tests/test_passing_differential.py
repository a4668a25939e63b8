"""Requests with random options of the user's own, put to a real controller."""

import os
import random
from typing import NamedTuple

import pytest

from gpupick import Job, UsageError, parse_need, pick, survey
from gpupick.model.constraint import satisfies
from gpupick.model.hostlist import compress, expand
from tests.builders import landed, truth

CASES = int(os.environ.get("GPUPICK_TESTS_CASES", 12))
NEEDS = {
    "gpu": lambda gpu: True,
    "fp64": lambda gpu: gpu["fp64"],
    "30gb+": lambda gpu: gpu["vram_gb"] >= 30,
    "a100 or v100": lambda gpu: gpu["model"] in ("A100", "V100"),
}


class Layout(NamedTuple):
    options: str
    gpus: int
    nodes: int = 1


LAYOUTS = [
    Layout("", 1),
    Layout("--gres=gpu:2 --cpus-per-gpu=2", 2),
    Layout("--gpus=4 --nodes=2", 4, 2),
    Layout("--gpus-per-node=2 --ntasks=3", 2),
    Layout("--ntasks=2 --gpus-per-task=1 --cpus-per-task=2", 2),
    Layout("--nodes=2 --ntasks-per-node=2 --gpus-per-task=1", 4, 2),
    Layout("--ntasks=4 --ntasks-per-gpu=2", 2),
    Layout("--ntasks=4 --ntasks-per-node=2", 2, 2),
]
OTHERS = ["", "", "--exclusive", "--mem=0", "--mem-per-cpu=1G", "--mem-per-gpu=8G", "--threads-per-core=1", "--nice=5"]


def random_options(rng, features, nodes):
    a, b, c, d = rng.sample(features, 4)
    where = [
        f"--constraint={rng.choice([a, f'{a}|{b}', f'{a}|{b}&{c}', f'({a}&{b})|{c}|{d}', f'[{a}|{b}|{c}]'])}",
        f"--exclude={compress(rng.sample(nodes, len(nodes) // 3))}",
        f"--prefer={a}|{b}",
    ]
    return [*rng.sample(where, rng.randint(0, 2)), *rng.choice(OTHERS).split()]


@pytest.mark.slurm
@pytest.mark.parametrize("site", ["edge", "mila"])
def test_the_controller_grants_what_the_need_and_the_options_say(slurm, site):
    lab, gpus, inventory, rng = slurm(site), truth(site), survey(), random.Random(site)
    features_of = {node.name: node.features for node in inventory.cluster.nodes if node.gres}
    features = sorted({feature for own in features_of.values() for feature in own})
    written = 0
    for _ in range(CASES):
        words, layout = rng.choice(list(NEEDS)), rng.choice(LAYOUTS)
        options = (*layout.options.split(), *random_options(rng, features, sorted(features_of)))
        try:
            script = pick(inventory, parse_need(words), Job(options=options)).text("sbatch")
        except UsageError:
            script = None
        if script is None:
            continue
        written += 1
        reach, own = lab.reach(script), dict(option.partition("=")[::2] for option in options)
        case = f"{words} {' '.join(options)}\n{script}{reach}"
        assert reach.granted, case
        assert all(map(NEEDS[words], landed(reach, gpus))), case
        assert reach.nodes_per_job == layout.nodes, case
        assert reach.gpus_per_job == layout.gpus or ("--exclusive" in own and reach.gpus_per_job > layout.gpus), case
        assert reach.granted.keys().isdisjoint(expand(own.get("--exclude", ""))), case
        if "--prefer" not in own:  # which Slurm tries in place of the constraint
            assert all(satisfies(own.get("--constraint", ""), features_of[node]) for node in reach.granted), case
    assert written >= CASES // 2
