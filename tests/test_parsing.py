"""What a header or a command line asks for. test_parsing_differential.py holds the refusals to a real Slurm."""

from dataclasses import fields
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpupick.model import Gres
from gpupick.slurm.ask import ANY_NUMBER, NodeCount, SlurmAsk
from gpupick.slurm.directives import edit_directives
from gpupick.slurm.mistakes import Mistake
from gpupick.slurm.moments import parse_moment
from gpupick.slurm.options import NEWEST, OPTIONS
from gpupick.slurm.parsing import overriding_variables, parse_line, parse_script
from tests.headers import HEADERS, script_and_variables

OLD, MIDDLE, NEW = (22, 5, 8), (24, 11, 5), (26, 5, 5)


def parsed(case, release=MIDDLE):
    script, variables = script_and_variables(case)
    return parse_script(script, release, variables)


def gpus(count, kind=""):
    return (Gres("gpu", kind, count),)


@pytest.mark.parametrize("entry", [entry for entry in OPTIONS if entry.example or entry.sets], ids=lambda e: e.name)
def test_an_entry_reads_its_example_into_real_fields(entry):
    entry.read(entry.example, NEWEST)
    assert set(entry.sets.split()) <= {field.name for field in fields(SlurmAsk)}


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("-p gpu,,long -A MAIN -q A,b", {"partitions": ("gpu", "long"), "account": "main", "qos": ("a", "b")}),
        ("-N 2-8:3", {"nodes": NodeCount(2, 8, (2, 5, 8))}),
        ("-N 1k", {"nodes": NodeCount(1024, 1024)}),
        ("--mem=2gb --tmp=1025K", {"mem_mb": 2048, "tmp_mb": 2}),
        ("--mem=0", {"mem_mb": 0}),
        ("-t 1-2:03:04 --time-min=5:01", {"minutes": 1564, "least_minutes": 6, "unlimited_time": False}),
        ("-t 0", {"minutes": None, "unlimited_time": True}),
        ("--begin=now+2hours --deadline=now+1day", {"begins_later": True, "minutes_to_deadline": 1440}),
        ("--begin=now", {"begins_later": False}),
        ("--array=1-9:4,5,20%2", {"array_tasks": 4, "last_array_index": 20}),
        ("-d afterok:12_[1,3]:13+5,singleton", {"awaited_jobs": (12, 13)}),
        ("--gres=gpu:a100=2,vram:25GB,mps:0", {"gres_per_node": (*gpus(2, "a100"), Gres("vram", "", 25 * 10**9))}),
        ("--gres=gpu:1 --gpus-per-node=2", {"gres_per_node": gpus(1)}),
        ("-n2 --tres-per-task=cpu=4,gres/gpu=1", {"cpus_per_task": 4, "gres_per_task": gpus(1)}),
        ("-L ansys:2,matlab", {"licenses": ((Gres("ansys", "", 2), Gres("matlab")),)}),
        ("-OvGa100:1", {"overcommit": True, "gres_per_job": gpus(1, "a100")}),
        ("-B 2:*:1", {"sockets_per_node": 2, "cores_per_socket": None, "threads_per_core": 1, "ntasks": 2}),
        ("--hint=nomultithread", {"threads_per_core": 1}),
        ("--hint=nomultithread --ntasks-per-core=1", {"threads_per_core": None}),
        ("--exclusive", {"exclusive": "node"}),
        ("--nice -H", {"nice": 100, "held": True}),
        ("--part ;; gpu", {"partitions": ("gpu",)}),
        ('-N2 "" -n4', {"ntasks": None}),
        ("#SLURM -p gpu", {"partitions": ("gpu",)}),
        ("-N1 ;; #SBATCH hetjob ;; -N2", {"nodes": NodeCount(1, 1)}),
        ("#PBS -l nodes=2:ppn=3:gpus=1,walltime=1:00:00", {"ntasks": 6, "gres_per_node": gpus(1), "minutes": 60}),
        ("#BSUB -q gpu -W 1:30 ;; -p cpu", {"partitions": ("gpu",), "minutes": 2}),
        # What sbatch works out
        ("-N4 -n2", {"nodes": NodeCount(2, 2)}),
        ("-w n[1-3]", {"nodes": NodeCount(3, ANY_NUMBER), "nodelist": ("n1", "n2", "n3")}),
        ("-w n[1-3] -N1", {"nodes": NodeCount(1, 1), "nodelist": ("n1", "n2", "n3")}),
        ("-G4 --gres=gpu:2", {"nodes": NodeCount(2, 2)}),
        ("-G4 --gpus-per-task=2", {"ntasks": 2}),
        ("-N2 --gpus-per-task=1", {"ntasks": 2}),
        ("-n4 --ntasks-per-gpu=2", {"gres_per_job": gpus(2)}),
        ("-N2 --gres=gpu:2 --ntasks-per-gpu=3", {"ntasks": 12}),
        # Variables
        ("SBATCH_CONSTRAINT= -C a100", {"constraint": ""}),
        ("SBATCH_MEM_PER_NODE=1G --mem=8G", {"mem_mb": 1024}),
        ("SBATCH_MEM_PER_CPU=1G --mem=8G", {"mem_mb": 8192, "mem_per_cpu_mb": None}),
        ("SBATCH_OVERCOMMIT=0 -O", {"overcommit": False}),
    ],
)
def test_values(case, expected):
    ask = parsed(case)
    assert {name: getattr(ask, name) for name in expected} == expected
    assert all(obstacle.outcome == "starts" for obstacle in ask.obstacles)


