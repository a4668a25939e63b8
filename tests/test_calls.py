"""What a run asks of the controller."""

import pytest

from gpupick import Source, survey
from gpupick.slurm import asked_ahead
from gpupick.slurm.scontrol import cluster_from, parse_record, parse_scontrol
from tests.builders import node, partition
from tests.conftest import gpupick


@pytest.fixture
def asked(fake_program, tmp_path):
    """A stand-in that prints the file `cluster`; gives the calls made so far."""
    (tmp_path / "cluster").write_text(node("gpu01", "gpu:a100:4") + partition())
    (tmp_path / "calls").touch()
    fake_program("scontrol", 'echo "$*" >> calls; cat cluster')
    fake_program("squeue", "echo squeue >> calls")
    return lambda: (tmp_path / "calls").read_text().splitlines()


@pytest.mark.parametrize("verb", ["sbatch", "list", "snapshot"])
def test_each_question_is_asked_once(asked, verb):
    assert gpupick(verb).status == 0
    assert len(asked()) == len(set(asked())) == 5


@pytest.mark.parametrize(
    "words", ["sbatch --demo", "list --from cluster", "list --kube", "list --context x", "pod --offline", "need a100"]
)
def test_the_controller_is_left_alone_when_it_is_not_the_source(asked, words):
    gpupick(*words.split())
    assert asked() == []


def test_the_controller_is_not_asked_about_a_need_that_cannot_be_read(asked):
    assert gpupick("sbatch", "nonsenseword").status == 2
    assert asked() == []


def test_asking_ahead_asks_nothing(asked):
    with asked_ahead(5):
        assert asked() == []
        assert survey(Source()).pools


def test_an_answer_that_a_failed_run_left_unread_is_not_used_later(asked, tmp_path):
    assert gpupick("sbatch", "nonsenseword").status == 2
    (tmp_path / "cluster").write_text(node("gpu01", "gpu:h100:4") + partition())
    assert [pool.model for pool in survey(Source()).pools] == ["H100"]


@pytest.mark.slurm
@pytest.mark.parametrize("site", ["edge", "mila"])
def test_skipping_words_and_alike_nodes_loses_nothing(slurm, site):
    lines = slurm(site).run(["scontrol", "-d", "-o", "show", "node"]).stdout.splitlines()
    one_by_one = tuple(cluster_from([parse_record(line)], {}).nodes[0] for line in lines)
    assert parse_scontrol("\n".join(lines)).nodes == one_by_one
