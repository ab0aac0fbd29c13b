"""What checking, explaining and fixing yield, as plain data. The native module fills the fields by position."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from ._dims import Condition, Size
from ._tables import html_table


@dataclass(frozen=True)
class Coverage:
    """How far inference got with the outputs of the nodes that can run."""

    resolved: int
    """Every size is a number, or a formula in the inputs' dims."""
    sized_by_data: int
    """Some size depends on the data, and has a name of its own."""
    unresolved: int
    first_cause: str
    """Where knowledge was first lost, and what would restore it."""


@dataclass(frozen=True)
class Location:
    """A node, and how to find it."""

    name: str
    label: str
    """`Conv 'conv1'`, or for a node with no name `Conv #3 (output 'y')`."""
    inside: tuple[str, ...]
    """The bodies and functions around it, innermost first."""
    source: str
    """The line of Python that made it, if the export says."""

    def __str__(self) -> str:
        return self.label


@dataclass(frozen=True)
class Operand:
    """A tensor that a diagnostic is about."""

    name: str
    role: str
    """`input 0`, `declared` or `inferred`."""
    type: str
    elements: str
    is_marked: bool
    """Whether it takes part in the fault."""
    axis: int | None
    """The axis that does, unless it is the whole tensor."""
    origin: str


@dataclass(frozen=True)
class Diagnostic:
    """One cause, with all that follows from it."""

    severity: Literal["warning", "error"]
    code: str
    """Stable, such as `dim-conflict`."""
    conflict: str
    """For `stale-shape`: `dim-conflict`, `rank-conflict` or `element-type-conflict`."""
    node: Location | None
    tensor: str
    message: str
    operands: tuple[Operand, ...]
    notes: tuple[str, ...]
    help: tuple[str, ...]
    sizes: dict[str, int]
    """Input dims at which a declaration is false."""
    related: tuple[str, ...]
    """The other tensors that have the same fault."""
    text: str = field(repr=False)
    """As the program prints it."""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Requirement:
    """A condition on the input dims without which the model does not run."""

    condition: Condition
    node: Location
    reason: str


@dataclass(frozen=True)
class CheckResult:
    """Whether a model runs, at which sizes, and if not why."""

    verdict: Literal["ok", "stale", "broken"]
    """`stale`: the graph runs, but a declaration is false. `broken`: it runs at no size that is left open."""
    diagnostics: tuple[Diagnostic, ...]
    """Errors come first, and the first is the root cause."""
    requirements: tuple[Requirement, ...]
    assumptions: tuple[str, ...]
    unchecked: str
    """If some shapes are not known, so that their readers were not checked: how many, and why."""
    text: str = field(repr=False)
    """As the program prints it."""

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        rows: list[tuple[object, ...]] = [
            (each.severity, each.code, each.node or "", each.message) for each in self.diagnostics
        ]
        rows += [("requires", str(each.condition), each.node, each.reason) for each in self.requirements]
        return html_table(f"{self.verdict} {self.unchecked}".strip(), ("", "what", "node", "why"), rows)


@dataclass(frozen=True)
class ExplanationStep:
    """One link of the chain that leads to a size."""

    tensor: str
    place: str
    """`axis 2` or `element 0`."""
    size: str
    reason: str
    node: Location | None
    sources: tuple[int, ...]
    """The earlier steps that this one uses."""


@dataclass(frozen=True)
class AxisExplanation:
    """The steps from the inputs to one size."""

    axis: int
    size: str
    steps: tuple[ExplanationStep, ...]


@dataclass(frozen=True)
class Explanation:
    """Where the shape of a tensor comes from."""

    tensor: str
    type: str
    axes: tuple[AxisExplanation, ...]
    loss: str
    """For an open shape: where knowledge was lost, and what would restore it."""
    lost_at: Location | None
    text: str = field(repr=False)
    """As the program prints it."""

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        rows = [(axis.axis, s.tensor, s.place, s.size, s.reason) for axis in self.axes for s in axis.steps]
        caption = f"{self.tensor}: {self.type} {self.loss}".strip()
        return html_table(caption, ("axis", "tensor", "place", "size", "from"), rows)


@dataclass(frozen=True)
class Change:
    """One thing that a fix did."""

    code: str
    """Stable, such as `folded`."""
    subject: str
    """The tensor, node or graph."""
    detail: str


@dataclass(frozen=True)
class BatchPlace:
    """The axis has the size `outer*batch*inner`, and its positions count through the three in that order."""

    axis: int
    outer: Size
    inner: Size


@dataclass(frozen=True)
class BatchObstacle:
    """A point past which it is not proved that each sample's results come from that sample alone."""

    code: str
    """Stable, such as `mixes-samples`."""
    node: str
    message: str


@dataclass(frozen=True)
class BatchReport:
    """Where the batch lies in each tensor."""

    size: Size
    """None if no input has a batch."""
    places: dict[str, BatchPlace | None]
    """For each tensor that has the batch, or is computed from one that has. None where the place is not known."""
    obstacles: tuple[BatchObstacle, ...]