@pytest.mark.parametrize(
    ("case", "mistake", "fix", "mend"),
    [
        ("--job-name=bob's", Mistake.OPEN_QUOTE, "close it", {}),
        ("--partion gpu", Mistake.MISSPELT, "`--partition`", {}),
        ("--cpus=2", Mistake.AMBIGUOUS, "`--cpus-per-gpu`, `--cpus-per-task`", {}),
        ("--pty", Mistake.OTHER_PROGRAM, "srun", {}),
        ("--spread-segments", Mistake.OTHER_RELEASE, "25.11 or later", {}),
        ("--xyzzy 1", Mistake.PERHAPS_A_PLUGIN, "sbatch --help", {}),
        ("--container-image ubuntu", Mistake.OF_A_PLUGIN, "sbatch --help", {}),
        ("-p=gpu", Mistake.EQUALS_AFTER_LETTER, "`--partition=gpu`", {"partition": "gpu"}),
        ("--mem = 8G", Mistake.SPACED_EQUALS, "`--mem=8G`", {"mem": "8G"}),
        ("--mem=1.5G", Mistake.BAD_VALUE, "`1536M`", {"mem": "1536M"}),
        ("--mem=16GiB", Mistake.BAD_VALUE, "`16G`", {"mem": "16G"}),
        ("--exclusive=allocation", Mistake.NEWER_VALUE, "`user`", {}),
        ("SBATCH_EXCLUSIVE=1", Mistake.BAD_VARIABLE, "unset SBATCH_EXCLUSIVE", {}),
        ("SBATCH_QOS=low -q high", Mistake.OVERRIDDEN, "unset SBATCH_QOS", {}),
        ("--comment ;; --gres=gpu:1", Mistake.SWALLOWED, "give it one", {}),
        ("-w ./hosts", Mistake.NODES_UNREAD, "", {}),
        ("--mem=1G --mem-per-gpu=1G -G1", Mistake.TWO_MEMORIES, "keep `--mem` alone", {"mem-per-gpu": None}),
        ("--gres=gpu:a100:1 -G1", Mistake.TYPED_AND_UNTYPED, "typed", {"gpus": None}),
        ("--gres=gpu:1 --gpus-per-node=1", Mistake.SAME_GPUS, "keep `--gres`", {"gpus-per-node": None}),
        ("-C [a*1&b*1] -N1", Mistake.TOO_FEW_NODES, "raise `--nodes`", {}),
        ("-G3 --gres=gpu:2", Mistake.UNEVEN, "drop `--gpus`", {}),
        ("-n1 --ntasks-per-node=2 --gpus-per-task=1", Mistake.UNFILLED_NODES, "drop", {"ntasks-per-node": None}),
        ("#PBS -l select=1:ngpus=1", Mistake.TRANSLATED, "#SBATCH", {}),
    ],
)
def test_each_mistake_is_reported_once_with_its_way_out(case, mistake, fix, mend):
    [obstacle] = parsed(case).obstacles
    assert (obstacle.cause, dict(obstacle.mend)) == (mistake, mend)
    assert fix in obstacle.finding().fix


def test_a_second_gres_is_mended_by_joining_the_two():
    replaces, replaced = parsed("--gres=gpu:1 ;; --gres=scratch:1G").obstacles
    assert (replaces.line, replaces.mend, replaced.line) == (3, (("gres", "gpu:1,scratch:1G"),), 2)


