"""The needs that are offered when nothing fits."""

import pytest

from gpupick.need import describe
from tests.builders import node, partition, pick

TWO_OF_FOUR = node("a[1-2]", "gpu:a100:4")


def nearest(words, *nodes):
    answer = pick(words, *nodes, partition())
    assert answer.request is None
    return [finding for finding in answer.findings if finding.code == "nearest-need"]


@pytest.mark.parametrize(
    ("words", "nodes", "offered"),
    [
        ("8 gpus", TWO_OF_FOUR, ["2 nodes, 4 gpus per node", "4 gpus"]),
        ("4 nodes, 2 gpus per node", TWO_OF_FOUR, ["2 nodes, 4 gpus per node", "2 nodes, 2 gpus per node"]),
        ("4 nodes", node("a1", "gpu:a100:4"), ["4 gpus", "1 node"]),
        ("6 gpus", TWO_OF_FOUR, ["2 nodes, 3 gpus per node", "4 gpus"]),
        ("16 gpus", TWO_OF_FOUR, ["4 gpus"]),
        ("8 gpus, 96 cpus, 800gb ram", TWO_OF_FOUR, ["2 nodes, 4 gpus per node, 48 cpus, 400gb ram"]),
        ("8 gpus, fp8", TWO_OF_FOUR, ["2 nodes, 4 gpus per node"]),
        ("16 gpus, fp8", TWO_OF_FOUR, ["4 gpus"]),
        ("fp64 nodelist=t[1-2]", TWO_OF_FOUR + node("t[1-2]", "gpu:t4:1"), ["node=t1, node=t2", "fp64, 2 nodes"]),
    ],
)
def test_the_nearest_needs_keep_the_jobs_gpus_where_they_can(words, nodes, offered):
    assert [describe(finding.better_need) for finding in nearest(words, nodes)] == offered


def test_fewer_gpus_come_last_and_are_called_less():
    assert [finding.message for finding in nearest("8x a100", TWO_OF_FOUR, node("v1", "gpu:v100:8"))] == [
        "the same 8 GPUs on 2 nodes: `A100, 2 nodes, 4 gpus per node` reaches 8 GPUs: A100 40 GB",
        "`8 gpus` reaches 8 GPUs: V100 16 GB",
        "less than you asked for, 4 of 8 GPUs: `A100, 4 gpus` reaches 8 GPUs: A100 40 GB",
    ]
