"""A paste is read rightly, or refused with its line named."""

import re
import textwrap
from pathlib import Path

import pytest

from gpupick.model import UsageError
from gpupick.sources.saved import read_saved
from gpupick.sources.saved_slurm import slurm_cluster
from tests.conftest import gpupick

ROWS = (
    ("g[01-04]", "gpu*", "gpu:4", "a100_80gb"),
    ("t[01-04,11-14,21-24,31-34]", "gpu*", "gpu:4(S:0-1),vram:no_consume:16G", "t4"),
    ("c1", "cpu", "(null)", "(null)"),
    ("v1", "old", "gpu:v100:10", "skylake,v100_32gb"),
)
HEADING = ("NODELIST", "PARTITION", "GRES", "AVAIL_FEATURES")
ENTRIES = """\
NodeName=g1 Arch=x86_64 CoresPerSocket=16
   CPUAlloc=8 CPUTot=32
   AvailableFeatures=milan,a100,80gb
   Gres=gpu:a100:4(S:0-1),shard:16
   OS=Linux 5.15.0 #111-Ubuntu SMP Tue Mar 5 2024
   RealMemory=512000 AllocMem=1024
   State=MIXED+DRAIN ThreadsPerCore=1
   Partitions=gpu,long
   BootTime=Ystday 12:00 SlurmdStartTime=None
   CfgTRES=cpu=32,mem=500G,gres/gpu=4
   Reason=fan is broken [root@2024-03-24T02:27:46]

PartitionName=gpu
   AllocNodes=ALL Default=YES
   MaxNodes=12 MaxTime=1-00:00:00
   State=UP TotalNodes=1
   JobDefaults=DefCpuPerGPU=4,DefMemPerGPU=32000
   TRESBillingWeights=CPU=1.0,Mem=0.25G,GRES/gpu=20
"""


def table(rows, form):
    return "".join(form.format(*row) + "\n" for row in rows)


WHOLE = {
    "bars": table((HEADING, *ROWS), "{}|{}|{}|{}"),
    "spaces": table((HEADING, *ROWS), "{} {} {} {}"),
    "padded": table((HEADING, *ROWS), "{:30}{:12}{:36}{:24}"),
    "nodes-last": table((HEADING, *ROWS), "{1:11} {3:22} {2:35} {0}"),
    "gres-last": table((HEADING, *ROWS), "{0};{1};{3};{2}"),
    "no-headings": table(ROWS, "{} {} {} {}"),
    "no-headings-bars": table(ROWS, "{1}|{2}|{0}|{3}"),
    "command": "$ sinfo -h -o '%N %P %G %f'\n" + table(ROWS, "{} {} {} {}"),
    "labelled": table(ROWS, "Node: {0} | Gres: {2}res | Feature: {3}"),
    "scontrol": ENTRIES,
    "scontrol-one-line": ENTRIES.replace("\n   ", " ").replace("\n\n", "\n"),
}
WRAPPINGS = {
    "terminal": lambda line, width: [line[start : start + width] for start in range(0, len(line), width)],
    "trimmed": lambda line, width: [line[start : start + width].rstrip() for start in range(0, len(line), width)],
    "mail": lambda line, width: textwrap.wrap(line, width, break_on_hyphens=False),
}


def read(text):
    Path("paste").write_text(text)
    return read_saved(["paste"], None)


def gpus(text):
    nodes = [node for node in read(text).nodes if node.gres]
    return len(nodes), sum(node.gres[0].count for node in nodes)


@pytest.mark.parametrize("wrap", WRAPPINGS.values(), ids=WRAPPINGS)
@pytest.mark.parametrize("text", WHOLE.values(), ids=WHOLE)
def test_at_any_width_a_wrapped_paste_reads_the_same_or_names_a_line(text, wrap):
    whole, lines = slurm_cluster([], {"paste": text}), text.split("\n")
    assert any(node.gres for node in whole.nodes)
    for width in range(20, max(map(len, lines))):
        wrapped = "\n".join(piece for line in lines for piece in wrap(line, width) or [""])
        try:
            got = slurm_cluster([], {"paste": wrapped})
        except UsageError as error:
            got = whole if re.match(r"`paste`, line \d+: ", error.message) else error
        assert got == whole, wrapped


