# docs/catalog.md explains each key and credits the sources. Rows are model-labelled.
version: 1
vendor: intel

architectures:  # oldest first
  - {name: xe-hpc, aliases: [ponte vecchio, pvc]}
  - {name: xe-hpg}
  - {name: gaudi}
  - {name: gaudi2}
  - {name: gaudi3}

cards:
  - model: Max 1100
    aliases: [i1100, pvc1100]
    variant: "48GB"
    driver_name: Intel(R) Data Center GPU Max 1100
    vram_gb: 48
    reported_mib: 49135
    architecture: xe-hpc
    fp64_tflops: 22.2
    fp32_tflops: 22.2
    bandwidth_gbs: 1229
    bf16: true
    fp8: false
    confidence: two-sources

  - model: Max 1550
    aliases: [i1550, pvc1550]
    variant: "128GB"
    driver_name: Intel(R) Data Center GPU Max 1550
    vram_gb: 128
    reported_mib: 131040
    architecture: xe-hpc
    fp64_tflops: 52.4
    fp32_tflops: 52.4
    bandwidth_gbs: 3280
    bf16: true
    fp8: false
    confidence: one-source
    note: May show as two tiles of 64 GB.

  - model: Flex 140
    variant: "6GB per GPU"
    driver_name: Intel(R) Data Center GPU Flex 140
    vram_gb: 6
    architecture: xe-hpg
    fp32_tflops: 3.99
    bandwidth_gbs: 186
    bf16: true
    fp8: false
    confidence: one-source
    note: Figures are for one of the two GPUs on the board.

  - model: Flex 170
    variant: "16GB"
    driver_name: Intel(R) Data Center GPU Flex 170
    vram_gb: 16
    architecture: xe-hpg
    fp32_tflops: 16.8
    bandwidth_gbs: 512
    bf16: true
    fp8: false
    confidence: one-source

  - model: Gaudi
    aliases: [gaudi 1]
    variant: "32GB"
    driver_name: HL-205
    vram_gb: 32
    architecture: gaudi
    bf16: true
    fp8: false
    confidence: one-source

  - model: Gaudi 2
    variant: "96GB"
    driver_name: HL-225
    vram_gb: 96
    architecture: gaudi2
    fp16_tensor_tflops: 432
    bandwidth_gbs: 2460
    bf16: true
    fp8: true
    confidence: two-sources
    note: The tensor rate is for BF16.

  - model: Gaudi 3
    variant: "128GB"
    vram_gb: 128
    architecture: gaudi3
    fp16_tensor_tflops: 1677
    bandwidth_gbs: 3700
    bf16: true
    fp8: true
    confidence: two-sources
    note: The tensor rate is for BF16.
