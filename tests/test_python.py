"""The Python package: inferring, checking, explaining and fixing, and what they return."""

import gc
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnx
import onnx_ir
import pytest

import trueshape
from trueshape import Dim

HEADER = '<ir_version: 10, opset_import: ["": 21, "my": 1]>'
HALVES = """g (float[n, 6] x) => (float[n, 6] y) <int64[2] target = {-1, 12}> {
  wide = Reshape(x, target)
  sizes = Shape(x)
  y = Reshape(wide, sizes)
}"""
STALE = "g (float[2, 3] x) => (float[2, 4] y) { y = Relu(x) }"
BROKEN = "g (float[n, 3] x, float[n, 4] z) => (float[n, 3] y) { [sum] y = Add(x, z) }"


def parse(text):
    return onnx.parser.parse_model(HEADER + text)


def stated(value):
    return [dim.dim_param or dim.dim_value for dim in value.type.tensor_type.shape.dim]


def test_infer_shapes_returns_an_annotated_copy_of_the_same_kind():
    model = parse(HALVES)
    annotated = trueshape.infer_shapes(model, check_type=True, strict_mode=False, data_prop=True)
    assert stated(annotated.graph.value_info[0]) == ["n//2", 12]
    assert not model.graph.value_info
    assert onnx.ModelProto.FromString(trueshape.infer_shapes(model.SerializeToString())) == annotated
    assert str(trueshape.infer_shapes(onnx_ir.from_proto(model)).graph[0].outputs[0].shape[1]) == "12"


@pytest.mark.parametrize(("text", "code"), [(STALE, "stale-shape"), (BROKEN, "dim-conflict")])
@pytest.mark.parametrize("strict", [{"strict_mode": True}, {"policy": "strict"}])
def test_infer_shapes_raises_only_when_strict(text, code, strict):
    model = parse(text).SerializeToString()
    assert trueshape.infer_shapes(model, True)
    with pytest.raises(trueshape.ModelError) as raised:
        trueshape.infer_shapes(model, **strict)
    assert raised.value.diagnostics[0].code == code
    assert pickle.loads(pickle.dumps(raised.value)).diagnostics == raised.value.diagnostics


def test_infer_shapes_path_writes_a_file(tmp_path):
    onnx.save(parse(STALE), tmp_path / "in.onnx")
    trueshape.infer_shapes_path(tmp_path / "in.onnx", tmp_path / "out.onnx")
    assert stated(onnx.load(tmp_path / "out.onnx").graph.output[0]) == [2, 3]


def test_weights_are_not_serialized_and_not_lost(monkeypatch, tmp_path):
    model = parse("g (float[n, 512] x) => (float[?, ?] y) <int64[1] axes = {0}> { z = MatMul(x, w) y = Relu(z) }")
    weights = np.arange(512 * 1024, dtype=np.float32).reshape(512, 1024)
    model.graph.initializer.append(onnx.numpy_helper.from_array(weights, "w"))
    model.metadata_props.add(key="kept", value="yes")
    expected = onnx.ModelProto.FromString(trueshape.infer_shapes(model.SerializeToString()))
    request, sizes = trueshape._core.Request, []
    monkeypatch.setattr(trueshape._core, "Request", lambda data, *rest: sizes.append(len(data)) or request(data, *rest))

    assert trueshape.infer_shapes(model) == expected
    inference = trueshape.infer(model)
    assert inference.values["w"].initializer.tolist()[1][0] == 1024
    assert 0 < max(sizes) < 1000
    inference.save(tmp_path / "out.onnx")
    assert onnx.load(tmp_path / "out.onnx") == expected


def test_a_tensor_without_data_has_no_elements():
    model = parse("g () => (y) { y = NonZero(w) }")
    model.graph.initializer.add(name="w", data_type=onnx.TensorProto.UINT8, dims=[4])
    inference = trueshape.infer(model)
    assert inference.values["w"].initializer.tolist() is None
    assert isinstance(inference.shapes["y"][1], Dim)


