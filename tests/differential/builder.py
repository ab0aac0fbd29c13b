"""Builds a random graph, node by node.

The builder does not infer shapes: that is what is under test. It keeps a hint of each dim, only so that most graphs
are valid and all stay small. A wrong hint costs a run, and can never hide or cause a mismatch.
"""

import functools
import itertools
import math
from dataclasses import dataclass

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

FLOAT, INT64, BOOL = TensorProto.FLOAT, TensorProto.INT64, TensorProto.BOOL
MOST_ELEMENTS = 20_000
HIGHEST_RANK = 5


class Unfit(Exception):
    """The step does not apply to the values at hand, or in this opset."""


@dataclass(eq=False)
class Size:
    """A dim that is not known to be a number: it is at most `limit`, and can be read from the `source` tensor."""

    limit: int
    source: tuple["Value", int] | None = None


@dataclass(eq=False)
class Value:
    name: str
    dims: list[int | Size]
    type: int = FLOAT

    @property
    def rank(self):
        return len(self.dims)


def limit(*dims):
    """Returns a bound on the product of the dims."""
    return math.prod(max(dim.limit if isinstance(dim, Size) else dim, 1) for dim in dims)


def unknown(dims, scale=1, extra=0):
    """Returns new sizes, bounded in terms of the given ones."""
    return [Size(limit(dim) * scale + extra) for dim in dims]


def replaced(dims, axis, dim):
    dims = list(dims)
    dims[axis] = dim
    return dims


@functools.cache
def _signature(op_type, opset):
    if not onnx.defs.has(op_type, opset):
        return None
    schema = onnx.defs.get_schema(op_type, opset)
    return [formal.name for formal in schema.inputs], set(schema.attributes)


class Builder:
    """One graph or function. `tensors` are the float tensors on which later steps may build."""

    def __init__(self, random, opset, steps, parent=None):
        self.random, self.opset, self.steps = random, opset, steps
        self.nodes, self.initializers, self.tensors = [], [], []
        self.depth = parent.depth + 1 if parent else 0
        self.functions = parent.functions if parent else []
        self._numbers = parent._numbers if parent else itertools.count()

    def nested(self, *, captures=True):
        inner = Builder(self.random, self.opset, self.steps, self)
        inner.tensors = list(self.tensors) if captures else []
        return inner

    def grow(self, count):
        """Takes random steps, each of which yields a tensor to build on. Returns the last tensor."""
        functions, weights = zip(*self.steps.items(), strict=True)
        for _ in range(count * 5):
            marks = [(items, len(items)) for items in (self.nodes, self.initializers, self.functions)]
            try:
                result = self.random.choices(functions, weights)[0](self)
                if limit(*result.dims) > MOST_ELEMENTS or result.rank > HIGHEST_RANK:
                    raise Unfit
                self.tensors.append(self.cast(result, FLOAT))
            except Unfit:
                for items, length in marks:
                    del items[length:]
                continue
            if (count := count - 1) == 0:
                break
        return self.tensors[-1]

    def chance(self, probability=0.5):
        return self.random.random() < probability

    def choose(self, *options):
        return self.random.choice(options)

    def integers(self, count, least, most):
        return [self.random.randint(least, most) for _ in range(count)]

    def tensor(self, least_rank=0, most_rank=HIGHEST_RANK):
        """Picks a tensor, most often the latest."""
        fitting = [value for value in self.tensors if least_rank <= value.rank <= most_rank]
        if not fitting:
            raise Unfit
        return fitting[-1] if self.chance(0.6) else self.random.choice(fitting)

    def axes(self, rank, count=None):
        """Picks distinct axes, counted from either end where the opset allows it."""
        axes = self.random.sample(range(rank), count or self.random.randint(1, rank))
        return [axis - rank if self.opset >= 11 and self.chance(0.3) else axis for axis in axes]

    def axis(self, rank):
        return self.axes(rank, 1)[0]

    def value(self, dims, element_type=FLOAT):
        value = Value(f"v{next(self._numbers)}", list(dims), element_type)
        for axis, dim in enumerate(value.dims):
            if isinstance(dim, Size) and not dim.source:
                dim.source = value, axis
        return value

    def constant(self, data, element_type=None):
        array = np.array(data)
        element_type = element_type or (FLOAT if array.dtype.kind == "f" and array.size else INT64)
        value = self.value(array.shape, element_type)
        tensor = numpy_helper.from_array(array.astype(helper.tensor_dtype_to_np_dtype(element_type)), value.name)
        if self.depth == 0 and self.chance(0.8):
            self.initializers.append(tensor)
        else:
            self.nodes.append(helper.make_node("Constant", [], [value.name], value=tensor))
        return value

    def node(self, op_type, inputs, outputs, **named):
        """Adds a node. A named operand becomes an attribute or an input, whichever it is in this opset."""
        if not (signature := _signature(op_type, self.opset)):
            raise Unfit
        formals, attribute_names = signature
        operands, attributes = dict(enumerate(inputs)), {}
        for name, operand in named.items():
            if operand is None:
                continue
            if name in attribute_names and not isinstance(operand, Value):
                attributes[name] = operand
            elif name in formals:
                operands[formals.index(name)] = operand
            else:
                raise Unfit
        names = [self._name(operands.get(index)) for index in range(max(operands, default=-1) + 1)]
        self.nodes.append(helper.make_node(op_type, names, [output.name for output in outputs], **attributes))

    def _name(self, operand):
        if operand is None:
            return ""
        return (operand if isinstance(operand, Value) else self.constant(operand)).name

    def op(self, op_type, inputs, dims, element_type=None, **named):
        """Adds a node with one output, which has the type of the first input unless another is given."""
        first_type = inputs[0].type if inputs and isinstance(inputs[0], Value) else INT64
        output = self.value(dims, element_type or first_type)
        self.node(op_type, inputs, [output], **named)
        return output

    def cast(self, value, to):
        return value if value.type == to else self.op("Cast", [value], value.dims, to, to=to)

    def maybe(self, option, probability=0.5):
        """Returns the option, or None to leave it out."""
        return option if self.chance(probability) else None

    def graph(self, inputs, outputs):
        """Returns the nodes as a subgraph that declares element types, and shapes only where they are needed."""
        # A subgraph may not yield an outer value or an input directly.
        outputs = [self.op("Identity", [value], value.dims) for value in outputs]
        declared = [helper.make_tensor_value_info(v.name, v.type, None if v.type == FLOAT else []) for v in inputs]
        results = [helper.make_tensor_value_info(value.name, value.type, None) for value in outputs]
        return helper.make_graph(self.nodes, f"body{next(self._numbers)}", declared, results)
