"""Transformers of any depth and width, with the shape computations that PyTorch's exporter writes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import onnx
from onnx import helper

_HEADS = 4
_THIS, _NEXT = "layer#######", "after#######"
_GRAPH_KEY = b"\x3a"

_LAYER = """
layer (float[batch, seq, {width}] x) => (float[batch, seq, {width}] y) {{
  normed = LayerNormalization(x, gain)
  first = Constant<value = int64 {{0}}>()
  second = Constant<value = int64 {{1}}>()
  front = Constant<value = int64[1] {{0}}>()
  sizes = Shape(normed)
  batch = Gather(sizes, first)
  length = Gather(sizes, second)
  batch_list = Unsqueeze(batch, front)
  length_list = Unsqueeze(length, front)
  per_head = Constant<value = int64[2] {{{heads}, {head}}}>()
  split = Concat<axis = 0>(batch_list, length_list, per_head)
  {projections}
  scores = MatMul(q_heads, k_heads)
  root = Constant<value = float {{0.25}}>()
  scaled = Mul(scores, root)
  step = Constant<value = int64 {{1}}>()
  columns = Range(first, length, step)
  back = Constant<value = int64[1] {{1}}>()
  rows = Unsqueeze(columns, back)
  is_past = LessOrEqual(columns, rows)
  never = Constant<value = float {{-10000}}>()
  masked = Where(is_past, scaled, never)
  weights = Softmax<axis = -1>(masked)
  mixed = MatMul(weights, v_heads)
  turned = Transpose<perm = [0, 2, 1, 3]>(mixed)
  rest = Constant<value = int64[1] {{-1}}>()
  whole = Concat<axis = 0>(batch_list, length_list, rest)
  joined = Reshape(turned, whole)
  projected = MatMul(joined, out_weight)
  middle = Add(x, projected)
  renormed = LayerNormalization(middle, gain)
  wide = MatMul(renormed, up_weight)
  gate = Sigmoid(wide)
  gated = Mul(wide, gate)
  narrow = MatMul(gated, down_weight)
  biased = Add(narrow, gain)
  y = Add(middle, biased)
}}
"""
_PROJECTION = """
  {name} = MatMul(normed, {name}_weight)
  {name}_biased = Add({name}, gain)
  {name}_split = Reshape({name}_biased, split)
  {name}_heads = Transpose<perm = {perm}>({name}_split)
"""


@dataclass(frozen=True)
class Recipe:
    name: str
    layers: int
    width: int
    inline: bool


# A layer has 48 nodes and 48 * width**2 bytes of weights.
RECIPES = (
    Recipe("50 nodes", 1, 16, inline=True),
    Recipe("2,000 nodes", 42, 16, inline=False),
    Recipe("100,000 nodes", 2084, 16, inline=False),
    Recipe("1,000,000 nodes", 20834, 16, inline=False),
    Recipe("1.5 GB inline", 8, 1984, inline=True),
    Recipe("10 GB external", 13, 4096, inline=False),
)


def _weight_shapes(width: int) -> dict[str, list[int]]:
    squares = {f"{name}_weight": [width, width] for name in ("q", "k", "v", "out")}
    return {"gain": [width], **squares, "up_weight": [width, 4 * width], "down_weight": [4 * width, width]}


def _layer(recipe: Recipe, data_name: str) -> tuple[bytes, int]:
    """One layer as a GraphProto whose names and offsets hold placeholders, and the bytes of its weights."""
    perms = {"q": [0, 2, 1, 3], "k": [0, 2, 3, 1], "v": [0, 2, 1, 3]}
    projections = "".join(_PROJECTION.format(name=name, perm=perm) for name, perm in perms.items())
    text = _LAYER.format(width=recipe.width, heads=_HEADS, head=recipe.width // _HEADS, projections=projections)
    graph = onnx.GraphProto(node=onnx.parser.parse_graph(text).node)
    for node in graph.node:
        node.name = f"{_THIS}/{node.op_type}_{node.output[0]}"
        node.input[:] = [f"{_THIS}/{name}" for name in node.input]
        node.output[:] = [f"{_NEXT}/x" if name == "y" else f"{_THIS}/{name}" for name in node.output]
    total = 0
    for name, shape in _weight_shapes(recipe.width).items():
        tensor = graph.initializer.add(name=f"{_THIS}/{name}", data_type=onnx.TensorProto.FLOAT, dims=shape)
        size = 4 * shape[0] * (shape[1] if len(shape) > 1 else 1)
        if recipe.inline or len(shape) == 1:
            tensor.raw_data = bytes(size)
            continue
        tensor.data_location = onnx.TensorProto.EXTERNAL
        for key, value in {"location": data_name, "offset": f"@{total:015}", "length": str(size)}.items():
            tensor.external_data.add(key=key, value=value)
        total += size
    return graph.SerializeToString(), total


def _layers(recipe: Recipe, layer: bytes, layer_data: int) -> Iterator[bytes]:
    offsets = [int(part[:15]) for part in layer.split(b"\x10@")[1:] if part[:15].isdigit()] if layer_data else []
    for index in range(recipe.layers):
        numbered = layer.replace(_THIS.encode(), b"layer%07d" % index).replace(
            _NEXT.encode(), b"layer%07d" % (index + 1)
        )
        for offset in offsets:
            numbered = numbered.replace(b"@%015d" % offset, b"%016d" % (index * layer_data + offset))
        yield numbered


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _varint(number >> 7)


def write_model(recipe: Recipe, path: Path) -> None:
    """Joins encoded layers, which protobuf reads as one graph. The external data is a file of zeros with holes."""
    data = path.with_suffix(".data")
    layer, layer_data = _layer(recipe, data.name)
    ends = [
        helper.make_tensor_value_info(f"layer{index:07}/x", onnx.TensorProto.FLOAT, ["batch", "seq", recipe.width])
        for index in (0, recipe.layers)
    ]
    interface = onnx.GraphProto(name="transformer", input=ends[:1], output=ends[1:]).SerializeToString()
    with path.open("wb") as file:
        file.write(onnx.ModelProto(ir_version=8, opset_import=[helper.make_opsetid("", 17)]).SerializeToString())
        file.write(_GRAPH_KEY + _varint(len(layer) * recipe.layers + len(interface)))
        file.writelines(_layers(recipe, layer, layer_data))
        file.write(interface)
    if layer_data:
        with data.open("wb") as file:
            file.truncate(layer_data * recipe.layers)