def test_an_onnx_ir_model_keeps_its_external_data(tmp_path):
    model = parse("g (float[n, 64] x) => (float[?, ?] y) { y = MatMul(x, w) }")
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.ones((64, 32), np.float32), "w"))
    onnx.save(model, tmp_path / "m.onnx", save_as_external_data=True)
    annotated = trueshape.infer_shapes(onnx_ir.load(tmp_path / "m.onnx"))
    assert annotated.graph.outputs[0].shape[1] == 32
    assert annotated.graph.initializers["w"].const_value.numpy().sum() == 64 * 32


def test_every_form_of_a_model_gives_the_same(tmp_path):
    model = parse(HALVES)
    onnx.save(model, tmp_path / "m.onnx")
    data = model.SerializeToString()
    for form in (
        model,
        data,
        bytearray(data),
        tmp_path / "m.onnx",
        str(tmp_path / "m.onnx"),
        onnx_ir.from_proto(model),
    ):
        inference = trueshape.infer(form)
        assert inference.shapes["wide"] == ("n//2", 12)
        assert inference.elements["sizes"] == (Dim("n"), 6)
        assert (inference.coverage.resolved, inference.coverage.unresolved) == (3, 0)
        assert [each.condition for each in inference.requirements] == ["n % 2 == 0"]
        assert trueshape.check(form).verdict == "ok"
        assert stated(trueshape.fix(form, dims={"n": 4}).to_proto().graph.output[0]) == [4, 6]


@pytest.mark.parametrize(
    ("options", "shape"),
    [
        ({"dims": {"n": np.int64(4)}}, (4, 6)),
        ({"dims": {"n": "rows"}}, ("rows", 6)),
        ({"input_shapes": {"x": [2, 6]}}, (2, 6)),
        ({"input_shapes": "x:2x6"}, (2, 6)),
        ({"assume": "n == 3"}, (3, 6)),
        ({"assume": [Dim("n") <= 1]}, (1, 6)),
    ],
)
def test_options(options, shape):
    assert trueshape.infer(parse("g (float[n, 6] x) => (y) { y = Relu(x) }"), **options).shapes["y"] == shape


def test_a_given_value_steers_a_shape():
    model = parse("g (float[12] x, int64[2] s) => (y) { y = Reshape(x, s) }")
    assert trueshape.infer(model, values={"s": np.array([-1, 3])}).shapes["y"] == (4, 3)


@pytest.mark.parametrize(
    ("model", "options", "error", "message"),
    [
        (b"\xff\xff\xff", {}, trueshape.FileError, "."),
        ("absent.onnx", {}, trueshape.FileError, "absent.onnx"),
        (parse(HALVES).graph, {}, TypeError, "not GraphProto"),
        (parse(HALVES), {"dims": {"m": 1}}, trueshape.UsageError, "'m'"),
        (parse(HALVES), {"policy": "lax"}, trueshape.UsageError, "'lax'"),
        (parse(HALVES), {"dim": {}}, TypeError, "no option 'dim'"),
    ],
    ids=["bytes", "path", "graph", "dim", "policy", "keyword"],
)
def test_bad_arguments(model, options, error, message):
    with pytest.raises(error, match=message):
        trueshape.infer(model, **options)


def test_check_gives_the_verdict_and_the_cause():
    assert trueshape.check(parse(STALE)).verdict == "stale"
    result = trueshape.check(parse(BROKEN))
    error = result.diagnostics[0]
    assert (result.verdict, error.severity, error.code, error.node.name) == ("broken", "error", "dim-conflict", "sum")
    assert [(operand.name, operand.axis) for operand in error.operands] == [("x", 1), ("z", 1)]
    assert str(error) in str(result)


def test_explain_leads_to_the_input():
    (axis,) = trueshape.explain(parse(HALVES), "wide", axis=0).axes
    assert (axis.size, axis.steps[0].tensor) == ("n//2", "x")
    with pytest.raises(trueshape.UsageError):
        trueshape.explain(parse(HALVES), "narrow")


