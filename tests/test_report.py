"""Holds the numbers of `report` against runs in ONNX Runtime, and against published figures."""

import json
import math
import subprocess

import numpy as np
import onnx
import onnx.inliner
import pytest
from differential import network_steps, tensor_steps
from differential.generator import generate
from report_models import chain, parse, resnet18, strided

from trueshape import verify


@pytest.fixture
def report(program, tmp_path):
    def run(model, *options):
        onnx.save(model, tmp_path / "model.onnx")
        command = [program, "report", tmp_path / "model.onnx", "--json", *options]
        return json.loads(subprocess.run(command, capture_output=True, check=False, timeout=120).stdout)

    return run


def at(amount, sizes):
    return verify.evaluate(str(amount), sizes)


def pinned(sizes):
    return [word for name, size in sizes.items() for word in ("--dim", f"{name}={size}")]


def run_for_all_tensors(model, inputs):
    exposed = onnx.ModelProto()
    exposed.CopyFrom(model)
    del exposed.graph.output[:]
    exposed.graph.output.extend(onnx.ValueInfoProto(name=name) for node in model.graph.node for name in node.output)
    return verify.Session(exposed, optimize=False).run(inputs)


def peak_of_run(model, sizes):
    """Replays a real run's tensors, and frees each after its last use."""
    inputs = verify.make_inputs(model, sizes)
    arrays = run_for_all_tensors(model, inputs)
    nodes = model.graph.node
    held, peak = {name: array.nbytes for name, array in inputs.items()}, 0
    for index, node in enumerate(nodes):
        if node.op_type != "Constant":
            results = {name: arrays[name] if isinstance(arrays[name], list) else [arrays[name]] for name in node.output}
            held |= {name: sum(array.nbytes for array in items) for name, items in results.items()}
        peak = max(peak, sum(held.values()))
        needed = {name for later in nodes[index + 1 :] for name in later.input} | {y.name for y in model.graph.output}
        held = {name: size for name, size in held.items() if name in needed}
    return peak


def test_resnet18_has_the_published_size_and_work(report):
    sizes = {"batch": 1, "height": 224, "width": 224}
    formulas, numbers = report(resnet18()), report(resnet18(), *pinned(sizes))
    count = numbers["multiply_accumulates"]["count"]
    assert round(count / 1e9, 3) == 1.814  # torchvision's figure; the paper rounds it to 1.8
    assert at(formulas["multiply_accumulates"]["count"], sizes) == count
    # torchvision does not count the 9,600 running means and variances of batch normalization.
    assert numbers["parameters"]["elements"] == 11_689_512 + 9_600
    assert at(formulas["peak"]["bytes"], sizes) == numbers["peak"]["bytes"] == 2 * 64 * 112 * 112 * 4


def test_peaks_of_random_graphs_are_those_of_real_runs(report):
    equal = 0
    for seed in range(150):
        sample = generate(seed, tensor_steps.STEPS | network_steps.STEPS)
        costs = report(sample.model, *sample.options)
        if "peak" not in costs or any("" in node.output or "Pool" in node.op_type for node in sample.model.graph.node):
            continue
        for sizes in sample.sizes[:4]:
            try:
                real = peak_of_run(sample.model, sizes)
            except verify.RunError:
                continue
            stated = at(costs["peak"]["bytes"], sizes)
            assert stated == real if costs["peak"]["complete"] else stated <= real, f"seed {seed} at {sizes}"
            equal += stated == real
    assert equal > 200


# With ones in all operands and no padding, each multiply-accumulate adds 1 to the sum of the result.
PRODUCTS = [
    "(float[n, 6, h, 9] a, float[4, 3, 3, 2] b) => (y) { y = Conv<group = 2, strides = [2, 1]>(a, b) }",
    "(float[n, 4, h] a, float[4, 3, 3] b) => (y) { y = ConvTranspose<group = 2, strides = [2]>(a, b) }",
    "(uint8[n, 2, h, 4] a, uint8[3, 2, 2, 2] b) => (y) { y = ConvInteger(a, b) }",
    '(float[n, 2, h, 4] a, float[3, 2, 2, 2] b) => (y) { y = com.microsoft.FusedConv<activation = "Relu">(a, b) }',
    "(float[n, 1, h, 5] a, float[3, 5, 2] b) => (y) { y = MatMul(a, b) }",
    "(float[h] a, float[n, h, 2] b) => (y) { y = MatMul(a, b) }",
    "(uint8[n, h] a, uint8[h, 3] b) => (y) { y = MatMulInteger(a, b) }",
    "(float[h, n] a, float[4, h] b) => (y) { y = Gemm<transA = 1, transB = 1>(a, b) }",
    "(float[n, h, 2] a, float[h, 4] b) => (y) { y = com.microsoft.FusedMatMul<transA = 1>(a, b) }",
    "(float[h, n, 2] a, float[n, h, 4] b) => (y) { y = com.microsoft.FusedMatMul<transA = 1, transBatchA = 1>(a, b) }",
    '(float[n, 2, h, 4] a, float[n, 2, 5, 4] b) => (y) { y = Einsum<equation = "...qd, ...kd -> ...qk">(a, b) }',
    '(float[n, h, 3] a, float[3, 2, h] b) => (y) { y = Einsum<equation = "ijk,klj">(a, b) }',
]


