# What goes with each vendor's cards. A key that is left out has the default that `Software` gives it.
version: 1
entries:
  - vendor: nvidia
    shows_the_gpu: [nvidia-smi]
    apptainer_flags: [--nv]
    image: nvidia/cuda:12.8.1-runtime-ubuntu24.04
    example: A100

  - vendor: amd
    shows_the_gpu: [rocm-smi]
    visible_devices: ROCR_VISIBLE_DEVICES
    apptainer_flags: [--rocm]
    image: rocm/dev-ubuntu-24.04:6.4
    example: MI300X

  - vendor: intel
    shows_the_gpu: [xpu-smi, discovery]
    visible_devices: ZE_AFFINITY_MASK
    image: intel/oneapi-runtime:latest
    example: Max 1550

  - vendor: cambricon
    shows_the_gpu: [cnmon]
    example: MLU370-X8
