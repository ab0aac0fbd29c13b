"""Compares what two models compute."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

_TOLERANCE = 1e-3  # Fused kernels round differently.


def _difference(expected: Any, actual: Any) -> str | None:
    if isinstance(expected, list) and isinstance(actual, list):
        if len(expected) != len(actual):
            return f"has {len(actual)} elements instead of {len(expected)}"
        return next(filter(None, map(_difference, expected, actual)), None)
    expected, actual = np.asarray(expected), np.asarray(actual)
    if (expected.dtype, expected.shape) != (actual.dtype, actual.shape):
        return f"is {actual.dtype}{list(actual.shape)} instead of {expected.dtype}{list(expected.shape)}"
    if expected.dtype.kind == "f":
        agree = np.allclose(actual, expected, rtol=_TOLERANCE, atol=_TOLERANCE, equal_nan=True)
    else:
        agree = np.array_equal(actual, expected)
    return None if agree else "has other values"


def compare_results(expected: Mapping[str, Any], actual: Mapping[str, Any]) -> list[str]:
    """Returns a sentence for each expected output that is missing or differs. Both come from `Session.run`."""
    differences = {
        name: _difference(expected[name], actual[name]) if name in actual else "is missing" for name in expected
    }
    return [f"'{name}' {difference}" for name, difference in differences.items() if difference]
