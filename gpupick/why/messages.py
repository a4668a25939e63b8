"""Error text as schedulers, drivers and frameworks print it."""

from __future__ import annotations

import re
from typing import NamedTuple

from gpupick.model import Finding
from gpupick.model.codes import Code, Level


class Sign(NamedTuple):
    pattern: str
    code: Code
    message: str
    fix: str
    unless: str = ""  # the code of a sign that explains the same text better
    level: Level = "error"


_CHECK = "`gpupick check FILE` shows which part, and the nearest request that works"
SIGNS = (
    Sign(
        r"QOSMinGRES|(must|need to|have to|did not|didn.t|please) (request|specify|ask for)[^.\n]{0,30}(gpu|gres)"
        r"|(without|requires?|no) (requesting )?(a |any |at least one )?gpus?( w\w+)? (request|resource|specif)"
        r"|for GPU jobs"
        r"|No CUDA GPUs are available|no CUDA-capable device|CUDA_ERROR_NO_DEVICE|cudaErrorNoDevice"
        r"|No devices were found"
        r"|cuda\.is_available\(\)\W+(is |returns? )?False|Found no NVIDIA driver|libcuda\.so\S*: cannot open"
        r"|No (visible )?GPUs?(/TPU)? (devices? )?(is\s+|was\s+|are\s+)?(found|detected|available)"
        r"|couldn.t communicate with the NVIDIA driver|nvidia-smi: (command )?not found|GPU available: False"
        r"|No supported gpu backend|Could not find any nv files",
        "no-gpu-requested",
        "the job has no GPU: being on a GPU node or partition does not grant one",
        "ask for one with `--gres=gpu:1`; in Apptainer also pass `--nv`",
    ),
    Sign(
        r"invalid partition|No partition specified",
        "unknown-partition",
        "the partition does not exist here, or none was named and there is no default",
        "`gpupick list --evidence` shows the partitions with GPUs",
    ),
    Sign(
        r"Invalid feature specification|BadConstraints|didn.t match Pod.s node affinity",
        "unknown-feature",
        "no node has the features or labels asked for; case matters, and one unknown name spoils a whole OR",
        _CHECK,
    ),
    Sign(
        r"mutually exclusive|with and without type identification"
        r"|--[\w-]{1,30}[^\n]{0,40}(can ?not be used|conflicts? with|incompatible with)|Failed to validate job spec"
        r"|--[\w-]{1,30} and --[\w-]{1,30} (are|can)",
        "conflicting-options",
        "two options exclude each other",
        "keep one of them; `gpupick check FILE` shows which",
    ),
    Sign(
        r"Invalid (generic resource|Trackable RESource|GRES|TRES)",
        "unknown-gres",
        "the GRES has a name or count that this cluster does not take",
        _CHECK,
        unless="conflicting-options",
    ),
    Sign(
        r"node configuration is not available|(CPU|Node) count (per node can not|specification invalid)"
        r"|Memory specification can not|More processors requested|partition configuration not available",
        "no-such-node-shape",
        "no node of the partition has the GPU type and count, the features, the memory and the CPUs all together",
        _CHECK,
    ),
    Sign(
        r"Invalid (account|qos)|not permitted to use this partition|InvalidAccount|InvalidQOS|AccountNotAllowed"
        r"|QOSNotAllowed|PartitionConfig|Access/permission denied"
        r"|Access denied to requested reservation|partition not available|PartitionInactive|is forbidden: User"
        r"|Unauthorized|untolerated taint",
        "no-access",
        "you may not use this partition, account, QOS or node",
        "`gpupick sbatch NEED` adds the account or QOS that a partition demands; `gpupick list` shows what is closed",
    ),
    Sign(
        r"time limit is invalid|Partition(Time|Node)Limit|(QOS|Assoc)Max\w*PerJob|(QOS|Assoc)Max\w*(PerNode|Wall)"
        r"|MaxMemPerLimit|(QOS|Assoc)Grp\w*Min(ute)?s|violates accounting/QOS policy"
        r"|exceeded quota|must be less than or equal to|maximum \w+ usage per (Container|Pod)",
        "over-limit",
        "the job asks for more than a partition, QOS, account or quota allows, so waiting will not help",
        "ask for less, or use another partition; `gpupick check FILE` names the limit",
        unless="no-gpu-requested",
    ),
    Sign(
        r"(QOS|Assoc)(Max|Grp)\w*(PerUser|PerAccount|GRES|Jobs|Cpu|Node|Mem)|Max\w+PerAccount|JobArrayTaskLimit",
        "over-limit",
        "a limit on all of your or your account's jobs holds this one; it starts when others end, unless it alone is"
        " too large",
        "wait, or run `gpupick why JOBID` to tell which",
        unless="over-limit",
        level="warning",
    ),
    Sign(
        r"(CUDA|HIP|GPU|cuda runtime)[^\n]{0,40}out of memory"
        r"|OutOfMemoryError: (CUDA|HIP|Out of memory allocating|Allocation on device)|CUDA_ERROR_OUT_OF_MEMORY"
        r"|cudaErrorMemoryAllocation"
        r"|CU\w+_STATUS_ALLOC_FAILED|RESOURCE_EXHAUSTED|ResourceExhaustedError|OOM when allocating tensor"
        r"|cudaMalloc[^\n]{0,30}(fail|out of memory)|No available memory for the cache blocks"
        r"|KV cache[^\n]{0,80}(available|memory)|out of (device|GPU) memory",
        "gpu-oom",
        "the GPU's own memory (VRAM) ran out; more host memory does not help, nor do more GPUs unless the program"
        " splits its model",
        "ask for a card with more VRAM, like `gpupick sbatch 40gb+`, or use a smaller batch",
    ),
    Sign(
        r"/dev/shm|shared memory \(shm\)|insufficient shared memory|killed by signal: Bus error"
        r"|unable to write to file </torch_|shm-size",
        "shm-small",
        "/dev/shm is too small; in a Pod it has 64 MB unless a volume is mounted there",
        "mount an emptyDir with `medium: Memory` at /dev/shm, as `gpupick pod` does, and count it in the memory limit",
    ),
    Sign(
        r"oom.kill|OOM.?Killed|task \d+: Out Of Memory|OUT_OF_ME|Exceeded (job|step) memory limit|cgroup out-of-memory"
        r"|(?<!Of)MemoryError|std::bad_alloc|Cannot allocate memory|DefaultCPUAllocator|Out of memory: Kill",
        "host-oom",
        "host memory (RAM) ran out, not the GPU's; a card with more VRAM changes nothing",
        "ask for more with `--mem`, or like `gpupick sbatch 64gb ram`; `gpupick why JOBID` shows what it used",
    ),
    Sign(
        r"signal: Killed|\d Killed|\d {2,9}Killed|^Killed$|exit ?code\W+(137|-9)|SIGKILL",
        "host-oom",
        "the program was killed, which is mostly for using more host memory than the job has",
        "ask for more with `--mem`; `gpupick why JOBID` can confirm it",
        unless="host-oom time-out shm-small",
        level="warning",
    ),
    Sign(
        r"DUE TO TIME LIMIT|(?-i:\bTIMEOUT\b)|DeadlineExceeded",
        "time-out",
        "the job reached its time limit",
        "ask for more time, or write checkpoints and resume",
    ),
    Sign(
        r"DUE TO PREEMPTION|(?-i:\bPREEMPTED\b)",
        "preemptible",
        "the job was preempted",
        "use a partition that does not preempt, or write checkpoints",
    ),
    Sign(
        r"no kernel image|NoKernelImage|NO_BINARY_FOR_GPU|NoBinaryForGpu|invalid device function"
        r"|sm_\d+ is not compatible|Unsupported gpu architecture|is not defined for option 'gpu-name'"
        r"|unsupported PTX|PTX was compiled with an unsupported|no longer supports this GPU|ARCH_MISMATCH"
        r"|Minimum and Maximum cuda capability|not compiled for the .{0,30}GPU",
        "gpu-arch-mismatch",
        "the program holds no code for this card's compute capability",
        "rebuild it for the card, or keep to cards that it runs on, like `gpupick sbatch cuda 11.8` or `ampere+`",
    ),
    Sign(
        r"(bfloat16|bf16|fp8|float8|FlashAttention|flash.attn)[^\n]{0,60}(only support|not support|unsupported"
        r"|requires)|(n.t|not) support[^\n]{0,20}(bfloat16|bf16|fp8)|requires? (a )?(GPU with )?compute capability",
        "unfit-gpu",
        "the job landed on a card that lacks a number format or kernel that it uses",
        "say so in the need, like `gpupick sbatch bf16` or `ampere+`",
    ),
    Sign(
        r"Exec format error|cannot execute binary file|architecture \(\w+\) could not run"
        r"|no matching manifest for linux/|no match for platform|does not match the detected host platform"
        r"|wrong ELF class|skipping incompatible",
        "cpu-arch-mismatch",
        "the program or image is built for another kind of CPU, as x86 is to an Arm node",
        "build it for the node, or keep to x86 nodes, as gpupick does unless told `arm`",
    ),
    Sign(
        r"Illegal instruction",
        "cpu-arch-mismatch",
        "the program uses instructions that this node's CPU lacks",
        "build it on the oldest node that it is to run on",
    ),
    Sign(
        r"(?s)MIG-[\w/-]+, ?MIG-|MIG \dg\.\d+gb.*MIG \dg\.\d+gb|\dg\.\d+gb:[2-9]|NCCL[^\n]{0,60}\bMIG\b"
        r"|\bMIG\b[^\n]{0,60}(NCCL|only (1|one))",
        "mig-multi",
        "the job has several MIG slices, and one process can use only one of them",
        "ask for one larger slice or for whole GPUs",
    ),
    Sign(
        r"invalid device ordinal|Duplicate GPU detected|You requested gpu: "
        r"|number of tasks per node configured in SLURM|`--ntasks=\d+` in your SLURM|Address already in use|EADDRINUSE"
        r"|not enough slots|Rendezvous\w*(Timeout|Connection)Error"
        r"|Timed out (initializing process group|after \d+ seconds waiting for clients)|client socket has timed out"
        r"|device >= 0 && device < num_gpus|required GPUs exceeds|World size \(\d+\) is larger"
        r"|can.t (run \d+ processes on|honor --ntasks)|Invalid device id",
        "task-layout",
        "the tasks and the GPUs do not line up: a rank picks a GPU that it cannot see, or too many or too few"
        " processes start",
        "torchrun wants one task for each node, Lightning and MPI one for each GPU; `gpupick sbatch --launcher` lays"
        " them out",
        unless="mig-multi",
    ),
    Sign(
        r"DOS line breaks|does not look like a batch script|Invalid directive found|\$'\\r'|unrecognized option",
        "pasted-text",
        "sbatch cannot read the script's text",
        "`gpupick check --fix FILE` mends it",
    ),
    Sign(
        r"ReqNodeNotAvail|Nodes required for job are DOWN|Required node not available|PartitionDown",
        "nodes-down",
        "the nodes that fit are down, drained or reserved, as before maintenance",
        "wait, ask for less time, or allow other GPUs",
        level="warning",
    ),
    Sign(
        r"DependencyNeverSatisfied|JobHeld(User|Admin)",
        "held",
        "the job is held, or waits for one that failed",
        "release it with `scontrol release`, or cancel it",
    ),
    Sign(
        r"ImagePullBackOff|ErrImagePull", "image", "the image cannot be pulled", "check its name, tag and pull secret"
    ),
    Sign(
        r"\((Resources|Priority|None|BeginTime|Dependency)\)|Reason=(Resources|Priority|None|BeginTime|Dependency)\b"
        r"|\bPENDING\b.*\b(Resources|Priority)\b|queued and waiting for resources"
        r"|Insufficient (nvidia|amd|cambricon)\.com",
        "waiting-normal",
        "nothing is wrong: the job waits for its turn or for busy GPUs",
        "wait; `gpupick list` shows idle GPUs, and a shorter time or a wider need starts sooner",
        level="hint",
    ),
)


def read_message(text: str) -> list[Finding]:
    seen: list[Sign] = []
    for sign in SIGNS:
        if re.search(sign.pattern, text, re.IGNORECASE | re.MULTILINE):
            seen.append(sign)
    codes: list[str] = [sign.code for sign in seen]
    kept = (sign for sign in seen if not any(codes.count(code) > (code == sign.code) for code in sign.unless.split()))
    return [Finding(sign.code, sign.level, sign.message, sign.fix) for sign in kept]
