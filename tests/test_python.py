"""The Python package, as it is installed."""

from pathlib import Path

import onnx
import pytest

import trueshape
from trueshape import verify

EXAMPLE = Path(__file__).parent.parent / "examples" / "patches.onnxtxt"


def test_a_model_proto_comes_back_annotated():
    model = onnx.parser.parse_model(EXAMPLE.read_text())
    annotated = trueshape.infer_shapes(model)
    dims = annotated.graph.output[0].type.tensor_type.shape.dim
    sizes = {"batch": 2, "height": 7, "width": 10}
    assert [dim.dim_value or verify.evaluate(dim.dim_param, sizes) for dim in dims] == [2, 20, 3]
    assert not model.graph.value_info


def test_bytes_come_back_as_bytes():
    model = onnx.parser.parse_model(EXAMPLE.read_text())
    annotated = trueshape.infer_shapes(model.SerializeToString())
    assert onnx.ModelProto.FromString(annotated) == trueshape.infer_shapes(model)


def test_bytes_that_are_no_model_raise_an_error():
    from trueshape._core import Error

    with pytest.raises(Error):
        trueshape.infer_shapes(b"\xff\xff\xff")
