"""What one run of a model costs, as plain data. The native module fills the fields by position."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from ._findings import Location


@dataclass(frozen=True)
class Amount:
    """A count that may depend on the input dims."""

    formula: str
    """A Python expression, such as `3072*batch*seq`."""
    value: int | None
    """If it depends on none, and fits in 64 bits."""

    def __str__(self) -> str:
        return self.formula


@dataclass(frozen=True)
class ParameterGroup:
    """The initializers and the tensors of Constant nodes that have one element type."""

    element_type: str | None
    tensors: int
    elements: int
    bytes: int | None
    """None for strings."""


@dataclass(frozen=True)
class OperatorCost:
    """The work of all nodes of one operator. A node in a function counts for each call."""

    operator: str
    nodes: int
    multiply_accumulates: Amount


@dataclass(frozen=True)
class Moment:
    """The activations that are in memory while one node runs."""

    node: Location | None
    """None in a graph without nodes."""
    bytes: Amount


@dataclass(frozen=True)
class LiveTensor:
    """One of the activations at the peak."""

    name: str
    type: str
    bytes: Amount
    is_exact: bool
    """Else it takes at least `bytes`."""


@dataclass(frozen=True)
class Omission:
    """Something that the totals do not hold in full."""

    code: str
    """Stable, such as `sized-by-data`."""
    message: str


@dataclass(frozen=True)
class Fit:
    """The largest size of `dim` at which the parameters and the peak together take at most `budget` bytes."""

    dim: str
    budget: int
    limit: Literal["memory", "requirement"] | None
    """What stands against a larger size. None if every size fits."""
    size: int | None
    """None if no size fits, or if there is no limit."""
    bytes: int
    """At `size`; without one, at the smallest size."""
    tied: dict[str, int]
    """The dims that had to grow with it."""


@dataclass(frozen=True)
class CostReport:
    """Lists start with what is largest at sizes such as a batch of 1, 224 pixels and 128 tokens."""

    parameters: tuple[ParameterGroup, ...]
    parameter_count: int
    parameter_bytes: int
    multiply_accumulates: Amount
    operators: tuple[OperatorCost, ...]
    peak_bytes: Amount
    """The greatest of `peak_candidates`."""
    peak_candidates: tuple[Moment, ...]
    """Those that are not proved to lose to another; at least one."""
    live_at_peak: tuple[LiveTensor, ...]
    """At the first candidate."""
    left_out: tuple[Omission, ...]
    counts_all_work: bool
    """Else there are at least `multiply_accumulates`."""
    counts_all_memory: bool
    """Else the peak is at least `peak_bytes`."""
    fit: Fit | None
    text: str = field(repr=False)
    """As the program prints it."""

    def __str__(self) -> str:
        return self.text
