"""Models that are small to write down and hard to infer. Each takes its size, and calls its last tensor `y`."""

import itertools

import numpy as np
from onnx import TensorProto, helper, numpy_helper

FLOAT, INT64, BOOL = TensorProto.FLOAT, TensorProto.INT64, TensorProto.BOOL
OPSETS = [helper.make_opsetid("", 21), helper.make_opsetid("own", 1)]


def tensor(name, shape=None, element=FLOAT):
    return helper.make_tensor_value_info(name, element, shape)


def constant(name, value, dtype=np.int64):
    return numpy_helper.from_array(np.array(value, dtype), name)


def node(op, inputs, output, **attributes):
    domain, _, op_type = op.rpartition(".")
    return helper.make_node(op_type, inputs, [output], domain=domain, **attributes)


def model_of(nodes, inputs=None, constants=(), functions=(), declared=()):
    inputs = inputs or [tensor("x", ["n"])]
    graph = helper.make_graph(nodes, "hard", inputs, [helper.make_empty_tensor_value_info("y")], constants)
    graph.value_info.extend(declared)
    return helper.make_model(graph, opset_imports=OPSETS, functions=functions, ir_version=10)


def links(count, first="x", last="y"):
    """The input and the output of each link of a chain."""
    names = [first, *(f"t{index}" for index in range(1, count)), last]
    return list(itertools.pairwise(names))


def named_inputs(count):
    return [tensor(f"x{index}", [f"n{index}"]) for index in range(count)]


def function(name, nodes):
    return helper.make_function("own", name, ["x"], ["y"], nodes, OPSETS)


def body(nodes, output):
    return helper.make_graph(nodes, "body", [], [helper.make_empty_tensor_value_info(output)])


def chain(count):
    return model_of([node("Relu", [a], b) for a, b in links(count)])


def reversed_chain(count):
    return model_of([node("Relu", [a], b) for a, b in reversed(links(count))])


def cycle(count):
    return model_of([node("Relu", [a], b) for a, b in links(count, first="y")])


def stale_chain(count):
    return model_of(chain(count).graph.node, declared=[tensor(a, [7]) for a, _ in links(count)[1:]])


def shape_chain(count):
    nodes = [node("Add", [a, "zero"], b) for a, b in links(count, "shape", "target")]
    nodes = [node("Shape", ["x"], "shape"), *nodes, node("Reshape", ["x", "target"], "y")]
    return model_of(nodes, [tensor("x", [2, 3])], [constant("zero", [0])])


def reshapes(count):
    nodes = []
    for a, b in links(count):
        nodes += [node("Shape", [a], f"{b}_shape"), node("Reshape", [a, f"{b}_shape"], b)]
    return model_of(nodes, [tensor("x", ["n", 3])])


def failing_nodes(count):
    return model_of([node("Add", ["x", "z"], b) for _, b in links(count)], [tensor("x", [2]), tensor("z", [3])])


def undefined_inputs(count):
    return model_of([node("Relu", [f"no_{b}"], b) for _, b in links(count)])


def unknown_chain(count):
    return model_of([node("own.Unknown", [a], b) for a, b in links(count)])


def unknown_operators(count):
    return model_of([node(f"own.Unknown_{b}", ["x"], b) for _, b in links(count)])


def sizes_from_data(count):
    return model_of(
        [node("Compress", [a, "c"], b) for a, b in links(count)], [tensor("x", ["n"]), tensor("c", ["m"], BOOL)]
    )


def wide_concat(count):
    inputs = named_inputs(count)
    return model_of([node("Concat", [value.name for value in inputs], "y", axis=0)], inputs)


def unnamed_inputs(count):
    return model_of(wide_concat(count).graph.node, [tensor(f"x{index}", [None]) for index in range(count)])


def wide_sum(count):
    inputs = named_inputs(count)
    return model_of([node("Sum", [value.name for value in inputs], "y")], inputs)


def many_requirements(count):
    nodes = [node("Reshape", [f"x{index}", "pairs"], b) for index, (_, b) in enumerate(links(count))]
    return model_of(nodes, named_inputs(count), [constant("pairs", [-1, 2])])


def many_equalities(count):
    nodes = [node("MatMul", ["x0", f"x{index}"], b) for index, (_, b) in enumerate(links(count))]
    return model_of(nodes, named_inputs(count))


def many_branches(count):
    nodes = []
    for index, (_, b) in enumerate(links(count)):
        branch = body([node("Relu", [f"x{index}"], f"{b}_inner")], f"{b}_inner")
        nodes.append(node("Reshape", [f"x{index}", "pairs"], f"{b}_pairs"))
        nodes.append(node("If", ["c"], b, then_branch=branch, else_branch=branch))
    return model_of(nodes, [*named_inputs(count), tensor("c", [], BOOL)], [constant("pairs", [-1, 2])])