def test_fix_folds_or_refuses():
    fixed = trueshape.fix(parse(HALVES), fold=True, dims={"n": 4})
    assert "Shape" not in [node.op_type for node in fixed.to_proto().graph.node]
    assert "sizes" in "".join(change.subject for change in fixed.changes)
    with pytest.raises(trueshape.RefusedError, match="dim-conflict") as raised:
        trueshape.fix(parse(BROKEN))
    assert (raised.value.code, raised.value.node.name) == ("model-has-errors", "sum")


def test_the_batch_is_tracked_removed_and_restored():
    model = parse("""g (float[4, 6, 2] x) => (float[?, ?] y) <int64[2] target = {6, -1}> {
      t = Transpose<perm = [1, 0, 2]>(x)
      y = Reshape(t, target)
    }""")
    report = trueshape.infer(model).track_batch()
    assert (report.size, report.places["y"], report.obstacles) == (4, trueshape.BatchPlace(1, 1, 2), ())
    assert trueshape.infer(model).track_batch("x:1").places["t"].axis == 0
    assert stated(trueshape.fix(model, remove_batch=True).to_proto().graph.input[0]) == [6, 2]
    assert stated(trueshape.fix(model, dynamic_batch=True, batch=1).to_proto().graph.input[0]) == [4, "batch", 2]


def test_the_graph_can_be_read():
    model = parse("""g (float[n, 4] x, bool c) => (y) <float scalar = {2}, float[1] one = {3}> {
      y = If(c) <then_branch = t () => (a) { a = Mul(s, s) }, else_branch = e () => (b) { b = Neg(s) }>
      s = Clip(x, "", scalar)
      u = my.Op<i = 1, f = 0.5, s = "a", ints = [1], fs = [1.5], ss = ["b"], t = bool[2, 1] {1, 0}>(one)
      q = SequenceConstruct(x, x)
    }""")
    inference = trueshape.infer(model.SerializeToString())
    graph, values = inference.graph, inference.values
    del inference
    gc.collect()
    order = [node.op_type for node in graph.nodes]
    assert order.index("Clip") < order.index("If")
    assert [each and each.name for each in values["s"].producer.inputs] == ["x", None, "scalar"]
    assert sorted(node.op_type for node in values["s"].consumers) == ["Mul", "Neg"]
    assert values["y"].producer.attributes["then_branch"].nodes[0].inputs[0] is values["s"]
    assert [(v.initializer.shape, v.initializer.tolist()) for v in graph.initializers] == [((), 2), ((1,), [3])]
    attributes = dict(values["u"].producer.attributes)
    assert attributes.pop("t").tolist() == [[True], [False]]
    assert attributes == {"i": 1, "f": 0.5, "s": "a", "ints": (1,), "fs": (1.5,), "ss": ("b",)}
    assert (values["u"].producer.domain, values["u"].type.kind, values["u"].shape) == ("my", "unknown", None)
    assert (values["q"].type.length, values["q"].type.item.shape) == (2, ("n", 4))


def test_a_long_chain_of_nodes_is_read_and_freed():
    nodes = " ".join(f"v{i + 1} = Neg(v{i})" for i in range(5000))
    assert trueshape.infer(parse(f"g (float[n] v0) => (v5000) {{ {nodes} }}")).shapes["v5000"] == ("n",)
    gc.collect()


def test_names_stay_text():
    model = parse(STALE)
    model.graph.input[0].name = model.graph.node[0].input[0] = "<b>AA"
    inference = trueshape.infer(model.SerializeToString().replace(b"AA", b"\xff\xfe"))
    assert inference.explain("<b>\udcff\udcfe").axes
    for result in (inference, inference.explain("y"), inference.check(), trueshape.fix(model)):
        assert "<b>" not in result._repr_html_().encode().decode()
    assert "&lt;b&gt;" in inference._repr_html_()


