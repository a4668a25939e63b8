# Error text as schedulers, drivers and frameworks print it, and what `gpupick why` says of it, in this order.
# Each pattern is a regular expression, sought anywhere in the text and in any case. One that matches is enough.
# `unless` lists the codes of other signs that explain the same text better. `level` is `error` if left out.
version: 1
entries:
  - code: no-gpu-requested
    message: 'the job has no GPU: being on a GPU node or partition does not grant one'
    fix: ask for one with `--gres=gpu:1`; in Apptainer also pass `--nv`
    example: 'RuntimeError: No CUDA GPUs are available'
    patterns:
      - QOSMinGRES
      - (must|need to|have to|did not|didn.t|please) (request|specify|ask for)[^.\n]{0,30}(gpu|gres)
      - (without|requires?|no) (requesting )?(a |any |at least one )?gpus?( w\w+)? (request|resource|specif)
      - for GPU jobs
      - No CUDA GPUs are available
      - no CUDA-capable device
      - CUDA_ERROR_NO_DEVICE
      - cudaErrorNoDevice
      - No devices were found
      - cuda\.is_available\(\)\W+(is |returns? )?False
      - Found no NVIDIA driver
      - 'libcuda\.so\S*: cannot open'
      - No (visible )?GPUs?(/TPU)? (devices? )?(is\s+|was\s+|are\s+)?(found|detected|available)
      - couldn.t communicate with the NVIDIA driver
      - 'nvidia-smi: (command )?not found'
      - 'GPU available: False'
      - No supported gpu backend
      - Could not find any nv files

  - code: unknown-partition
    message: the partition does not exist here, or none was named and there is no default
    fix: '`gpupick list --evidence` shows the partitions with GPUs'
    example: 'sbatch: error: invalid partition specified: gpus'
    patterns:
      - invalid partition
      - No partition specified

  - code: unknown-feature
    message: no node has the features or labels asked for; case matters, and one unknown name spoils a whole OR
    fix: '`gpupick check FILE` shows which part, and the nearest request that works'
    example: 'Batch job submission failed: Invalid feature specification'
    patterns:
      - Invalid feature specification
      - BadConstraints
      - (Reason=|\()Constraints\b
      - didn.t match Pod.s node affinity

  - code: conflicting-options
    message: two options exclude each other
    fix: keep one of them; `gpupick check FILE` shows which
    example: --mem, --mem-per-cpu, and --mem-per-gpu are mutually exclusive.
    patterns:
      - mutually exclusive
      - with and without type identification
      - --[\w-]{1,30}[^\n]{0,40}(can ?not be used|conflicts? with|incompatible with)
      - Failed to validate job spec
      - --[\w-]{1,30} and --[\w-]{1,30} (are|can)

  - code: unknown-gres
    message: the GRES has a name or count that this cluster does not take
    fix: '`gpupick check FILE` shows which part, and the nearest request that works'
    unless: [conflicting-options]
    example: 'srun: error: Invalid generic resource (gres) specification'
    patterns:
      - Invalid (generic resource|Trackable RESource|GRES|TRES)

  - code: no-such-node-shape
    message: no node of the partition has the GPU type and count, the features, the memory and the CPUs all together
    fix: '`gpupick check FILE` shows which part, and the nearest request that works'
    example: 'Batch job submission failed: Requested node configuration is not available'
    patterns:
      - node configuration is not available
      - (CPU|Node) count (per node can not|specification invalid)
      - Memory specification can not
      - More processors requested
      - partition configuration not available

  - code: no-access
    message: you may not use this partition, account, QOS or node
    fix: '`gpupick sbatch NEED` adds the account or QOS that a partition demands; `gpupick list` shows what is closed'
    example: Invalid account or account/partition combination specified
    patterns:
      - Invalid (account|qos)
      - not.permitted.to.use.this.partition
      - InvalidAccount
      - InvalidQOS
      - AccountNotAllowed
      - QOSNotAllowed
      - PartitionConfig
      - Access/permission denied
      - Access denied to requested reservation
      - partition not available
      - PartitionInactive
      - 'is forbidden: User'
      - Unauthorized
      - untolerated taint

  - code: over-limit
    message: the job asks for more than a partition, QOS, account or quota allows, so waiting will not help
    fix: ask for less, or use another partition; `gpupick check FILE` names the limit
    unless: [no-gpu-requested]
    example: Reason=PartitionTimeLimit
    patterns:
      - time limit is invalid
      - Partition(Time|Node)Limit
      - (QOS|Assoc)Max\w*PerJob
      - (QOS|Assoc)Max\w*(PerNode|Wall)
      - MaxMemPerLimit
      - (QOS|Assoc)Grp(\w*(?<!Run)Min(ute)?s|Wall)
      - (QOS|Association)TimeLimit
      - QOSUsageThreshold
      - (?-i:\bDeadLine\b)
      - violates accounting/QOS policy
      - exceeded quota
      - must be less than or equal to
      - maximum \w+ usage per (Container|Pod)

  - code: over-limit
    message: the job asks for less than its QOS demands, so waiting will not help
    fix: ask for more, or use another partition; `gpupick check FILE` names the limit
    example: Reason=QOSMinCpuNotSatisfied
    patterns:
      - QOSMin(?!GRES)

  - code: over-limit
    level: warning
    message: >-
      a limit on all of your or your account's jobs holds this one; it starts when others end, unless it alone is too
      large
    fix: wait, or run `gpupick why JOBID` to tell which
    unless: [over-limit]
    example: Reason=QOSMaxGRESPerUser
    patterns:
      - (QOS|Assoc)(Max|Grp)\w*(PerUser|PerAccount|GRES|Jobs|Cpu|Node|Mem)
      - (QOS|Assoc)Grp\w
      - Max\w+Per(Account|User)
      - AssocMaxSubmitJob
      - (QOS|Association)(Job|Resource)Limit
      - AccountingPolicy
      - JobArrayTaskLimit

  - code: gpu-oom
    message: >-
      the GPU's own memory (VRAM) ran out; more host memory does not help, nor do more GPUs unless the program splits
      its model
    fix: ask for a card with more VRAM, like `gpupick sbatch 40gb+`, or use a smaller batch
    example: 'torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB'
    patterns:
      # Not srun's `gpu007: task 0: Out Of Memory`, where `gpu` is in a node's name.
      - (CUDA|HIP|GPU|cuda runtime)((?!\btasks? \d)[^\n]){0,40}out of memory
      - 'OutOfMemoryError: (CUDA|HIP|Out of memory allocating|Allocation on device)'
      - CUDA_ERROR_OUT_OF_MEMORY
      - cudaErrorMemoryAllocation
      - CU\w+_STATUS_ALLOC_FAILED
      - RESOURCE_EXHAUSTED
      - ResourceExhaustedError
      - OOM when allocating tensor
      - cudaMalloc[^\n]{0,30}(fail|out of memory)
      - No available memory for the cache blocks
      - KV cache[^\n]{0,80}(available|memory)
      - out of (device|GPU) memory

  - code: shm-small
    message: /dev/shm is too small; in a Pod it has 64 MB unless a volume is mounted there
    fix: 'mount an emptyDir with `medium: Memory` at /dev/shm, as `gpupick pod` does, and count it in the memory limit'
    example: 'DataLoader worker (pid 77) is killed by signal: Bus error.'
    patterns:
      - /dev/shm
      - shared memory \(shm\)
      - insufficient shared memory
      - 'killed by signal: Bus error'
      - unable to write to file </torch_
      - shm-size

  - code: host-oom
    message: host memory (RAM) ran out, not the GPU's; a card with more VRAM changes nothing
    fix: ask for more with `--mem`, or like `gpupick sbatch 64gb ram`; `gpupick why JOBID` shows what it used
    example: 'slurmstepd: error: Detected 1 oom_kill event in StepId=7.batch.'
    patterns:
      - oom.kill
      - OOM.?Killed
      - 'task \d+: Out Of Memory'
      - OUT_OF_ME
      - Exceeded (job|step) memory limit
      - cgroup out-of-memory
      - (?<!Of)MemoryError
      - std::bad_alloc
      - Cannot allocate memory
      - DefaultCPUAllocator
      - 'Out of memory: Kill'

  - code: host-oom
    level: warning
    message: the program was killed, which is mostly for using more host memory than the job has
    fix: ask for more with `--mem`; `gpupick why JOBID` can confirm it
    unless: [host-oom, time-out, shm-small]
    example: 'slurm_script: line 9: 4242 Killed python train.py'
    patterns:
      - 'signal: Killed'
      - \d Killed
      - \d {2,9}Killed
      - ^Killed$
      - exit ?code\W+(137|-9)
      - SIGKILL

  - code: time-out
    message: the job reached its time limit
    fix: ask for more time, or write checkpoints and resume
    example: JOB 7 ON gpu1 CANCELLED AT 2025-01-01T12:00:00 DUE TO TIME LIMIT
    patterns:
      - DUE TO TIME LIMIT
      - (?-i:\bTIMEOUT\b)
      - DeadlineExceeded

  - code: preemptible
    message: the job was preempted
    fix: use a partition that does not preempt, or write checkpoints
    example: JOB 7 ON gpu1 CANCELLED AT 2025-01-01T12:00:00 DUE TO PREEMPTION
    patterns:
      - DUE TO PREEMPTION
      - (?-i:\bPREEMPTED\b)

  - code: gpu-arch-mismatch
    message: the program holds no code for this card's compute capability
    fix: rebuild it for the card, or keep to cards that it runs on, like `gpupick sbatch cuda 11.8` or `ampere+`
    example: 'CUDA error: no kernel image is available for execution on the device'
    patterns:
      - no kernel image
      - NoKernelImage
      - NO_BINARY_FOR_GPU
      - NoBinaryForGpu
      - invalid device function
      - sm_\d+ is not compatible
      - Unsupported gpu architecture
      - is not defined for option 'gpu-name'
      - unsupported PTX
      - PTX was compiled with an unsupported
      - no longer supports this GPU
      - ARCH_MISMATCH
      - Minimum and Maximum cuda capability
      - not compiled for the .{0,30}GPU

  - code: unfit-gpu
    message: the job landed on a card that lacks a number format or kernel that it uses
    fix: say so in the need, like `gpupick sbatch bf16` or `ampere+`
    example: 'RuntimeError: FlashAttention only supports Ampere GPUs or newer.'
    patterns:
      - (bfloat16|bf16|fp8|float8|FlashAttention|flash.attn)[^\n]{0,60}(only support|not support|unsupported|requires)
      - (n.t|not) support[^\n]{0,20}(bfloat16|bf16|fp8)
      - requires? (a )?(GPU with )?compute capability

  - code: cpu-arch-mismatch
    message: the program or image is built for another kind of CPU, as x86 is to an Arm node
    fix: build it for the node, or keep to x86 nodes, as gpupick does unless told `arm`
    example: 'exec /usr/bin/python3: exec format error'
    patterns:
      - Exec format error
      - cannot execute binary file
      - architecture \(\w+\) could not run
      - no matching manifest for linux/
      - no match for platform
      - does not match the detected host platform
      - wrong ELF class
      - skipping incompatible

  - code: cpu-arch-mismatch
    message: the program uses instructions that this node's CPU lacks
    fix: build it on the oldest node that it is to run on
    example: Illegal instruction (core dumped)
    patterns:
      - Illegal instruction

  - code: mig-multi
    message: the job has several MIG slices, and one process can use only one of them
    fix: ask for one larger slice or for whole GPUs
    example: CUDA_VISIBLE_DEVICES=MIG-1f2e3d4c,MIG-5b6a7988
    patterns:
      - MIG-[\w/-]+, ?MIG-
      - (?s)MIG \dg\.\d+gb.*MIG \dg\.\d+gb
      - \dg\.\d+gb:[2-9]
      - NCCL[^\n]{0,60}\bMIG\b
      - \bMIG\b[^\n]{0,60}(NCCL|only (1|one))

  - code: task-layout
    message: >-
      the tasks and the GPUs do not line up: a rank picks a GPU that it cannot see, or too many or too few processes
      start
    fix: >-
      torchrun wants one task for each node, Lightning and MPI one for each GPU; `gpupick sbatch --launcher` lays them
      out
    unless: [mig-multi]
    example: 'RuntimeError: CUDA error: invalid device ordinal'
    patterns:
      - invalid device ordinal
      - Duplicate GPU detected
      - 'You requested gpu: '
      - number of tasks per node configured in SLURM
      - '`--ntasks=\d+` in your SLURM'
      - Address already in use
      - EADDRINUSE
      - not enough slots
      - Rendezvous\w*(Timeout|Connection)Error
      - Timed out (initializing process group|after \d+ seconds waiting for clients)
      - client socket has timed out
      - device >= 0 && device < num_gpus
      - required GPUs exceeds
      - World size \(\d+\) is larger
      - can.t (run \d+ processes on|honor --ntasks)
      - Invalid device id

  - code: pasted-text
    message: sbatch cannot read the script's text
    fix: '`gpupick check --fix FILE` mends it'
    example: 'sbatch: error: Batch script contains DOS line breaks (\r\n)'
    patterns:
      - DOS line breaks
      - does not look like a batch script
      - Invalid directive found
      - \$'\\r'
      - unrecognized option

  - code: nodes-down
    level: warning
    message: the nodes that fit are down, drained or reserved, as before maintenance
    fix: wait, ask for less time, or allow other GPUs
    example: Reason=ReqNodeNotAvail, UnavailableNodes:gpu[1-2]
    patterns:
      - ReqNodeNotAvail
      - Nodes required for job are DOWN
      - Required node not available
      - PartitionDown

  - code: held
    message: the job is held, or waits for one that failed
    fix: release it with `scontrol release`, or cancel it
    example: Reason=DependencyNeverSatisfied
    patterns:
      - DependencyNeverSatisfied
      - JobHeld(User|Admin)
      - JobHoldMaxRequeue
      - requeued.(in.)?held
      - Reservation(Deleted|Invalid)
      - BurstBufferOperation

  - code: image
    message: the image cannot be pulled
    fix: check its name, tag and pull secret
    example: trainer 0/1 ImagePullBackOff 0 2m
    patterns:
      - ImagePullBackOff
      - ErrImagePull

  - code: waiting-normal
    level: hint
    message: 'nothing is wrong: the job waits for its turn or for busy GPUs'
    fix: wait; `gpupick list` shows idle GPUs, and a shorter time or a wider need starts sooner
    unless: [over-limit, no-such-node-shape, no-gpu-requested, held, nodes-down]
    example: 'srun: job 7 queued and waiting for resources'
    patterns:
      - \((Resources|Priority|None|BeginTime|Dependency)\)
      - Reason=(Resources|Priority|None|BeginTime|Dependency)\b
      - \bPENDING\b.*\b(Resources|Priority)\b
      - queued and waiting for resources
      - Insufficient (nvidia|amd|cambricon)\.com
