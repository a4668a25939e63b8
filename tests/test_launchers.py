"""Generated scripts executed by real slurmd daemons on two nodes, with stand-ins for the programs."""

import re
import subprocess

import pytest

from gpupick import Job, Source, parse_need, pick, survey
from tests.conftest import gpupick, require
from tests.labs import slurm_lab

SITE = """GresTypes=gpu
NodeName=n[1-2] CPUs=8 RealMemory=200000 Gres=gpu:v100:2
PartitionName=gpu Nodes=n[1-2] Default=YES
"""
REPORT = 'echo "$SLURMD_NODENAME rank=$SLURM_PROCID cpus=$SLURM_CPUS_PER_TASK gpus=$CUDA_VISIBLE_DEVICES $*"'


@pytest.fixture(scope="module")
def two_nodes(tmp_path_factory):
    require("slurmctld", "slurmd", "sbatch", "unshare")
    site = tmp_path_factory.mktemp("launchers") / "two.conf"
    site.write_text(SITE)
    with slurm_lab.running(site, real=["n1", "n2"]) as lab:
        yield lab


@pytest.fixture
def execute(two_nodes, fake_program, monkeypatch, tmp_path):
    monkeypatch.setenv("SLURM_CONF", two_nodes.env["SLURM_CONF"])
    for name in ("torchrun", "accelerate", "vllm", "jupyter", "program"):
        fake_program(name, REPORT)

    def run(*words, verb="sbatch", wrap=None):
        if wrap:
            text = pick(survey(Source()), parse_need(*words), Job(wrap=wrap)).text(verb)
        else:
            text = gpupick(verb, *words).out
        if verb == "sbatch":
            subprocess.run(["sbatch", "--wait", "--output=out"], input=text, text=True, timeout=120, check=True)
        else:
            subprocess.run(["bash", "-c", f"{text.strip()} > out"], timeout=120, check=True)
        printed = re.sub(r"(?<!\d)2\d{4}\b|(?<=id=)\d+", "N", (tmp_path / "out").read_text())  # port and job id
        return sorted(line.strip() for line in printed.splitlines() if line.startswith("n"))

    return run


TWO_BY_TWO = "2 nodes, 2 gpus each"


@pytest.mark.parametrize("verb", ["sbatch", "srun"])
@pytest.mark.slurmd
def test_torchrun_gets_one_task_a_node_and_a_rendezvous(execute, verb):
    meeting = "--rdzv_backend=c10d --rdzv_id=N --rdzv_endpoint=n1:N --nnodes=2 --nproc_per_node=2 train.py --lr 1"
    assert execute(TWO_BY_TWO, "--", "torchrun", "train.py", "--lr", "1", verb=verb) == [
        f"n1 rank=0 cpus=8 gpus=0,1 {meeting}",
        f"n2 rank=1 cpus=8 gpus=0,1 {meeting}",
    ]


@pytest.mark.slurmd
def test_lightning_gets_one_task_a_gpu_and_each_sees_the_nodes_gpus(execute):
    assert execute(TWO_BY_TWO, "--launcher=lightning", "--", "program") == [
        f"n{1 + rank // 2} rank={rank} cpus=4 gpus=0,1" for rank in range(4)
    ]


@pytest.mark.slurmd
def test_mpi_ranks_each_get_their_own_gpu(execute):
    assert execute(TWO_BY_TWO, "-c2", "--launcher=mpi", "--", "program", "a b") == [
        f"n{1 + rank // 2} rank={rank} cpus=2 gpus={rank % 2} a b" for rank in range(4)
    ]


@pytest.mark.slurmd
def test_vllm_serves_from_the_first_node(execute):
    shape = "serve m --tensor-parallel-size=2 --pipeline-parallel-size=2 --nnodes=2"
    assert execute(TWO_BY_TWO, "--", "vllm", "serve", "m") == [
        f"n1 rank=0 cpus=8 gpus=0,1 {shape} --node-rank=0 --master-addr=n1 --master-port=N",
        f"n2 rank=1 cpus=8 gpus=0,1 {shape} --headless --node-rank=1 --master-addr=n1 --master-port=N",
    ]


@pytest.mark.slurmd
def test_single_runs_once_on_each_node(execute):
    lines = execute(TWO_BY_TWO, "-c3", "--launcher=single", "--", "program")
    assert lines == ["n1 rank=0 cpus=3 gpus=0,1", "n2 rank=1 cpus=3 gpus=0,1"]


@pytest.mark.slurmd
def test_accelerate_learns_its_rank_on_each_node(execute):
    meeting = "--main_process_ip=n1 --main_process_port=N --num_machines=2"
    assert execute("gpu", "--", "accelerate", "launch", "--num_processes=4", "t.py") == [
        f"n{rank + 1} rank={rank} cpus=8 gpus=0,1 launch --machine_rank={rank} {meeting} --num_processes=4 t.py"
        for rank in range(2)
    ]