def test_dims_compute_and_compare():
    n, m = Dim("n"), Dim("m")
    assert str(((n + 1) // 2 + 1) // 2) == "(n + 3)//4"
    assert [bool(each) for each in (n == "n", n != m, n + 1 > n, n * m + 1 == 1 + m * n)] == [True] * 4
    assert not any((n == m, n != n, n == "no formula", n == 1.5, n == None, n < 0))  # noqa: E711
    assert len({n + m, m + n, n, "n", trueshape.maximum(n, 0)}) == 2
    assert (type(n - n), 2 * n // 2, n + None, trueshape.minimum(n, n + 1)) == (int, n, None, n)
    with pytest.raises(TypeError, match="depends on the sizes"):
        max(n, m)


def test_dims_and_conditions_evaluate():
    size = pickle.loads(pickle.dumps(Dim("(height + 31)//32*width")))
    assert (size.names, size.evaluate({"height": 33}, width=3)) == (("height", "width"), 6)
    assert size.substitute(height=64) == "2*width"
    condition = (Dim("n") % 2 == 0) & ((Dim("m") < 3) | False)
    assert (condition.holds(n=2, m=2), condition.holds(n=3), condition.holds(n=2)) == (True, False, None)
    with pytest.raises(trueshape.UsageError, match="needs a size for width"):
        size.evaluate(height=1)
    with pytest.raises(trueshape.UsageError):
        Dim("n +")


def test_threads_work_side_by_side():
    model = parse(HALVES).SerializeToString()
    shared = trueshape.infer(model)

    def work(size):
        assert shared.check().verdict == "ok"
        return trueshape.infer(model, dims={"n": 2 * size}).shapes["wide"][0]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(1, 41))) == list(range(1, 41))


def test_onnx_is_not_needed(tmp_path):
    onnx.save(parse(HALVES), tmp_path / "m.onnx")
    script = f"""import sys
sys.path.insert(0, {str(Path(trueshape.__file__).parent.parent)!r})
sys.modules.update(onnx=None, numpy=None, typing_extensions=None)
import trueshape
trueshape.fix("m.onnx", dims=dict(n=2)).save("f.onnx")
print(trueshape.infer("f.onnx").shapes["wide"])"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True) == "(1, 12)\n"


def test_the_versions_agree(program):
    assert subprocess.check_output([program, "--version"], text=True) == f"trueshape {trueshape.__version__}\n"
    assert f'version = "{trueshape.__version__}"' in (Path(__file__).parent.parent / "pyproject.toml").read_text()


def test_report_gives_costs_as_data_and_writes_the_page(tmp_path):
    model = parse("g (float[n, 2] x) => (y) <float[2, 3] w = {1, 2, 3, 4, 5, 6}> { [project] y = MatMul(x, w) }")
    costs = trueshape.report(model, fit=1024, solve="n", page=tmp_path / "page.html")
    assert costs.parameters == (trueshape.ParameterGroup("float", 1, 6, 24),)
    assert costs.operators == (trueshape.OperatorCost("MatMul", 1, trueshape.Amount("6*n", None)),)
    assert (str(costs.peak_bytes), costs.peak_candidates[0].node.name) == ("20*n", "project")
    assert [(tensor.name, tensor.bytes.formula) for tensor in costs.live_at_peak] == [("y", "12*n"), ("x", "8*n")]
    assert costs.fit == trueshape.Fit("n", 1024, "memory", 50, 1024, {})
    assert "project" in (tmp_path / "page.html").read_text()
    assert trueshape.report(model, dims={"n": 5}).multiply_accumulates.value == 30


def test_report_says_what_it_cannot_count():
    costs = trueshape.report(parse("g (float[n] x) => (y) { y = my.Odd(x) }"))
    assert [each.code for each in costs.left_out] == ["unknown-operator", "unknown-size"]
    assert (costs.counts_all_work, costs.counts_all_memory) == (False, False)
    with pytest.raises(trueshape.ModelError, match="'sum'"):
        trueshape.report(parse(BROKEN))
    with pytest.raises(trueshape.UsageError, match="go together"):
        trueshape.report(parse(HALVES), fit="1GB")
