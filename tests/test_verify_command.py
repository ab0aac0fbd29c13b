"""Verifying whole models, from Python and from the command line."""

import subprocess

import onnx
import pytest

import trueshape
from trueshape import verify

MODEL = """<ir_version: 10, opset_import: ["": 21]>
g (float[n, m] x, int64[2] target) => (float[?, ?] y, float[?, ?] z) <int64[2] rows = {{-1, 5}}> {{
  y = Reshape(x, target)
  wide = Reshape(x, rows)
  z = {}(wide)
}}"""


@pytest.fixture
def run(program, tmp_path):
    for name in ("Neg", "Abs"):
        onnx.save(onnx.parser.parse_model(MODEL.format(name)), tmp_path / f"{name}.onnx")

    def run_with(line):
        process = subprocess.run([program, *line.split()], cwd=tmp_path, capture_output=True, text=True, check=False)
        return process.returncode, process.stdout + process.stderr

    return run_with


def test_the_sizes_meet_the_requirements():
    runs = verify.verify_shapes(onnx.parser.parse_model(MODEL.format("Neg")), values={"target": [1, -1]})
    assert len({tuple(run.sizes.values()) for run in runs}) > 1
    assert [(run.error, run.mismatches, run.compared >= 3) for run in runs] == [(None, (), True)] * len(runs)


def test_a_broken_model_is_not_run():
    with pytest.raises(trueshape.ModelError):
        verify.verify_shapes(onnx.parser.parse_model(MODEL.format("Neg")), dims={"n": 2, "m": 2})


def test_a_false_rule_is_caught(run, tmp_path):
    (tmp_path / "false.rules").write_text("ai.onnx::Neg(x: [a, b]) -> [a, b + 1]")
    assert run("verify --value target=1,-1 Neg.onnx")[0] == 0
    status, output = run("verify Neg.onnx --value target=1,-1 --dim n=5 --dim m=1 --rules false.rules")
    assert (status, output.splitlines()[1]) == (1, "  'z' is stated to be float[1, 6], but is float[1, 5]")


def test_a_fixed_model_is_held_against_its_original(run):
    assert run("fix Neg.onnx --value target=5,-1 --dim n=10 -o fixed.onnx")[0] == 0
    assert run("verify fixed.onnx --against Neg.onnx")[0] == 0
    status, output = run("verify fixed.onnx --against Abs.onnx")
    assert (status, output.splitlines()[1]) == (1, "  'z' has other values")


@pytest.mark.parametrize(
    ("line", "status", "text"),
    [
        ("verify --help", 0, "--against"),
        ("verify absent.onnx", 2, "absent.onnx"),
        ("verify Neg.onnx --dim n", 2, "'n' has no '='"),
        ("verify Neg.onnx --value target=7,7 --assume n<7", 1, "error"),
    ],
)
def test_usage(run, line, status, text):
    actual, output = run(line)
    assert (actual, text in output) == (status, True), output
