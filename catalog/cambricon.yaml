# docs/catalog.md explains each key and credits the sources. Rows are model-labelled.
version: 1
vendor: cambricon

architectures:  # oldest first
  - {name: mluv02}
  - {name: mluarch03}

cards:
  - model: MLU270
    variant: "16GB"
    vram_gb: 16
    architecture: mluv02
    bandwidth_gbs: 102
    bf16: false
    fp8: false
    confidence: recalled

  - model: MLU290
    variant: M5 32GB
    vram_gb: 32
    architecture: mluv02
    bandwidth_gbs: 1228
    bf16: false
    fp8: false
    confidence: one-source

  - model: MLU370-S4
    aliases: [mlu370]
    variant: "24GB"
    driver_name: MLU370-S4
    vram_gb: 24
    reported_mib: 23365
    architecture: mluarch03
    fp16_tensor_tflops: 72.0
    bandwidth_gbs: 307
    bf16: true
    fp8: false
    mig: mlu370
    confidence: two-sources

  - model: MLU370-S8
    aliases: [mlu370]
    variant: "48GB"
    vram_gb: 48
    architecture: mluarch03
    fp16_tensor_tflops: 72.0
    bandwidth_gbs: 307
    bf16: true
    fp8: false
    mig: mlu370
    confidence: one-source

  - model: MLU370-X4
    aliases: [mlu370]
    variant: "24GB"
    driver_name: MLU370-X4
    vram_gb: 24
    reported_mib: 23308
    architecture: mluarch03
    fp32_tflops: 24.0
    fp16_tensor_tflops: 96.0
    bandwidth_gbs: 307
    bf16: true
    fp8: false
    mig: mlu370
    confidence: two-sources

  - model: MLU370-X8
    aliases: [mlu370]
    variant: "48GB board"
    driver_name: MLU370-X8
    vram_gb: 48
    architecture: mluarch03
    fp16_tensor_tflops: 96.0
    bandwidth_gbs: 614
    bf16: true
    fp8: false
    mig: mlu370
    confidence: two-sources
    note: Figures are for the board, which has two chips.

  - model: MLU590-H8
    aliases: [mlu590]
    variant: "80GB"
    driver_name: MLU590-H8
    vram_gb: 80
    bf16: true
    mig: mlu590
    confidence: one-source

  - model: MLU590-M9
    aliases: [mlu590]
    variant: "96GB"
    driver_name: MLU590-M9
    vram_gb: 96
    reported_mib: 98304
    bf16: true
    mig: mlu590
    confidence: one-source

mig_profiles:  # MIM names from the vendor's examples; not a full list
  mlu370:
    - {name: 2m.8gb, memory_gb: 8, compute_slices: 2}
  mlu590:
    - {name: 2m.16g, memory_gb: 16, compute_slices: 2}
  mlu:  # seen without a model
    - {name: 2m.16gb, memory_gb: 16, compute_slices: 2}
    - {name: 4m.16gb, memory_gb: 16, compute_slices: 4}
    - {name: 4m.32gb, memory_gb: 32, compute_slices: 4}
