"""Custom rules in Python, and the inference of a single node."""

import contextlib

import onnx
import pytest

import trueshape
from trueshape import Dim, NodeInput


def model(body="y = my.Op(x)", inputs="float[n, 6] x", opset=1):
    return onnx.parser.parse_model(
        f'<ir_version: 10, opset_import: ["": 21, "my": {opset}]> g ({inputs}) => (y) {{ {body} }}'
    )


def infer(rule, *arguments, **keywords):
    rules = trueshape.Rules()
    rules.register("my", "Op")(rule)
    return trueshape.infer(model(*arguments, **keywords), rules=rules)


def test_a_requirement_is_recorded_learnt_or_refuted():
    def rule(op):
        rows, columns = op.shape(0, rank=2)
        group = op.attribute("group")
        op.require(rows % group == 0, "whole groups")
        assert op.proves(rows >= group)
        op.set_output(0, onnx.TensorProto.INT8, [rows // group * group, columns + 1])

    inference = infer(rule, "y = my.Op<group = 4>(x)")
    assert str(inference.values["y"].type) == "int8[n, 7]"
    assert [(each.condition, each.reason) for each in inference.requirements] == [("n % 4 == 0", "whole groups")]
    assert infer(rule, "y = my.Op<group = 4>(x)", "float[6, 6] x").diagnostics[0].message == "whole groups"
    assert infer(rule, "y = my.Op<group = 4>(x)", "float[n] x").diagnostics[0].code == "invalid-rank"
    assert "'group' is missing" in infer(rule).diagnostics[0].message


def test_an_unknown_rank_ends_the_rule_without_a_fault():
    inference = infer(lambda op: op.set_output(0, "float", op.shape(0)), inputs="float[] x")
    assert (inference.shapes["y"], inference.diagnostics) == (None, ())


def test_a_fault_stands_even_if_the_rule_swallows_it():
    def rule(op):
        with contextlib.suppress(BaseException):
            op.fail("no good")
        op.set_output(0, "float", [1])

    inference = infer(rule)
    assert (inference.shapes["y"], inference.diagnostics[0].message) == (None, "no good")


def test_sizes_from_the_data_keep_their_identity():
    def rule(op):
        _, found = op.shape(0)
        op.set_output(0, "float", [2 * found, op.size_from_data(0, found)])

    shapes = infer(rule, "i = NonZero(x) y = my.Op(i)", "float[n, size_0] x").shapes
    assert shapes["y"][0] == 2 * shapes["i"][1]
    assert shapes["y"][1] not in (None, shapes["i"][1])


def test_elements_flow_through_a_rule():
    def rule(op):
        op.set_output_like(0, 0)
        op.set_elements(0, op.elements(0)[::-1])

    assert infer(rule, "s = Shape(x) t = my.Op(s) y = Reshape(x, t)").shapes["y"] == (6, "n")


def test_an_output_like_its_input_does_not_have_its_elements():
    inference = infer(lambda op: op.set_output_like(0, 0), "s = Shape(x) y = my.Op(s)")
    assert (inference.shapes["y"], inference.values["y"].type.elements) == ((2,), None)


def test_a_rule_sees_its_node():
    seen = []

    def rule(op):
        seen.extend([op.node.op_type, op.opset, op.input_count, op.has_input(1), op.output_count, op.attribute("t")])
        op.set_output(0, op.element_type(0), op.broadcast(op.shape(0), op.shape(2)))

    assert infer(rule, 'y = my.Op<t = int64[2] {4, 5}>(x, "", z)', "float[n, 1] x, float[m] z").shapes["y"] == (
        "n",
        "m",
    )
    assert [*seen[:5], seen[5].tolist()] == ["Op", 1, 3, False, 1, [4, 5]]


def test_the_opset_picks_the_rule_and_a_rule_replaces_a_built_in_one():
    rules = trueshape.Rules().parse("my::Op(x) -> [1]")
    rules.register("my", "Op", since=3)(lambda op: op.set_output(0, "float", [3]))
    rules.register("", "Relu")(lambda op: op.set_output(0, "float", [9]))
    assert [trueshape.infer(model(opset=opset), rules=rules).shapes["y"] for opset in (2, 3)] == [(1,), (3,)]
    assert trueshape.infer(model("y = Relu(x)"), rules=rules).shapes["y"] == (9,)
    assert trueshape.infer(model("y = Relu(x)")).shapes["y"] == ("n", 6)
    assert trueshape.infer(model("y = Relu(x)"), rules=trueshape.Rules(builtin=False)).shapes["y"] is None


@pytest.mark.parametrize(
    ("rule", "error"),
    [
        (lambda op: 1 // 0, ZeroDivisionError),
        (lambda op: [1, 2], trueshape.UsageError),
        (lambda op: op.set_output(0, "float32", [1]), trueshape.UsageError),
        (lambda op: op.set_output(0, "float", [1.5]), TypeError),
        (lambda op: op.set_output(0, "float", [Dim("stranger")]), trueshape.UsageError),
        (lambda op: op.set_elements(0, [1]), trueshape.UsageError),
    ],
)
def test_a_mistake_in_a_rule_reaches_the_caller(rule, error):
    with pytest.raises(error, match=r"in the rule of my::Op #0 \(output 'y'\)"):
        infer(rule)


def test_a_context_ends_with_its_rule():
    kept = []
    infer(kept.append)
    with pytest.raises(trueshape.UsageError, match="until its rule returns"):
        kept[0].shape(0)


X = NodeInput("float", ["n", 3, "2*h", 10])
SEVEN = onnx.helper.make_tensor("", onnx.TensorProto.INT32, [1], [7])


@pytest.mark.parametrize(
    ("op_type", "inputs", "attributes", "keywords", "expected"),
    [
        ("MaxPool", [X], {"kernel_shape": [2, 2], "strides": (2, 2)}, {}, "float[n, 3, h, 5]"),
        ("Reshape", [X, NodeInput("int64", [2], ["3*n", -1])], {}, {}, "float[3*n, 20*h]"),
        ("Resize", [X, None, NodeInput("float", [4], [1, 1, 2, 0.7])], {"mode": "linear"}, {}, "float[n, 3, 4*h, 7]"),
        ("Upsample", [X], {"scales": [1, 1, 1, 1.5]}, {"opset": 7}, "float[n, 3, 2*h, 15]"),
        ("ConstantOfShape", [NodeInput("int64", [1], [4])], {"value": SEVEN}, {}, "int32[4]"),
        ("Constant", [], {"value_strings": ["a", "b"]}, {}, "string[2]"),
        ("Split", [X], {"axis": -1, "num_outputs": 3}, {"outputs": 3}, "float[n, 3, 2*h, 2]"),
        ("Gelu", [X], {}, {"domain": "com.microsoft"}, "float[n, 3, 2*h, 10]"),
    ],
)
def test_a_single_node(op_type, inputs, attributes, keywords, expected):
    assert str(trueshape.infer_node(op_type, inputs, attributes, **keywords)[-1]) == expected


def test_single_nodes_chain_and_fail():
    (shape,) = trueshape.infer_node("Shape", [X], {"end": 3})
    assert trueshape.infer_node("ConstantOfShape", [shape])[0].shape == ("n", 3, "2*h")
    with pytest.raises(trueshape.ModelError, match="dim-conflict"):
        trueshape.infer_node("Add", [X, NodeInput("float", [4])])
    with pytest.raises(trueshape.UsageError, match="no rule"):
        trueshape.infer_node("Nothing", [X])
