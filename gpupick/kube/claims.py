"""A claim's selectors, to and from CEL. Lists of attribute values and a least size are understood."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from gpupick.kube.dra import SELECTING_ATTRIBUTES
from gpupick.kube.quantity import mebibytes
from gpupick.model import Accelerator, Claim, Requirement

_STRING = r"""(?:"(?:[^"\\\x00-\x1f]|\\["\\nt]|\\u[0-9a-f]{4})*"|'[^'\\\x00-\x1f]*')"""
_ONE_OF = re.compile(
    rf"device\.attributes\[{_STRING}\]\.({'|'.join(SELECTING_ATTRIBUTES)}|architecture)\s*"
    rf"(?:==\s*({_STRING})|in\s*\[\s*({_STRING}(?:\s*,\s*{_STRING})*)\s*\])"
)
_AT_LEAST = re.compile(rf"""device\.capacity\[{_STRING}\]\.memory\.compareTo\(quantity\(['"](\w+)['"]\)\)\s*>=\s*0""")
_CONDITION = re.compile(rf"(?:{_STRING}|[^&])+")  # up to the next `&&`


def expressions(claim: Claim) -> Iterator[str]:
    driver = json.dumps(claim.driver)
    for rule in claim.attributes:
        yield f"device.attributes[{driver}].{rule.key} in {json.dumps(list(rule.values))}"
    if claim.min_memory_mib:  # `>=` on a quantity does not compile
        yield f'device.capacity[{driver}].memory.compareTo(quantity("{claim.min_memory_mib}Mi")) >= 0'


def read_claim(device_class: str, count: int, selectors: Iterable[str]) -> tuple[Claim, bool]:
    """The claim, and whether all of its selectors were understood. The others are left out."""
    claim, understood = Claim(device_class, count, ""), True
    for selector in selectors:
        for condition in [selector] if "||" in selector else _CONDITION.findall(selector):
            if match := _ONE_OF.fullmatch(condition.strip()):
                values = ast.literal_eval(f"({match[2] or match[3]},)")
                claim = replace(claim, attributes=(*claim.attributes, Requirement(match[1], "In", values)))
            elif match := _AT_LEAST.fullmatch(condition.strip()):
                claim = replace(claim, min_memory_mib=max(claim.min_memory_mib or 0, mebibytes(match[1])))
            else:
                understood = False
    return claim, understood


def attributes_of(device: Accelerator) -> dict[str, str]:
    return dict(name.partition("=")[::2] for name in device.names)


def claim_admits(claim: Claim, device: Accelerator) -> bool:
    named = all(attributes_of(device).get(rule.key) in rule.values for rule in claim.attributes)
    return named and (device.memory_mib or 0) >= (claim.min_memory_mib or 0)
