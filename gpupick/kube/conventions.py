"""The names that vendors and clouds give to resources, labels and machines."""

from __future__ import annotations

import re

LABEL = re.compile(r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")
NODE_NAME = "metadata.name"
ARCH_LABEL = "kubernetes.io/arch"
CPU_ARCHES = {"amd64": "x86_64", "arm64": "aarch64"}
VENDOR_DOMAINS = {
    "nvidia.com": "nvidia",
    "amd.com": "amd",
    "intel.com": "intel",
    "habana.ai": "intel",
    "cambricon.com": "cambricon",
    "huawei.com": "huawei",
}
# Labels whose value names the card, the most exact first.
NAMING_LABELS = (
    "nvidia.com/gpu.product",
    "amd.com/gpu.product-name",
    "beta.amd.com/gpu.product-name",
    "gpu.intel.com/product",
    "Model",
    "cloud.google.com/gke-accelerator",
    "karpenter.k8s.aws/instance-gpu-name",
    "karpenter.azure.com/sku-gpu-name",
    "amd.com/gpu.device-id",
    "beta.amd.com/gpu.device-id",
    "node.kubernetes.io/instance-type",
    "beta.kubernetes.io/instance-type",
)
PCI_IDS = {
    "66a1": "MI50 MI60",
    "738c": "MI100",
    "740f": "MI210",
    "7408": "MI250X",
    "740c": "MI250 MI250X",
    "74a0": "MI300A",
    "74a1": "MI300X",
    "74a5": "MI325X",
    "0bda": "Max 1100",
    "0bd5": "Max 1550",
    "56c0": "Flex 170",
    "56c1": "Flex 140",
}
_MACHINES = {
    r"p2\.": "K80",
    r"p3\.": "V100 SXM 16GB",
    r"p3dn\.|standard_nd40rs_v2": "V100 SXM 32GB",
    r"p4d\.|a2-(high|mega)gpu|standard_nd96asr_v4": "A100 SXM 40GB",
    r"p4de\.|a2-ultragpu|standard_nd96amsr_a100": "A100 SXM 80GB",
    r"p5\.|a3-(high|mega|edge)gpu|standard_nd\w+_h100": "H100 SXM 80GB",
    r"p5en?\.|a3-ultragpu|standard_nd\w+_h200": "H200 SXM",
    r"p6-b200|a4-highgpu": "B200",
    r"p6-b300": "B300",
    r"p6e-gb200|a4x-highgpu|standard_nd\w+_gb200": "GB200",
    r"g3s?\.|standard_nv\d+(s_v3)?$": "M60",
    r"g4dn\.|standard_nc\w+_t4": "T4",
    r"g5\.": "A10G",
    r"gr?6f?\.|g2-standard": "L4",
    r"g6e\.": "L40S",
    r"g7e\.|g4-standard": "RTX PRO 6000",
    r"dl1\.": "Gaudi 1",
    r"standard_nc\d+r?$": "K80",
    r"standard_nc\d+r?s_v2": "P100 16GB",
    r"standard_nc\d+r?s_v3": "V100 PCIe 16GB",
    r"standard_nd\d+r?s$": "P40",
    r"standard_nc\w+_a100": "A100 PCIe 80GB",
    r"standard_nc\w+_h100": "H100 NVL 94GB",
    r"standard_nv\w+_a10_": "A10",
    r"standard_nd\w+_mi300x": "MI300X",
}
PART_OF_A_CARD = re.compile(r"gr?6f\.|standard_nv(6|12|18)ads_a10", re.IGNORECASE)
_SAYS_SOMETHING = re.compile(
    r"gpu|accelerator|mlu|npu|mig\b|mps\b|hami|instance-type|sku|node-?pool|agentpool|nodegroup|^Model$|io/arch$",
    re.IGNORECASE,
)
_CHANGES_OFTEN = re.compile(r"timestamp|\.deploy\.|driver|cuda\.|\.state$|clique|uuid|owner|user|machine")


def vendor_of(name: str) -> str | None:
    """Of a resource, taint key or driver."""
    domain = name.partition("/")[0]
    return next((vendor for own, vendor in VENDOR_DOMAINS.items() if f".{domain}".endswith(f".{own}")), None)


def worth_keeping(label: str) -> bool:
    """Other labels would make every node unlike the rest, go stale in a manifest, or name people."""
    return bool(_SAYS_SOMETHING.search(label)) and not _CHANGES_OFTEN.search(label)


def card_text(name: str) -> str:
    """What `key=value` says about the card, in words that identification can read."""
    key, _, value = name.partition("=")
    if key.endswith("instance-type"):
        return next((card for pattern, card in _MACHINES.items() if re.match(pattern, value.lower())), "")
    if key.endswith("device-id"):
        return PCI_IDS.get(value[-4:].lower(), "")
    if key.lower().endswith(("compute", "capability")):
        return f"cc {'.'.join(value.split('.')[:2])}"
    if key == "resource":
        return re.sub(r"\.(share|smlu|mim-).*", "", value.partition("/")[2])
    return value


def as_label(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower())[:63].strip("-")