@pytest.mark.slurmd
def test_deepspeed_gets_a_hostfile_on_each_node(execute, fake_program):
    fake_program("deepspeed", 'echo $SLURMD_NODENAME $(cat "${1#*=}") $2 $3 $4')
    assert execute(TWO_BY_TWO, "--", "deepspeed", "t.py") == [
        f"n{rank + 1} n1 slots=2 n2 slots=2 --no_ssh --node_rank={rank} --master_addr=n1" for rank in range(2)
    ]


@pytest.mark.slurmd
def test_ranks_that_share_gpus_take_them_in_turn(execute):
    assert execute("2 gpus", "--launcher=mpi", "--", "srun", "-n", "4", "program") == [
        f"n1 rank={rank} cpus=2 gpus={rank % 2}" for rank in range(4)
    ]


@pytest.mark.parametrize("verb", ["sbatch", "srun", "salloc"])
@pytest.mark.slurmd
def test_slurms_variables_expand_in_each_task_and_all_else_is_text(execute, verb):
    assert execute("2 nodes", "-c1", "--", "program", "$HOME'${SLURM_PROCID}$(id)", verb=verb) == [
        f"n{rank + 1} rank={rank} cpus=1 gpus=0 $HOME'{rank}$(id)" for rank in range(2)
    ]


@pytest.mark.parametrize("verb", ["sbatch", "srun", "salloc"])
@pytest.mark.slurmd
def test_shell_code_runs_once_and_can_start_a_step_on_all_nodes(execute, verb):
    lines = execute("2 nodes", verb=verb, wrap="echo n0 && srun program x | cut -d ' ' -f 1,2  # done")
    assert lines == ["n0", "n1 rank=0", "n2 rank=1"]


@pytest.mark.parametrize("verb", ["sbatch", "srun"])
@pytest.mark.slurmd
def test_the_users_own_srun_is_the_only_step(execute, verb):
    assert execute("gpu", "--", "srun", "-n4", "-c", "2", "program", verb=verb) == [
        f"n{1 + rank // 2} rank={rank} cpus=2 gpus=0,1" for rank in range(4)
    ]


def test_jupyter_listens_where_the_printed_tunnel_ends(fake_program):
    fake_program("jupyter", 'echo "$*"')
    script = gpupick("sbatch", "--demo", "--", "jupyter", "lab").out
    job = "SLURM_JOB_ID=7 SLURM_SUBMIT_HOST=login1\n"
    printed = subprocess.run(["bash"], input=job + script, text=True, capture_output=True, check=True).stdout
    port, host = re.search(r"ssh -L (\d+):(\S+):\1 -N \S+@login1\n", printed).groups()
    assert printed.endswith(f"lab --no-browser --ip={host} --port={port} --port-retries=0\n")


def test_a_per_job_mps_daemon_is_started_limited_and_stopped(fake_program, tmp_path):
    daemon = '[ "$1" = -d ] && touch "$CUDA_MPS_PIPE_DIRECTORY/nvidia-cuda-mps-control.pid" || cat >> log'
    fake_program("nvidia-cuda-mps-control", daemon)
    fake_program("program", "echo $CUDA_MPS_ACTIVE_THREAD_PERCENTAGE $CUDA_MPS_PINNED_DEVICE_MEM_LIMIT >> log; exit 7")
    script = gpupick("sbatch", "--demo", "25% of a v100", "--", "program").out
    assert subprocess.run(["bash"], input=script, text=True).returncode == 7
    assert (tmp_path / "log").read_text() == "25 0=8192M\nquit\n"


@pytest.mark.parametrize(
    ("words", "last_line"),
    [
        (["2 gpus", "--launcher=torchrun", "--", "python", "t.py"], "torchrun --standalone --nproc_per_node=2 t.py"),
        (["--container=a b.sif", "--", "./x"], "apptainer exec --nv 'a b.sif' ./x"),
        (["amd", "--container=a.sif", "--", "./x"], "apptainer exec --rocm a.sif ./x"),
    ],
)
def test_on_one_node(words, last_line):
    assert gpupick("sbatch", "--demo", *words).out.splitlines()[-1] == last_line


def test_arrays():
    assert "#SBATCH --array=0-9%2\n" in gpupick("sbatch", "--demo", "--array=0-9%2").out
    assert [gpupick(*words, "--demo").status for words in (["sbatch", "-a", "x"], ["srun", "-a", "1-2"])] == [2, 2]


def test_several_slices_are_refused():
    assert "do not add up" in gpupick("sbatch", "--demo", "2 mig slices").err
