"""Infer, check and fix the tensor shapes of ONNX models."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._api import *  # noqa: F403
else:
    # The native module is loaded on first use, since the tests hold the program against `verify` without building it.

    def __getattr__(name: str) -> object:
        is_submodule = name == "verify" or (name.startswith("_") and name not in ("__all__", "__version__"))
        if not is_submodule:
            _load()
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        _load()
        return list(globals())

    def _load() -> None:
        from . import _api

        globals().update({name: getattr(_api, name) for name in [*_api.__all__, "__all__"]})
