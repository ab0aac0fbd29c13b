"""Makes the model of a seed, and the sizes at which to run it."""

from dataclasses import dataclass
from random import Random

import onnx
from onnx import helper

from . import control_steps, index_steps, network_steps, signal_steps, tensor_steps
from .builder import FLOAT, Builder, Size

STEPS = tensor_steps.STEPS | index_steps.STEPS | network_steps.STEPS | signal_steps.STEPS | control_steps.STEPS
_OPSETS = range(10, 25)
_NAMES = ("n", "m", "k")
_LARGEST_SIZE = 12


@dataclass(frozen=True)
class Sample:
    model: onnx.ModelProto
    sizes: list[dict[str, int]]

    @property
    def options(self):
        """The options under which trueshape must be right at these sizes."""
        empty = [name for name in _NAMES if any(sizes.get(name) == 0 for sizes in self.sizes)]
        used = {dim.dim_param for value in self.model.graph.input for dim in value.type.tensor_type.shape.dim}
        return [word for name in empty if name in used for word in ("--assume", f"{name} >= 0")]


def names_read(nodes):
    """Returns the names that the nodes and their subgraphs read."""
    bodies = [attribute.g for node in nodes for attribute in node.attribute if attribute.HasField("g")]
    return {name for node in nodes for name in node.input}.union(*(names_read(body.node) for body in bodies))


def tidy(model):
    """Drops the inputs and initializers that nothing reads, and makes unread values the outputs."""
    graph = model.graph
    read = names_read(graph.node)
    for values in (graph.input, graph.initializer):
        for index in reversed(range(len(values))):
            if values[index].name not in read:
                del values[index]
    del graph.output[:]
    graph.output.extend(
        onnx.ValueInfoProto(name=name) for node in graph.node for name in node.output if name not in read
    )


def _sizes(random):
    def draw(*options):
        return {name: random.choice(options) for name in _NAMES}

    every = range(1, _LARGEST_SIZE + 1)
    sizes = [dict.fromkeys(_NAMES, random.choice(every)), draw(1, 1, 2, 3), draw(*every), draw(2, 4, 6, 8, 12)]
    return [*sizes, draw(0, 0, 1, 2, 5), draw(0, 1, 4)] if random.random() < 0.3 else sizes


def generate(seed, steps=STEPS):
    random = Random(seed)
    g = Builder(random, random.choice(_OPSETS), steps)
    symbols = {name: Size(_LARGEST_SIZE) for name in _NAMES}
    inputs = []
    for _ in range(g.choose(1, 2, 2)):
        dims = [g.choose(*_NAMES, *_NAMES, 1, 2, 3, 4) for _ in range(g.choose(1, 2, 2, 3, 3, 4, 4))]
        g.tensors.append(g.value([symbols.get(dim, dim) for dim in dims]))
        inputs.append(helper.make_tensor_value_info(g.tensors[-1].name, FLOAT, dims))
    g.grow(random.randint(1, 5))

    graph = helper.make_graph(g.nodes, f"seed{seed}", inputs, [], g.initializers)
    imports = [
        helper.make_opsetid("", g.opset),
        *[helper.make_opsetid(control_steps.FUNCTION_DOMAIN, 1)] * bool(g.functions),
    ]
    model = helper.make_model(graph, opset_imports=imports, functions=g.functions, ir_version=10)
    tidy(model)
    return Sample(model, _sizes(random))
