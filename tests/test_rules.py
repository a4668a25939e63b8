"""Slurm's limits, flags and reservations, by the judge and by a real slurmctld with slurmdbd."""

import contextlib
import random

import pytest

import gpupick
from tests.headers import script_and_variables

pytestmark = pytest.mark.slurm

# Each rule from both sides. The controller gives the expected answers.
HEADERS = """
-p short -t 60 | -p short -t 61 | -p short -t 300 -q exempt | -p short,gpu -t 300 | -p short
-p onenode -N2 | -p onenode -N2 -q exempt | -p onenode -N1-2 | -p wide -N1 | -p wide | -p wide -N1 -q exempt
-p wide,nojobs | -p fewcores -c8 | -p fewcores -c9 | -p fewcores --exclusive
-p lean --mem=120G | -p lean --mem=130G | -p lean --mem-per-cpu=16G -c8 | -p lean --mem-per-cpu=16G -c9
-p capped --mem=64000 | -p capped --mem=64001 | -p capped --mem-per-cpu=8G -c8 | -p capped --mem=0
-p otherlogin | -p down | -p drained | -p moved -t 60 | -p moved -t 61 | -p booked | -p down,gpu | -p drained,gpu
-p notmain | -p notmain -A team | -p dept | -p dept -A team | -p notnormal | -p notnormal -q long
-p onlylong | -p onlylong -q long | -p gpu -q foreign | -p gpu -q resvonly | -p gpu -A nobody
-p two --gres=gpu:2 | -p two --gres=gpu:3 | -p two --gres=gpu:3 -q four | -p two --gres=gpu:3 -q over
-p two --gres=gpu:2 -N1-2 | -p two --gres=gpu:2 -N1-2 --use-min-nodes | -p two --exclusive
-p two -A small --gres=gpu:2 | -p gpu -A small --gres=gpu:2 | -p gpu -A small --gres=gpu:2 -q four
-p gpu -A small --gres=gpu:2 -q double | -p gpu -A small --gres=gpu:3 -q double
-p strict --gres=gpu:2 | -p strict,gpu --gres=gpu:2 | -p two,gpu --gres=gpu:3 | -p strict -L matlab:2
-p gpu -L matlab:2 | -p gpu -L matlab:3 | -p pairs | -p pairs -N2 | -p mincpu -c7 | -p mincpu -c8
-p minmem --mem=99G | -p minmem --mem=100G | -p minmem --exclusive --mem=0
-p pernode -N2 --gres=gpu:2 -c8 | -p pernode -c9 | -p pernode --mem=33G | -p pernode --gres=gpu:3
-p gpumins --gres=gpu:2 -t 60 | -p gpumins --gres=gpu:3 -t 60 | -p gpumins --gres=gpu:4 | -p gpumins
-p bill -c6 --mem=16G | -p bill -c7 --mem=16G | -p bill --gres=gpu:2 | -p nojobs
-p group -A zero | -p gpu -A zero | -p gpu -A expired | -p gpu -q share | -p gpu -q share --gres=gpu:2
-p noa100 --gres=gpu:a100:1 | -p noa100 --gres=gpu:v100:1 | -p noa100 -C a100_80gb
-p walled -t 120 | -p walled -t 121 | -p walled | -p walled -t 300 -q long | -p walled -t 300 -q over
-p gpu -A brief -t 31 | -p gpu -A brief -t 31 -q long | -p gpu -A brief
-p gpu -A team --gres=gpu:3 | -p gpu -A team --gres=gpu:4 | -p gpu -A team -c5
-p short -A single | -p gpu -A single | -p short,gpu -A single
-p gpu -q fewqueued --array=1-3 | -p gpu -q fewqueued --array=1-4 | -p gpu --array=100 | -p gpu --array=101
-p whole -w m1 --gres=gpu:h100:1 | -p whole --mem-per-cpu=8G | -p gpu -d afterok:999999 | -p gpu --signal=R:USR1
"""
RESERVATIONS = {
    "mine": "start=now duration=2:00:00 nodes=a1 accounts=main",
    "parents": "start=now duration=9-0 nodes=a2 accounts=dept",
    "theirs": "start=now duration=1-0 nodes=m1 users=daemon",
    "flexible": "start=now duration=1-0 nodes=c1 accounts=main flags=flex",
    "service": "start=now+3hours duration=1-0 nodes=v[1-2] users=daemon flags=maint",
}


def disagreement(lab, inventory, header):
    """A header asks for one GPU unless it says otherwise."""
    script, _ = script_and_variables(f"--gres=gpu:1 {header.replace('-p ', '--partition=')}")
    real, report = lab.outcome(script), gpupick.check_script(script, inventory)
    if bool(real.nodes_per_job) == (report.outcome == "starts"):
        return None
    said = [finding.message for finding in report.findings]
    return f"{header}\n  Slurm: {real.error + real.pending or 'starts'}\n  gpupick: {report.outcome} {said}"


