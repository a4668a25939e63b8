# The card in each of the clouds' machine types, for nodes whose labels, features or partitions name only that.
# `pattern` is a regular expression for the start of the type, in lower case. The first entry that matches counts.
version: 1
entries:
  # Amazon EC2
  - {pattern: 'p2\.', card: K80, example: p2.xlarge}
  - {pattern: 'p3\.', card: V100 SXM 16GB, example: p3.8xlarge}
  - {pattern: 'p3dn\.', card: V100 SXM 32GB, example: p3dn.24xlarge}
  - {pattern: 'p4d\.', card: A100 SXM 40GB, example: p4d.24xlarge}
  - {pattern: 'p4de\.', card: A100 SXM 80GB, example: p4de.24xlarge}
  - {pattern: 'p5\.', card: H100 SXM 80GB, example: p5.48xlarge}
  - {pattern: 'p5en?\.', card: H200 SXM, example: p5en.48xlarge}
  - {pattern: 'p6-b200', card: B200, example: p6-b200.48xlarge}
  - {pattern: 'p6-b300', card: B300, example: p6-b300.48xlarge}
  - {pattern: 'p6e-gb200', card: GB200, example: p6e-gb200.36xlarge}
  - {pattern: 'g3s?\.', card: M60, example: g3s.xlarge}
  - {pattern: 'g4dn\.', card: T4, example: g4dn.xlarge}
  - {pattern: 'g5\.', card: A10G, example: g5.xlarge}
  - {pattern: 'gr?6\.', card: L4, example: g6.xlarge}
  - {pattern: 'gr?6f\.', card: L4, part_of_a_card: true, example: g6f.large}
  - {pattern: 'g6e\.', card: L40S, example: g6e.xlarge}
  - {pattern: 'g7e\.', card: RTX PRO 6000, example: g7e.2xlarge}
  - {pattern: 'dl1\.', card: Gaudi 1, example: dl1.24xlarge}

  # Google Cloud
  - {pattern: 'a2-(high|mega)gpu', card: A100 SXM 40GB, example: a2-highgpu-1g}
  - {pattern: 'a2-ultragpu', card: A100 SXM 80GB, example: a2-ultragpu-1g}
  - {pattern: 'a3-(high|mega|edge)gpu', card: H100 SXM 80GB, example: a3-megagpu-8g}
  - {pattern: 'a3-ultragpu', card: H200 SXM, example: a3-ultragpu-8g}
  - {pattern: 'a4-highgpu', card: B200, example: a4-highgpu-8g}
  - {pattern: 'a4x-highgpu', card: GB200, example: a4x-highgpu-4g}
  - {pattern: 'g2-standard', card: L4, example: g2-standard-8}
  - {pattern: 'g4-standard', card: RTX PRO 6000, example: g4-standard-48}

  # Microsoft Azure
  - {pattern: 'standard_nc\d+r?$', card: K80, example: Standard_NC6}
  - {pattern: 'standard_nc\d+r?s_v2', card: P100 16GB, example: Standard_NC6s_v2}
  - {pattern: 'standard_nc\d+r?s_v3', card: V100 PCIe 16GB, example: Standard_NC24rs_v3}
  - {pattern: 'standard_nc\w+_t4', card: T4, example: Standard_NC4as_T4_v3}
  - {pattern: 'standard_nc\w+_a100', card: A100 PCIe 80GB, example: Standard_NC24ads_A100_v4}
  - {pattern: 'standard_nc\w+_h100', card: H100 NVL 94GB, example: Standard_NC40ads_H100_v5}
  - {pattern: 'standard_nd\d+r?s$', card: P40, example: Standard_ND6s}
  - {pattern: 'standard_nd40rs_v2', card: V100 SXM 32GB, example: Standard_ND40rs_v2}
  - {pattern: 'standard_nd96asr_v4', card: A100 SXM 40GB, example: Standard_ND96asr_v4}
  - {pattern: 'standard_nd96amsr_a100', card: A100 SXM 80GB, example: Standard_ND96amsr_A100_v4}
  - {pattern: 'standard_nd\w+_h100', card: H100 SXM 80GB, example: Standard_ND96isr_H100_v5}
  - {pattern: 'standard_nd\w+_h200', card: H200 SXM, example: Standard_ND96isr_H200_v5}
  - {pattern: 'standard_nd\w+_gb200', card: GB200, example: Standard_ND128isr_NDR_GB200_v6}
  - {pattern: 'standard_nd\w+_mi300x', card: MI300X, example: Standard_ND96isr_MI300X_v5}
  - {pattern: 'standard_nv\d+(s_v3)?$', card: M60, example: Standard_NV12s_v3}
  - {pattern: 'standard_nv(6|12|18)ads_a10', card: A10, part_of_a_card: true, example: Standard_NV6ads_A10_v5}
  - {pattern: 'standard_nv\w+_a10_', card: A10, example: Standard_NV36ads_A10_v5}
