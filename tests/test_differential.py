"""A short run of the differential tester, and tests of its own parts."""

import onnx
from differential.campaign import Campaign
from differential.generator import generate
from differential.shrinker import shrink

GRAPHS = 500


def test_random_graphs_agree_with_the_runtime(program):
    with Campaign(program, ("shapes", "pinned")) as campaign:
        for sample, outcome in campaign.faults(range(GRAPHS)):
            raise AssertionError(campaign.describe(sample, outcome))
    assert campaign.counts["graphs that ran"] > GRAPHS * 0.6
    assert campaign.counts["shapes compared"] > GRAPHS * 20


def test_batch_rewrites_keep_the_results_of_each_sample(program):
    graphs = GRAPHS // 5
    with Campaign(program, ("unbatch", "rebatch")) as campaign:
        for sample, outcome in campaign.faults(range(graphs)):
            raise AssertionError(campaign.describe(sample, outcome))
    assert campaign.counts["batch rewrites compared"] > graphs * 2


def test_a_seed_always_gives_the_same_sample():
    assert generate(7) == generate(7) != generate(8)


def test_shrinking_keeps_only_what_the_fault_needs():
    model = onnx.parser.parse_model("""
        <ir_version: 10, opset_import: ["" : 21]>
        g (float[n] x, float[m] other) => (y, z) { a = Relu(x) b = Tanh(a) y = Neg(b) z = Abs(other) }""")
    small = shrink(model, lambda model: any(node.op_type == "Tanh" for node in model.graph.node))
    assert [(node.op_type, *node.input) for node in small.graph.node] == [("Tanh", "x")]
    assert [value.name for value in (*small.graph.input, *small.graph.output)] == ["x", "b"]


def test_fixed_graphs_compute_the_same(program):
    graphs = GRAPHS // 5
    with Campaign(program, ("fix", "fold")) as campaign:
        for sample, outcome in campaign.faults(range(graphs)):
            raise AssertionError(campaign.describe(sample, outcome))
    assert campaign.counts["graphs that ran"] > graphs * 0.6
