"""Times one call in a process of its own, so that the peak memory is that call's. A peer stands as an interface."""

from __future__ import annotations

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Call = Callable[[], object]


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


def _trueshape(interface: str, work: str, path: str, output: str, tensor: str, pins: list[str]) -> Call:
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


def _onnx(path: str, _: str) -> Call:
    from onnx.onnx_cpp2py_export.shape_inference import infer_shapes

    data = Path(path).read_bytes()
    return lambda: infer_shapes(data, False, False, True)


def _onnx_path(path: str, output: str) -> Call:
    from onnx.shape_inference import infer_shapes_path

    return lambda: infer_shapes_path(path, output, data_prop=True)


def _onnxruntime(path: str, _: str) -> Call:
    import onnx
    from onnxruntime.tools.symbolic_shape_infer import SymbolicShapeInference

    data = Path(path).read_bytes()
    return lambda: SymbolicShapeInference.infer_shapes(onnx.load_from_string(data), auto_merge=True).SerializeToString()


def _onnx_shape_inference(path: str, _: str) -> Call:
    import onnx
    import onnx_ir
    from onnx_shape_inference import infer_symbolic_shapes

    data = Path(path).read_bytes()
    return lambda: onnx_ir.to_proto(
        infer_symbolic_shapes(onnx_ir.from_proto(onnx.load_from_string(data)))
    ).SerializeToString()


PEERS = {
    "onnx": _onnx,
    "onnx, path": _onnx_path,
    "symbolic_shape_infer": _onnxruntime,
    "onnx-shape-inference": _onnx_shape_inference,
}

if __name__ == "__main__":
    interface, work, path, output, tensor, *pins = sys.argv[1:]
    call = (
        PEERS[interface](path, output)
        if interface in PEERS
        else _trueshape(interface, work, path, output, tensor, pins)
    )
    print(median_seconds(call))
