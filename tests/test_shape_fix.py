"""Programs that were written for onnx-shape-fix."""

import onnx
import pytest

from trueshape import ShapePropagator, handlers
from trueshape.handlers import BaseHandler, register_handler

MODEL = """<ir_version: 10, opset_import: ["": 21, "my": 1]>
g (float[batch, 3, length] x) => (float[?, ?, ?] y) {{
  t = Transpose<perm = [2, 0, 1]>(x)
  indices = ArgMax(x)
  y = {}(t)
}}"""


@pytest.fixture
def path_with(tmp_path, monkeypatch):
    monkeypatch.setattr(handlers, "registered", {})

    def save(operator):
        onnx.save(onnx.parser.parse_model(MODEL.format(operator)), tmp_path / "model.onnx")
        return str(tmp_path / "model.onnx")

    return save


def dims(value):
    return [dim.dim_value for dim in value.type.tensor_type.shape.dim]


def test_propagate_and_save(path_with, tmp_path, capsys):
    propagator = ShapePropagator(model_path=path_with("Relu"), input_shapes={"x": [2, 3, 5]}, verbose=True)
    assert propagator.propagate() is propagator
    assert propagator.shape_dict["y"] == [5, 2, 3]
    assert "[5, 2, 3]" in capsys.readouterr().out
    assert [propagator.batch_tracker.get_batch_dim(name) for name in ("x", "y", "absent")] == [0, 1, None]
    propagator.save_model_with_shapes(tmp_path / "out.onnx")
    assert dims(onnx.load(tmp_path / "out.onnx").graph.output[0]) == [5, 2, 3]


def test_without_shapes_or_tracking(path_with):
    propagator = ShapePropagator(path_with("Relu"), track_batch=False).propagate()
    assert propagator.shape_dict["y"] == ["length", "batch", 3]
    assert propagator.batch_tracker.get_batch_dim("x") is None


def test_handlers(path_with, tmp_path):
    class Widen(BaseHandler):
        def handle_node(self, node, input_shapes, propagator):
            assert propagator.shape_dict[node.input[0]] == input_shapes[0]
            return [*input_shapes[0][:-1], input_shapes[0][-1] * node.attribute[0].i]

    class Unsure(BaseHandler):
        def handle_node(self, node, input_shapes, propagator):
            return [1, 3, 5] if self.verbose else None

    register_handler("Widen", Widen)
    register_handler("ArgMax", Unsure)
    arguments = (path_with("my.Widen<by = 4>"), {"x": [2, 3, 5]})
    shapes = ShapePropagator(*arguments).propagate().shape_dict
    assert (shapes["y"], "indices" in shapes) == ([5, 2, 12], False)

    ShapePropagator(*arguments, verbose=True).save_model_with_shapes(tmp_path / "out.onnx")
    graph = onnx.load(tmp_path / "out.onnx").graph
    assert dims(graph.output[0]) == [5, 2, 12]
    assert graph.value_info[-1].type.tensor_type.elem_type == onnx.TensorProto.INT64