@pytest.fixture
def reserved(slurm):
    lab = slurm("rules")
    with contextlib.ExitStack() as stack:
        for name, terms in RESERVATIONS.items():
            created = lab.run(["scontrol", "create", "reservation", f"ReservationName={name}", *terms.split()])
            assert created.returncode == 0, created.stderr
            stack.callback(lab.run, ["scontrol", "delete", f"ReservationName={name}"])
        yield lab


def test_every_rule_from_both_sides(slurm):
    lab, inventory = slurm("rules"), gpupick.survey()
    headers = [header.strip() for line in HEADERS.strip().splitlines() for header in line.split("|")]
    disagreements = list(filter(None, (disagreement(lab, inventory, header) for header in headers)))
    assert not disagreements, "\n".join(disagreements)


def random_header(rng, partitions):
    choices = (
        [f"-p {name}" for name in partitions],
        ["", "", "-A team", "-A small", "-A brief"],
        ["", "", "", "-q long", "-q over", "-q exempt"],
        ["", "", "--reservation=mine", "--reservation=parents"],
        ["", "", "--gres=gpu:2", "--gres=gpu:v100:3", "-N2"],
        ["", "-c8", "--mem=100G"],
        ["-t 30", "-t 30", "-t 150", "-t 300"],
    )
    return " ".join(filter(None, map(rng.choice, choices)))


def test_random_headers_among_accounts_and_reservations(reserved):
    inventory, rng = gpupick.survey(), random.Random(1)
    partitions = ["gpu"] * 8 + ["whole", "short", "wide", "booked", "notmain", "two", "pairs", "mincpu", "walled"]
    headers = [random_header(rng, partitions) for _ in range(120)]
    disagreements = list(filter(None, (disagreement(reserved, inventory, header) for header in headers)))
    assert not disagreements, "\n".join(disagreements)


def written(words, **job):
    return gpupick.pick(gpupick.survey(), gpupick.parse_need(words), gpupick.Job(**job))


@pytest.mark.parametrize(
    ("words", "partition", "added"),
    [
        ("a100", "mincpu", "--cpus-per-task=8"),
        ("a100", "minmem", "--mem=100G"),
        ("a100 100gb ram", "lean", "--cpus-per-task=26"),
        ("3x a100", "two", "--qos=over"),
        ("a100 2 nodes", "onenode", "--qos=exempt"),
        ("a100", "onlylong", "--qos=long"),
        ("a100", "notnormal", "--qos="),
        ("a100", "notmain", "--account="),
        ("a100", "bill", "--mem=31G"),
        ("4x a100", "gpumins", "--time=00:30:00"),
    ],
)
def test_the_writer_finds_what_lets_a_job_start(slurm, words, partition, added):
    lab = slurm("rules")
    script = written(words, partitions=(partition,)).text("sbatch")
    assert added in script
    assert lab.outcome(script).nodes_per_job


def test_random_needs_start_on_fitting_cards_among_reservations(reserved):
    rng, started = random.Random(1), 0
    for _ in range(16):
        card = rng.choice(["a100", "v100"])
        words = f"{rng.choice([1, 2, 4])}x {card} {rng.choice(['1h', '2h'])} {rng.choice(['', '8 cpus', '100gb ram'])}"
        answer = written(words, reservation=rng.choice([None, "mine", "parents"]))
        if answer.request and answer.plan.verdict.outcome == "starts":
            real = reserved.reach(answer.text("sbatch"))
            assert set().union(*real.granted.values()) == {card}, (answer.text("sbatch"), real)
            started += 1
    assert started >= 6


def test_a_whole_node_is_not_taken_with_an_unfit_card_in_it(slurm):
    slurm("rules")
    assert "hands out the whole node, with its T4" in " ".join(one.message for one in written("h100").findings)
    assert "whole-node" in [finding.code for finding in written("v100", partitions=("whole",)).findings]
    assert "whole" not in written("v100").request.partitions


def test_reservations_are_told_of(reserved):
    def codes(words, **job):
        return {finding.code for finding in written(words, **job).findings}

    assert "time-out" in codes("a100 8h", reservation="mine")
    assert "maintenance" in codes("v100 8h") - codes("v100 1h")
    assert written("a100", reservation="parents").request.job.account == "team"
    assert written("v100 1h", reservation="flexible").request  # it may go beyond its own nodes


def test_a_node_that_slurm_hides_is_kept_out(slurm, tmp_path):
    (tmp_path / "cloud.conf").write_text(
        "GresTypes=gpu\nSuspendProgram=/bin/true\nResumeProgram=/bin/true\n"
        "NodeName=a1 Gres=gpu:4 Features=a100 RealMemory=256000\n"
        "NodeName=cloud1 Gres=gpu:4 Features=t4 RealMemory=256000 State=CLOUD\n"
        "PartitionName=gpu Nodes=a1,cloud1 Default=YES SuspendTime=600\n"
    )
    lab = slurm(tmp_path / "cloud.conf")
    lab.run(["sbatch", "--nodelist=a1", "--gres=gpu:4", "--wrap=true"])
    waiting = lab.run(["sbatch", "--parsable"], written("fp64").text("sbatch")).stdout.strip()
    lab.settle()
    assert lab.run(["squeue", "-h", "-o%T", "-j", waiting]).stdout.strip() == "PENDING"