@pytest.mark.parametrize(
    ("case", "outcomes"),
    [
        ("-N 1,2", "refused starts starts"),
        ("--qos=a,b", "refused starts starts"),
        ("-w n[1-2] -N1", "refused starts starts"),
        ("--job-name=my\\ job", "refused starts starts"),
        ("--exclusive -s", "starts refused refused"),
        ("--gres=gpu:1 --gpus-per-node=1", "starts starts refused"),
        ("-N3 --segment=2", "refused starts refused"),
        ("-t 90 --deadline=now+1hour", "waits refused refused"),
        ("-n1 --gres=gpu:1 -G3", "starts waits refused"),
        ("-n1 --ntasks-per-node=2", "starts starts waits"),
        ("-N2 -n2 --ntasks-per-node=2 --gpus-per-task=1", "starts refused refused"),
        ("-N2 -n3 --ntasks-per-node=2 --gpus-per-task=1", "starts starts waits"),
    ],
)
def test_releases_differ(case, outcomes):
    found = [[obstacle.outcome for obstacle in parsed(case, release).obstacles] for release in (OLD, MIDDLE, NEW)]
    assert [next(iter(each), "starts") for each in found] == outcomes.split()


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("now+90minutes", "2030-06-15 13:30"),
        ("11:00", "2030-06-16 11:00"),
        ("12:30am", "2030-06-16 00:30"),
        ("teatime", "2030-06-15 16:00"),
        ("tomorrow", "2030-06-16 00:00"),
        ("01/20", "2031-01-20 00:00"),
        ("012035-4:05pm", "2035-01-20 16:05"),
        ("2031-02-31T08:00", "2031-03-03 08:00"),
    ],
)
def test_moments(text, moment):
    assert parse_moment(text, datetime(2030, 6, 15, 12)) == datetime.fromisoformat(moment)


@pytest.mark.parametrize(
    ("line", "environment", "partitions", "mistakes"),
    [
        ("srun -lp gpu --bcast --het-group=0 --pty bash -p x", {}, ("gpu",), []),
        ("srun -p gpu x", {"SLURM_PARTITION": "cpu"}, ("gpu",), []),
        ("srun x", {"SLURM_PARTITION": "cpu", "SBATCH_PARTITION": "gpu"}, ("cpu",), []),
        ("srun x", {"SLURM_PARTITION": "cpu", "SLURM_JOB_ID": "7"}, (), []),
        ("salloc --no-shell", {"SALLOC_PARTITION": "gpu"}, ("gpu",), []),
        ("salloc --array=1-2", {}, (), [Mistake.OTHER_PROGRAM]),
        ("sbatch -Qv job.sh", {}, (), [Mistake.EXCLUDE_EACH_OTHER]),
        ("srun -n $N --gpus-per-task=1 x", {}, (), [Mistake.EXPANDED]),
        ("srun -J 'x", {}, (), [Mistake.OPEN_QUOTE]),
    ],
)
def test_command_lines(line, environment, partitions, mistakes):
    ask = parse_line(line, 1, MIDDLE, environment)
    assert (ask.partitions, [obstacle.cause for obstacle in ask.obstacles]) == (partitions, mistakes)


def test_only_variables_that_bear_on_the_request_override():
    environment = {"SBATCH_CONSTRAINT": "", "SBATCH_TIMELIMIT": "5", "SBATCH_OUTPUT": "log", "SALLOC_QOS": "low"}
    assert overriding_variables(environment, MIDDLE) == {"SBATCH_CONSTRAINT": "constraint", "SBATCH_TIMELIMIT": "time"}


@pytest.mark.parametrize(
    ("before", "settings", "dropped", "after"),
    [
        ("-vGa100:1 -Os", {"gpus": "2"}, [], "-v --gpus=2 -Os"),
        ("-vOG 1 # why", {}, ["overcommit"], "-v -G 1 # why"),
        ("-Ov", {}, ["overcommit"], "-v"),
        ("--mem = 8G -N1", {"mem": "8G"}, [], "--mem=8G -N1"),
        ("-p ;; cpu", {"partition": "gpu"}, [], "--partition=gpu"),
        ("-p ;; --mem=1G", {"partition": "gpu"}, [], "--partition=gpu ;; --mem=1G"),
        ("-G1 ;; #SBATCH hetjob ;; -G2", {"gpus": "4"}, [], "--gpus=4 ;; #SBATCH hetjob ;; -G2"),
    ],
)
def test_an_edit_spares_its_neighbours(before, settings, dropped, after):
    assert edit_directives(script_and_variables(before)[0], settings, dropped) == script_and_variables(after)[0]


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(HEADERS), max_size=4), st.text("-=:,'\"\\ 09²x", max_size=3), st.sampled_from([OLD, NEW])
)
def test_no_header_raises(cases, tail, release):
    ask = parsed(" ;; ".join(cases) + tail, release)
    assert all(obstacle.finding().message for obstacle in ask.obstacles)
