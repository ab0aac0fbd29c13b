"""Tells whether a pooling window fits its input, as trueshape assumes and ONNX Runtime does not check."""

from __future__ import annotations

from collections.abc import Sequence

import onnx

POOLS = ("AveragePool", "LpPool", "MaxPool")


def window_fits(pool: onnx.NodeProto, input_shape: Sequence[int]) -> bool:
    """Returns whether the specification's formula gives at least one position along every axis."""
    attributes = {attribute.name: attribute for attribute in pool.attribute if not attribute.ref_attr_name}
    lengths = input_shape[2:]

    def integers(name: str, default: list[int]) -> list[int]:
        return list(attributes[name].ints) if name in attributes else default

    ones = [1] * len(lengths)
    kernel, strides, dilations = (integers(name, ones) for name in ("kernel_shape", "strides", "dilations"))
    pads = integers("pads", [0] * 2 * len(lengths))
    is_same = "auto_pad" in attributes and attributes["auto_pad"].s.startswith(b"SAME")
    rounds_up = "ceil_mode" in attributes and attributes["ceil_mode"].i != 0
    if not len(kernel) == len(strides) == len(dilations) == len(lengths) == len(pads) / 2:
        return False
    for axis, length in enumerate(lengths):
        room = length + pads[axis] + pads[axis + len(lengths)] - (kernel[axis] - 1) * dilations[axis] - 1
        if length == 0 if is_same else room + rounds_up * (strides[axis] - 1) < 0:
            return False
    return True
