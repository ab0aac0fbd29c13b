"""trueshape.verify judges every other test, so it must catch each kind of false statement."""

import numpy as np
import onnx
import pytest

from trueshape import verify


def parse(text):
    return onnx.parser.parse_model('<ir_version: 10, opset_import: ["" : 21]>' + text)


def blamed(text, **sizes):
    [run] = verify.compare_shapes(parse(text), [sizes])
    assert run.error is None
    return {mismatch.tensor for mismatch in run.mismatches}


@pytest.mark.parametrize(
    ("formula", "value"),
    [("(n + 31)//32", 1), ("-n//2", -3), ("n % 3", 2), ("max(min(n, 4), 1, 2)", 4), ("n < 2 or n != 4 and n >= 5", 1)],
)
def test_formulas_have_pythons_meaning(formula, value):
    assert verify.evaluate(formula, {"n": 5}) == value


@pytest.mark.parametrize("text", ["print(n)", "n.real", "n ** 2", "n / 2", "1.5", "two words", ""])
def test_other_text_is_no_formula(text):
    with pytest.raises(verify.FormulaError):
        verify.evaluate(text, {"n": 5})


@pytest.mark.parametrize(
    ("declaration", "holds"),
    [
        ('float["2*n"]', True),
        ("float[?]", True),
        ("float[]", True),
        ("float[n]", False),
        ("float[5]", False),
        ("float[6, 1]", False),
        ("float", False),
        ("double[6]", False),
        ('float["6//(n - 3)"]', False),
    ],
)
def test_types_ranks_and_dims_are_compared(declaration, holds):
    text = f"g (float[n] x) => (z) <{declaration} y> {{ y = Concat<axis = 0>(x, x) z = Relu(y) }}"
    assert blamed(text, n=3) == (set() if holds else {"y"})


def test_a_fresh_name_has_one_size_in_a_run():
    text = """g (float[n] x) => (float["2*c"] twice, float[c] y, float[c] z) {
        y = Relu(x) twice = Concat<axis = 0>(y, y) z = Relu(SOURCE) }"""
    assert not blamed(text.replace("SOURCE", "y"), n=3)
    assert blamed(text.replace("SOURCE", "twice"), n=3)


def test_a_body_is_observed_on_every_trip():
    text = """g (float[n] x) => (y) <int64 trips = {2}> {
        y = Loop(trips, , x) <body = b (int64 i, bool go, float[n] state) => (bool on, float[?] grown) <float[n] same> {
            on = Identity(go) same = Relu(x) grown = Concat<axis = 0>(state, same) }> }"""
    assert blamed(text, n=3) == {"state"}


def test_only_the_branch_that_is_taken_is_observed():
    text = """g (float[n] x) => (y) <bool flag = {1}> { y = If(flag) <
        then_branch = t () => (float[7] taken) { taken = Relu(x) },
        else_branch = e () => (float[7] skipped) { skipped = Relu(x) }> }"""
    assert blamed(text, n=3) == {"taken"}


def test_every_element_of_a_sequence_is_observed():
    text = "g (float[n] x, float[2] y) => (seq(float[n]) s) { s = SequenceConstruct(x, y) }"
    assert blamed(text, n=2) == set()
    assert blamed(text, n=3) == {"s"}


def test_a_failed_run_does_not_disturb_the_others():
    model = parse("g (float[n] x) => (float[2, 1] y) <int64[2] s = {2, -1}> { y = Reshape(x, s) }")
    runs = verify.compare_shapes(model, [{"n": 3}, {"n": 2}, {"n": 5}, {"n": 4}])
    assert [(bool(run.error), len(run.mismatches)) for run in runs] == [(True, 0), (False, 0), (True, 0), (False, 1)]


def test_a_window_that_does_not_fit_is_no_run():
    model = parse("g (float[1, 1, n] x) => (y) { y = MaxPool<kernel_shape = [3], strides = [2]>(x) }")
    assert [bool(run.error) for run in verify.compare_shapes(model, [{"n": 2}, {"n": 3}])] == [True, False]


def test_a_function_is_observed_in_each_call():
    model = onnx.parser.parse_model("""
        <ir_version: 10, opset_import: ["" : 21, "local" : 1]>
        g (float[2] x, float[n] y) => (a, b) { a = local.f(x) b = local.f(y) }
        <domain: "local", opset_import: ["" : 21]>
        f (p) => (r) <float[2] q> { q = Relu(p) r = Neg(q) }""")
    assert [len(run.mismatches) for run in verify.compare_shapes(model, [{"n": 2}, {"n": 3}])] == [0, 1]


def test_results_are_compared_by_name():
    ones = np.ones(2, np.float32)
    expected = {"same": ones, "values": ones, "shape": ones, "absent": ones, "list": [ones]}
    actual = {"same": ones + np.float32(1e-6), "values": ones * 2, "shape": ones[None], "list": [ones, ones]}
    assert verify.compare_results(expected, actual) == [
        "'values' has other values",
        "'shape' is float32[1, 2] instead of float32[2]",
        "'absent' is missing",
        "'list' has 2 elements instead of 1",
    ]


def test_a_mapped_body_is_observed_for_each_element():
    text = """g (float[n] x, float[2] y) => (z) { s = SequenceConstruct(x, y)
        z = SequenceMap(s) <body = b (float[?] item) => (float[n] mapped) { mapped = Relu(item) }> }"""
    assert blamed(text, n=3) == {"mapped"}
