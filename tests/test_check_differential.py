"""Random headers, judged by `check` and by a real slurmctld."""

import random

import pytest

import gpupick
from gpupick.check import check

pytestmark = pytest.mark.slurm
HEADERS_PER_SITE = 110


def random_header(rng, cluster):
    """Mostly about one real node, so that many start; with names, sizes and pairs that are wrong now and then."""
    node = rng.choice([node for node in cluster.nodes if node.gres])
    other = rng.choice(cluster.nodes)

    def sometimes(chance, *choices):
        return rng.choice(choices) if rng.random() < chance else None

    kind = rng.choice([node.gres[0].type] * 5 + [""] * 5 + [gres.type for gres in other.gres[:1]] + ["a1OO"])
    gpus = f"{kind}:{rng.choice([1, 1, 1, 1, 2, 2, 3, 4, 9])}".lstrip(":")
    own, foreign = rng.choice(node.features), rng.choice(other.features)
    vram = sometimes(0.3 * any("ram" in gres.name for gres in node.gres), "10G", "24G", "25GB", "40G", "100G")
    way = rng.choice(["gres"] * 5 + ["gpus", "gpus-per-node", "gpus-per-task"])
    options = {
        "partition": sometimes(
            0.95,
            *node.partitions * 8,
            *other.partitions,
            "gpus",
            ",".join(sorted({*node.partitions, *other.partitions})),
        ),
        "gres": ",".join(filter(None, [f"gpu:{gpus}" * (way == "gres"), vram and f"VramPerGpu:{vram}"])),
        way: gpus if way != "gres" else None,
        "constraint": sometimes(
            0.35,
            own,
            own,
            own,
            foreign,
            f"{own}|{foreign}",
            f"{foreign}|{own}&{own}",
            f"{own}&{foreign}",
            own.swapcase(),
        ),
        "nodes": sometimes(0.5, 1, 1, 1, 2, 2, 5),
        "ntasks": sometimes(0.9 if way == "gpus-per-task" else 0.15, 1, 2, 4),
        "ntasks-per-node": sometimes(0.1, 1, 2, 4),
        "cpus-per-task": sometimes(0.4, 1, 4, 8, 16, 48, 200),
        "cpus-per-gpu": sometimes(0.06, 2, 12),
        "mem": sometimes(0.45, "4G", "20G", "60000", "100G", "250G", "256G", "600G", "1.5G"),
        "mem-per-cpu": sometimes(0.1, "1G", "4000", "16G"),
        "mem-per-gpu": sometimes(0.08, "8G", "100G"),
        "time": sometimes(0.8, "10", "10", "1:00:00", "12:00:00", "12:00:01", "1-12", "4-0"),
        "exclude": sometimes(0.1, node.name, other.name, other.name, "ghost01"),
        "nodelist": sometimes(0.08, node.name, node.name, other.name),
    }
    if way == "gres":
        options["gres"] = ",".join(filter(None, [f"gpu:{gpus}", vram and f"VramPerGpu:{vram}"]))
    return (
        "#!/bin/bash\n" + "".join(f"#SBATCH --{name}={value}\n" for name, value in options.items() if value) + "true\n"
    )


@pytest.mark.parametrize("site", ["baobab", "edge", "sherlock"])
def test_check_and_the_controller_agree(slurm, site):
    lab, inventory, rng = slurm(site), gpupick.survey(), random.Random(site)
    outcomes, disagreements = [], []
    for _ in range(HEADERS_PER_SITE):
        script = random_header(rng, inventory.cluster)
        result, report = lab.outcome(script), check(script, inventory, gpupick.load_catalog())
        outcomes.append("refused" if result.error else "waits" if result.pending else "starts")
        if report.outcome != outcomes[-1]:
            said = [finding.message for finding in report.findings if finding.level == "error"]
            disagreements.append(
                f"{script}  Slurm: {result.error + result.pending or 'starts'}\n  check: {report.outcome} {said}"
            )
    assert not disagreements, "\n".join(disagreements)
    assert all(outcomes.count(outcome) >= 5 for outcome in ("refused", "waits", "starts"))
