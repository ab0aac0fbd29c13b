"""Models for the tests of `report`."""

import math

import onnx
from onnx import TensorProto, helper

HEADER = '<ir_version: 10, opset_import: ["": 23, "com.microsoft": 1, "local": 1]>'


def parse(text):
    return onnx.parser.parse_model(HEADER + text)


def _model(nodes, inputs, outputs, initializers=()):
    inputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, dims) for name, dims in inputs.items()]
    outputs = [onnx.ValueInfoProto(name=name) for name in outputs]
    graph = helper.make_graph(nodes, "g", inputs, outputs, initializers)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21)], ir_version=10)


def resnet18():
    """The architecture of He et al. (2015), table 1, for 1000 classes. Its weights are in a file that is absent."""
    nodes, weights = [], []

    def weight(*dims):
        tensor = TensorProto(name=f"w{len(weights)}", dims=dims, data_type=TensorProto.FLOAT, data_location="EXTERNAL")
        tensor.external_data.add(key="location", value="absent.data")
        tensor.external_data.add(key="length", value=str(4 * math.prod(dims)))
        weights.append(tensor)
        return tensor.name

    def node(op, *inputs, **attributes):
        name = f"{op.lower()}{sum(other.op_type == op for other in nodes) + 1}"
        nodes.append(helper.make_node(op, inputs, [f"{name}.out"], name, **attributes))
        return nodes[-1].output[0]

    def conv(x, before, after, kernel, stride):
        x = node("Conv", x, weight(after, before, kernel, kernel), strides=[stride] * 2, pads=[kernel // 2] * 4)
        return node("BatchNormalization", x, *[weight(after) for _ in range(4)])

    x = node("MaxPool", node("Relu", conv("image", 3, 64, 7, 2)), kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    before = 64
    for after in (64, 64, 128, 128, 256, 256, 512, 512):
        stride = after // before
        y = conv(node("Relu", conv(x, before, after, 3, stride)), after, after, 3, 1)
        x = node("Relu", node("Add", y, x if stride == 1 else conv(x, before, after, 1, stride)))
        before = after
    x = node("Gemm", node("Flatten", node("GlobalAveragePool", x)), weight(1000, 512), weight(1000), transB=1)
    return _model(nodes, {"image": ["batch", 3, "height", "width"]}, [x], weights)


def chain(count):
    """`t0` is float[n, 4], and each later tensor comes from the one before it."""
    nodes = [helper.make_node("Relu", [f"t{index}"], [f"t{index + 1}"]) for index in range(count)]
    return _model(nodes, {"t0": ["n", 4]}, [f"t{count}"])


def strided(count):
    """Keeps every first, second, third, ... element of `x`, so that no two results have a term in common."""
    nodes = [helper.make_node("MaxPool", ["x"], [f"t{k}"], kernel_shape=[1], strides=[k]) for k in range(1, count + 1)]
    return _model(nodes, {"x": [1, 1, "n"]}, [node.output[0] for node in nodes])