@pytest.mark.parametrize(
    "margin", ["# ", "#", "> ", "> > ", "    ", "\x1b[0;32m", "^[[0m", "[0m", "\x1b(B\x1b[m", "\x1b[?2004l"]
)
@pytest.mark.parametrize("form", ["padded", "no-headings", "command", "scontrol"])
def test_what_stands_before_each_line_is_no_column(form, margin):
    assert read(textwrap.indent(WHOLE[form], margin)) == read(WHOLE[form])


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("NODELIST GRES\na1 gpu:4\nb1-b9 gpu:8 (9 nodes)\n", 3, "is not a whole row"),
        ("NODES NODELIST GRES\n3 a1,a2 gpu:4\n", 2, "counts 3 nodes but names 2"),
        ("PARTITION TIMELIMIT ST\nATE NODELIST\ngpu 1:00:00\nidle a1\n", 2, "is not a whole row"),
        ("GRES NODELIST\ngpu:4 a[01-0\n", 2, "cut short at `a[01-0`"),
        ("NODELIST GRES\nrack-1-n gpu:a100:4\nrack-1-n gpu:t4:4\n", 3, "with another GRES"),
        ("$ sinfo -h -o '%N %G %6f'\na1 gpu:4 a100_8\n", 2, "cut short at `a100_8`"),
        ("GRES AVAIL_FE\ngpu:4 milan,a1\n", 2, "cut short at `milan,a1`"),
        ("NODELIST PARTITION CARDS\na1 gpu gpu:a100:4\n", 2, "no heading above it is `GRES`"),
        ("CLUSTER: one\nNODELIST GRES\na1 gpu:4\n\nCLUSTER: two\nb1 gpu:4\n", 5, "a second cluster"),
        ("NODELIST GRES\na1 gpu:4\n\nb1 debug gpu:4\n", 4, "cannot tell the columns apart"),
        ('{"nodes":\n[]}\nNodeName=a1 CPUTot=4\n   Gres=gpu:4\n', 3, "`a1` is cut short"),
        ("NodeName=a1 State=IDLE\n   Gres=gpu:4 <-- here\n", 2, "not as scontrol prints it"),
        ("SelectType              = select/li\nnear\n", 2, "not as scontrol prints it"),
        ("$ sinfo\nbash: sinfo: command not found\n", 2, "neither a snapshot nor"),
    ],
)
def test_a_refusal_names_the_line(text, line, cause):
    with pytest.raises(UsageError) as refusal:
        read(text)
    assert (f"line {line}" in refusal.value.message, cause in refusal.value.message) == (True, True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param("NODE GRES NODELIST\n3 gpu:4 a[1-3]\n3 gpu:2 b[1-3]", (6, 18), id="heading-cut"),
        pytest.param("NODE PARTI GRES\n12 gpu gpu:4", (12, 48), id="digits-count"),
        pytest.param("GRES NODES(A/I)\ngpu:4 2/3", (5, 20), id="allocated-and-idle"),
        pytest.param("2 big gpu:a100:4\n15 old gpu:v100:2", (17, 38), id="count-with-no-heading"),
        pytest.param("big 4/1/0/5 32 8/152/0/160 gpu:2 256000", (5, 10), id="nodes-beside-cpus"),
        pytest.param("big 64 gpu:a100:4", (1, 4), id="cpus-or-nodes"),
        pytest.param("$ sinfo -ho '%P %D %G'\nbig 64 gpu:a100:4", (64, 256), id="the-command-says"),
        pytest.param("$ sinfo -h -O Nodes,Gres\n64 gpu:a100:4", (64, 256), id="long-format"),
        pytest.param("a1,gpu:8(S:0,2),shard:16\nc1,(null)", (1, 8), id="commas"),
        pytest.param("NODELIST GRES STATE\na1 gpu:4 idle#\na2 gpu:4 drain$\na3 gpu:4 mix", (3, 12), id="no-prompt"),
        pytest.param("NODELIST GRES REASON\na1 gpu:4 none\na2 gpu:4 it is on fire", (2, 8), id="reason"),
        pytest.param("PARTITION NODES GRES\nshort 5 gpu:4\nlong 3 gpu:4", (5, 20), id="overlap"),
        pytest.param("PARTITION NODES GRES\ngpu 2 gpu:l4:4\nl4_long 2 gpu:l4:4", (2, 8), id="overlap-named"),
        pytest.param("PARTITION NODES GRES\ngpu 5 gpu:4\nvolta 3 gpu:4", (8, 32), id="may-be-another-card"),
        pytest.param("PARTITION GRES\na gpu:4\nb gpu:4\na gpu:4\nb gpu:4", (2, 8), id="a-row-for-each-node"),
        pytest.param("GRES NODES\ngpu:4 2\n\nNODELIST GRES\na[1-2] gpu:4", (2, 8), id="named-elsewhere"),
        pytest.param("NODELIST RESERVATION GRES\na1  gpu:4\na2 course gpu:4", (2, 8), id="empty-cell"),
    ],
)
def test_nodes_and_gpus_are_counted(text, expected):
    assert gpus(text) == expected


@pytest.mark.parametrize(
    ("text", "partitions"),
    [("a[1-2] big gpu:4", []), ("a[1-2] big* gpu:4", ["big"]), ("$ sinfo -ho '%N %R %G'\na[1-2] big gpu:4", ["big"])],
)
def test_a_partition_is_written_only_from_a_column_that_is_sure(text, partitions):
    Path("paste").write_text(text)
    assert re.findall("--partition=(.*)", gpupick("sbatch", "--from=paste").out) == partitions


def test_a_name_that_fills_its_column_is_said_to_be_in_doubt():
    assert "(interactiv)" in read("PARTITION  GRES\ninteractiv gpu:4\nlong       gpu:8\n").unread[0]


def test_no_constraint_is_written_from_a_guessed_column():
    Path("paste").write_text(WHOLE["no-headings"])
    script = gpupick("sbatch", "--from=paste", "80gb+").out
    assert ("--constraint" in script, "--exclude=t[" in script) == (False, True)
