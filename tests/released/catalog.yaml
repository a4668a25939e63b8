# docs/catalog.md explains each key and credits the sources. Rows are model-labelled.
version: 1
vendor: huawei

architectures:  # oldest first
  - {name: ascend}

cards:
  - model: Ascend 910A
    aliases: ["910a", ascend 910]
    variant: "32GB"
    driver_name: "910A"
    vram_gb: 32
    reported_mib: 32768
    architecture: ascend
    fp8: false
    confidence: one-source

  - model: Ascend 910B
    aliases: ["910b", ascend 910]
    architecture: ascend
    bf16: true
    fp8: false
    confidence: one-source
    variants:
      - variant: "64GB"
        driver_name: "910B3"
        vram_gb: 64
        reported_mib: 65536
      - variant: B4 32GB
        driver_name: "910B4"
        vram_gb: 32
        reported_mib: 32768
