"""The exceptions."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._findings import Diagnostic, Location


class Error(Exception):
    """The base of trueshape's exceptions."""


class FileError(Error):
    """A model or a file of rules cannot be read or written, or is not what it should be."""


class UsageError(Error, ValueError):
    """An argument is malformed, or names something that the model does not have."""


class ModelError(Error):
    """The model has errors. The first of `diagnostics` is the root cause."""

    def __init__(self, message: str, diagnostics: tuple[Diagnostic, ...] = ()) -> None:
        super().__init__(message)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(map(str, (self.args[0], *self.diagnostics[:1])))


class RefusedError(ModelError):
    """A rewrite cannot keep the model's results. `code` is stable, and `node` is the node to blame, if any."""

    def __init__(
        self, message: str, diagnostics: tuple[Diagnostic, ...] = (), code: str = "", node: Location | None = None
    ) -> None:
        super().__init__(message, diagnostics)
        self.code = code
        self.node = node


class RuleEnded(BaseException):
    """Leaves a custom rule at a fault, or at a rank that is not known. It never reaches the caller of inference."""