def decided_branches(count):
    nodes = []
    for a, b in links(count):
        branch = body([node("Relu", [a], "inner")], "inner")
        nodes.append(node("If", ["c"], b, then_branch=branch, else_branch=branch))
    return model_of(nodes, constants=[constant("c", True, bool)])


def strided_convolutions(count):
    nodes = [node("Conv", [a, "w"], b, strides=[2], pads=[1, 1]) for a, b in links(count)]
    return model_of(nodes, [tensor("x", [1, 1, "n"])], [constant("w", [[[1, 1, 1]]], np.float32)])


def doubling_size(count, size="n"):
    return model_of([node("Concat", [a, a], b, axis=0) for a, b in links(count)], [tensor("x", [size])])


def doubling_number(count):
    return doubling_size(count, 3)


def doubling_shape_value(count):
    nodes = [node("Concat", [a, a], b, axis=0) for a, b in links(count, "shape", "target")]
    return model_of([node("Shape", ["x"], "shape"), *nodes, node("ConstantOfShape", ["target"], "y")])


def doubling_rank(count):
    return model_of([node("Gather", [a, a], b) for a, b in links(count)], [tensor("x", ["n", "n"], INT64)])


def growing_by_thirds(count):
    nodes = []
    for a, b in links(count):
        nodes.append(node("Slice", [a, "zero", "end", "zero", "three"], f"{b}_third"))
        nodes.append(node("Concat", [a, f"{b}_third"], b, axis=0))
    return model_of(nodes, constants=[constant("zero", [0]), constant("end", [2**63 - 1]), constant("three", [3])])


def huge_fill(count):
    fill = node("ConstantOfShape", ["shape"], "fill", value=constant("value", [1]))
    return model_of([fill, node("Add", ["fill", "fill"], "y")], constants=[constant("shape", [count])])


def huge_range(count):
    nodes = [node("Range", ["zero", "end", "one"], "range"), node("Add", ["range", "range"], "y")]
    return model_of(nodes, constants=[constant("zero", 0), constant("end", count), constant("one", 1)])


def nested_optionals(count):
    return model_of([node("Optional", [a], b) for a, b in links(count)])


def many_functions(count):
    functions = [function(f"F_{b}", [node("Relu", ["x"], "y")]) for _, b in links(count)]
    return model_of([node(f"own.F_{b}", [a], b) for a, b in links(count)], functions=functions)


def nested_functions(depth, calls=1, leaf=None):
    functions = [function("F0", leaf or [node("Relu", ["x"], "y")])]
    for level in range(depth):
        functions.append(function(f"F{level + 1}", [node(f"own.F{level}", [a], b) for a, b in links(calls)]))
    return model_of([node(f"own.F{depth}", ["x"], "y")], functions=functions)


def doubling_calls(depth):
    return nested_functions(depth, calls=2)


def doubling_calls_that_differ(depth):
    one_more = [node("Constant", [], "pads", value_ints=[0, 1]), node("Pad", ["x", "pads"], "y")]
    return nested_functions(depth, calls=2, leaf=one_more)


def recursive_functions(count):
    functions = [function(f"F{index}", [node(f"own.F{(index + 1) % count}", ["x"], "y")]) for index in range(count)]
    return model_of([node("own.F0", ["x"], "y")], functions=functions)


def nested_loops(depth):
    """The innermost body doubles the state."""
    inner = node("Concat", ["s0", "s0"], "r0", axis=0)
    for level in range(depth):
        inputs = [tensor(f"i{level}", [], INT64), tensor(f"c{level}", [], BOOL), tensor(f"s{level}")]
        graph = helper.make_graph([inner], "body", inputs, [tensor(f"c{level}", [], BOOL), tensor(f"r{level}")])
        state, result = ("x", "y") if level == depth - 1 else (f"s{level + 1}", f"r{level + 1}")
        inner = node("Loop", ["trips", "", state], result, body=graph)
    return model_of([inner], [tensor("x", ["n"]), tensor("trips", [], INT64)])


def long_input_dim(length):
    return model_of(chain(1000).graph.node, [tensor("x", ["n" * length])])


def long_declared_dim(length):
    formulas = ["n" + "+n-n" * (length // 4), "(" * (length // 2) + "n" + ")" * (length // 2), "-" * length + "n"]
    declared = [tensor(f"t{index + 1}", [formula]) for index, formula in enumerate(formulas)]
    return model_of(chain(4).graph.node, declared=declared)


def high_rank(rank):
    return model_of(chain(10).graph.node, [tensor("x", [1] * rank)])
