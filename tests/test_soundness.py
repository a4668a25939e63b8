"""For random clusters and needs, no planned request admits an unfit GPU."""

import random
import re
from dataclasses import dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gpupick
from tests.builders import node, partition, pick


@dataclass(frozen=True)
class Card:
    name: str
    vram: int
    fp64: bool
    family: str
    capability: int


CARDS = [
    Card("p100", 16, True, "pascal", 60),
    Card("1080ti", 11, False, "pascal", 61),
    Card("v100", 16, True, "volta", 70),
    Card("v100", 32, True, "volta", 70),
    Card("t4", 16, False, "turing", 75),
    Card("a100", 40, True, "ampere", 80),
    Card("a100", 80, True, "ampere", 80),
    Card("a40", 48, False, "ampere", 86),
    Card("rtx3090", 24, False, "ampere", 86),
    Card("h100", 80, True, "hopper", 90),
    Card("h20", 96, False, "hopper", 90),
]
CONDITIONS = {
    "fp64": lambda card: card.fp64,
    "20gb+": lambda card: card.vram >= 20,
    "ampere or newer": lambda card: card.capability >= 80,
    "not a100": lambda card: card.name != "a100",
    "v100 or a100 or a40": lambda card: card.name in ("v100", "a100", "a40"),
}


@dataclass
class Host:
    name: str
    cards: dict  # GRES type -> (card, count)
    features: list
    vram_gres: int
    partitions: list

    @property
    def gres(self):
        gpus = [f"gpu:{kind}:{count}".replace("::", ":") for kind, (_, count) in self.cards.items()]
        return ",".join(gpus + [f"vram:no_consume:{self.vram_gres}G"] * bool(self.vram_gres))


def random_site(rng):
    """Each site has its own habits, and each node keeps only some of them."""
    typing, care = rng.choice(["name", "family", "none"]), rng.choice([0.3, 0.7, 1])
    hosts = []
    for index in range(rng.randint(2, 8)):
        cards = rng.sample(CARDS, 2 if typing == "name" and rng.random() < 0.25 else 1)
        typed = {getattr(card, typing, ""): (card, rng.choice([1, 2, 4])) for card in cards}
        cards = [card for card, _ in typed.values()]
        said = [[card.name, card.family, f"{card.name}_{card.vram}gb", f"sm_{card.capability}"] for card in cards]
        features = {word for words in said for word in words if rng.random() < care} | {rng.choice(["rome", "milan"])}
        vram = cards[0].vram if len(cards) == 1 and rng.random() < care - 0.5 else 0
        partitions = rng.sample(["one", "two", "three"], rng.randint(1, 2))
        hosts += (
            Host(f"n{index}x{copy}", typed, sorted(features), vram, partitions) for copy in range(rng.randint(1, 2))
        )
    return hosts


def random_need(rng):
    conditions, gpus, nodes = (
        rng.sample(sorted(CONDITIONS), rng.randint(1, 2)),
        rng.choice([1, 1, 2]),
        rng.choice([1, 1, 2]),
    )
    if {"not a100", "v100 or a100 or a40"} <= set(conditions):
        conditions.remove("not a100")
    words = ", ".join([f"{nodes} nodes", f"{gpus} gpus per node", *conditions])
    return words, lambda card: all(CONDITIONS[condition](card) for condition in conditions)


def admits(request, host):
    """The cards of this host that Slurm may grant."""
    gpu, *thresholds = request.gres
    offered = [entry for kind, entry in host.cards.items() if gpu.type in ("", kind)]
    formula = re.sub(r"\w+", lambda name: str(name[0] in host.features), request.constraint.strip("[]")) or "True"
    admitted = (
        sum(count for _, count in offered) >= gpu.count
        and set(host.partitions) & set(request.partitions)
        and host.name not in request.exclude
        and all(host.vram_gres * 2**30 >= threshold.count for threshold in thresholds)
        and eval(formula)
    )
    return [card for card, _ in offered] if admitted else []


@settings(max_examples=200)
@given(st.randoms(use_true_random=False))
def test_no_request_admits_an_unfit_gpu_and_none_misses_a_plain_fit(rng):
    hosts, (words, fits) = random_site(rng), random_need(rng)
    records = [node(host.name, host.gres, ",".join(host.features), ",".join(host.partitions)) for host in hosts]
    answer = pick(words, *records, *map(partition, ("one", "two", "three")))
    if answer.request:
        admitted = [card for host in hosts for card in admits(answer.request, host)]
        assert admitted
        assert all(map(fits, admitted))
    if answer.need.nodes == 1 and all(len(host.cards) == 1 for host in hosts):
        fitting = {name for fit in answer.fits if fit.fits for name in fit.pool.nodes}
        assert {host.name for host in hosts if answer.request and admits(answer.request, host)} == fitting


@pytest.mark.slurm
@pytest.mark.parametrize("seed", range(4))
def test_a_real_controller_agrees(seed, slurm, tmp_path):
    rng = random.Random(seed)
    hosts = {host.name: host for _ in range(2) for host in random_site(rng)}
    lines = ["GresTypes=gpu,vram"]
    lines += (
        f"NodeName={host.name} CPUs=16 RealMemory=512000 Gres={host.gres} Feature={','.join(host.features)}"
        for host in hosts.values()
    )
    for name in sorted({name for host in hosts.values() for name in host.partitions}):
        lines.append(f"PartitionName={name} Nodes={','.join(h.name for h in hosts.values() if name in h.partitions)}")
    (tmp_path / "random.conf").write_text("\n".join(lines))
    lab, inventory = slurm(tmp_path / "random.conf"), gpupick.survey()
    answers = [
        (gpupick.pick(inventory, gpupick.parse_need(words)), fits)
        for words, fits in (random_need(rng) for _ in range(8))
    ]
    assert any(answer.request for answer, _ in answers)
    for answer, fits in answers:
        if answer.request:
            granted = lab.reach(answer.text()).granted
            assert granted, answer.text()
            assert all(fits(hosts[name].cards[kind][0]) for name, kinds in granted.items() for kind in kinds), (
                answer.text()
            )