@pytest.mark.parametrize("graph", PRODUCTS)
def test_products_take_as_many_multiplies_as_a_run_adds_up(graph, report):
    model, sizes = parse("g " + graph), {"n": 3, "h": 7}
    ones = {name: np.ones_like(array) for name, array in verify.make_inputs(model, sizes).items()}
    assert at(report(model)["multiply_accumulates"]["count"], sizes) == run_for_all_tensors(model, ones)["y"].sum()


# Four heads of size 8 attend from `s` new tokens to `p + s` keys; the first two also project 32 features to 96.
ATTEND = "2*b*4*s*(p + s)*8"
FUSED = {
    """(float[b, s, 32] x, float[32, 96] w, float[96] c, float[2, b, 4, p, 8] past) => (y, present) {
       y, present = com.microsoft.Attention<num_heads = 4>(x, w, c, "", past) }""": f"b*s*32*96 + {ATTEND}",
    """(float[b, s, 32] q, float[b, 4, p, 8] past) => (y, k, v) {
       y, k, v = com.microsoft.MultiHeadAttention<num_heads = 4>(q, q, q, "", "", "", past, past) }""": ATTEND,
    """(float[b, 4, s, 8] q, float[b, 2, s, 8] kv, float[b, 2, p, 8] past) => (y, k, v) {
       y, k, v = Attention(q, kv, kv, "", past, past) }""": ATTEND,
    """(float[b, s, 32] q, float[b, s, 16] kv, float[b, 2, p, 8] past, int32[b] lengths) => (y, k, v) {
       old = Shape<start = 2, end = 3>(past)  new = Shape<start = 1, end = 2>(q)  all = Add(old, new)
       total = Cast<to = 6>(all)
       y, k, v = com.microsoft.GroupQueryAttention<num_heads = 4, kv_num_heads = 2>(
           q, kv, kv, past, past, lengths, total) }""": ATTEND,
    """(float[b, s, 32] x, uint8[6, 2, 8] w, float[12] scales) => (y) {
       y = com.microsoft.MatMulNBits<K = 32, N = 6, bits = 4, block_size = 16>(x, w, scales) }""": "b*s*32*6",
    """(float[s, b, 5] x, float[2, 12, 5] w, float[2, 12, 3] r) => (y) {
       y = LSTM<hidden_size = 3, direction = "bidirectional">(x, w, r) }""": "2*s*b*4*3*(5 + 3)",
}


@pytest.mark.parametrize(("graph", "expected"), FUSED.items(), ids=range(len(FUSED)))
def test_fused_operators_count_the_products_that_they_stand_for(graph, expected, report):
    counted = report(parse("g " + graph))["multiply_accumulates"]
    sizes = {"b": 1, "s": 5, "p": 11} if "GroupQuery" in graph else {"b": 3, "s": 5, "p": 11}
    assert (at(counted["count"], sizes), counted["complete"]) == (at(expected, sizes), True)


def test_functions_cost_what_their_nodes_would_in_place(report):
    model = parse("""
        g (float[n, 4] x, float[m, 4] z, float[4, 4] w) => (y) {
            a = local.Block<turn = 0>(x, w)  b = local.Block<turn = 0>(x, w)  c = local.Block<turn = 1>(z, z)
            y = Concat<axis = 0>(a, b, c) }
        <domain: "local", opset_import: ["": 23]>
        Block <turn> (x, w) => (y) { t = Gemm<transA: int = @turn>(x, w)  u = Relu(t)  y = Add(t, u) }""")
    inlined = onnx.inliner.inline_local_functions(model)
    costs = report(model)
    for sizes in ({"n": 1, "m": 50}, {"n": 50, "m": 1}):
        assert at(costs["peak"]["bytes"], sizes) == peak_of_run(inlined, sizes)
        assert at(costs["multiply_accumulates"]["count"], sizes) == 2 * sizes["n"] * 16 + sizes["m"] * 16


def test_a_loop_whose_state_grows_counts_every_trip(report):
    model = parse("""
        g (float[n, 4] x, float[4, 3] w) => (sums) {
            size = Shape<end = 1>(x)  trips = Squeeze(size)
            last, sums = Loop(trips, "", x) <body = b (int64 i, bool go, state) => (bool on, longer, total) {
                on = Identity(go)  longer = Concat<axis = 0>(state, x)  y = MatMul(state, w)
                total = ReduceSum<keepdims = 0>(y) }> }""")
    counted = report(model)["multiply_accumulates"]
    for n in (1, 2, 9):
        ones = {"x": np.ones((n, 4), np.float32), "w": np.ones((4, 3), np.float32)}
        assert at(counted["count"], {"n": n}) == run_for_all_tensors(model, ones)["sums"].sum()
    assert counted["complete"]


def test_a_total_with_more_terms_than_a_dim_holds_is_still_right(report):
    peak = report(strided(300))["peak"]
    for n in (1, 1000, 12345):
        assert at(peak["bytes"], {"n": n}) == 4 * (n + sum(math.ceil(n / k) for k in range(1, 301)))
    assert peak["complete"]


def test_a_long_graph_has_a_short_peak(report):
    assert report(chain(20_000))["peak"]["bytes"] == "32*n"


@pytest.mark.parametrize("budget", [50_000_000, 123_456_789, 1 << 31])
def test_the_size_that_fits_is_the_last_that_does(budget, report):
    given = {"batch": 2, "width": 200}
    size = report(resnet18(), *pinned(given), "--fit", str(budget), "--solve", "height")["fit"]["size"]

    def taken(height):
        costs = report(resnet18(), *pinned({**given, "height": height}))
        return costs["parameters"]["bytes"] + costs["peak"]["bytes"]

    assert taken(size) <= budget < taken(size + 1)
