"""Times one call in a process of its own, so that the peak memory is that call's. A peer stands as an interface."""

from __future__ import annotations

import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

Call = Callable[[], object]
Annotate = Callable[[bytes], bytes]


def median_seconds(call: Call, budget: float = 0.3) -> float:
    times: list[float] = []
    while sum(times) < budget:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def _proto(path: str) -> Any:
    import onnx

    return onnx.load(path, load_external_data=False)


def _trueshape(interface: str, work: str, path: str, output: str, tensor: str, pins: tuple[str, ...]) -> Call:
    import trueshape

    model: Any = path if interface == "path" else Path(path).read_bytes() if interface == "bytes" else _proto(path)
    if work.startswith("fix"):
        options: dict[str, Any] = {flag[2:].replace("-", "_"): True for flag in work.split()[1:]}
        dims = {name: int(size) for name, _, size in (pin.rpartition("=") for pin in pins)}
        return lambda: trueshape.fix(model, dims=dims, **options).save(output)
    if work == "infer -o":
        return lambda: (
            trueshape.infer_shapes_path(path, output) if interface == "path" else trueshape.infer_shapes(model)
        )
    if work == "explain":
        return lambda: trueshape.explain(model, tensor)
    return lambda: trueshape.check(model) if work == "check" else trueshape.infer(model).coverage


def _onnx() -> Annotate:
    from onnx.onnx_cpp2py_export.shape_inference import infer_shapes

    return lambda data: infer_shapes(data, False, False, True)


def _onnxruntime() -> Annotate:
    import onnx
    from onnxruntime.tools.symbolic_shape_infer import SymbolicShapeInference

    def annotate(data: bytes) -> bytes:
        return SymbolicShapeInference.infer_shapes(onnx.load_from_string(data), auto_merge=True).SerializeToString()

    return annotate


def _onnx_shape_inference() -> Annotate:
    import onnx
    import onnx_ir
    from onnx_shape_inference import infer_symbolic_shapes

    def annotate(data: bytes) -> bytes:
        model = onnx_ir.from_proto(onnx.load_from_string(data))
        return onnx_ir.to_proto(infer_symbolic_shapes(model)).SerializeToString()

    return annotate


# The peers that take bytes to annotated bytes. Each is imported only when it is wanted.
ANNOTATORS = {"onnx": _onnx, "symbolic_shape_infer": _onnxruntime, "onnx-shape-inference": _onnx_shape_inference}


def _call(interface: str, work: str, path: str, output: str, tensor: str, *pins: str) -> Call:
    if interface in ANNOTATORS:
        return partial(ANNOTATORS[interface](), Path(path).read_bytes())
    if interface == "onnx, path":
        from onnx.shape_inference import infer_shapes_path

        return partial(infer_shapes_path, path, output, data_prop=True)
    return _trueshape(interface, work, path, output, tensor, pins)


if __name__ == "__main__":
    print(median_seconds(_call(*sys.argv[1:])))
