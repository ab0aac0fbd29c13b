"""What the file tests of `check` and `explain` cannot show: the manual, terminals, and exporters' metadata."""

import json
import os
import pty
import re
import subprocess
from pathlib import Path

import onnx
import pytest
from file_cases import read_cases

ROOT = Path(__file__).parent.parent
CODES = re.findall(r'return "([a-z-]+)";', (ROOT / "src/infer/diagnostic.cpp").read_text())
SECTIONS = dict(re.findall(r"^### `(.+)`\n((?:(?!^#).*\n)*)", (ROOT / "docs/diagnostics.md").read_text(), re.MULTILINE))
ESCAPE = "\x1b"


def broken_model():
    return onnx.parser.parse_model(
        '<ir_version: 10, opset_import: ["": 21]> g (float[3] a, float[4] b) => (y) { [sum] y = Add(a, b) }'
    )


def run(program, model, folder, command, *options):
    onnx.save(model, folder / "model.onnx")
    process = subprocess.run([program, command, "model.onnx", *options], cwd=folder, capture_output=True, check=False)
    return (process.stdout + process.stderr).decode()


def test_the_manual_has_every_code_and_no_other():
    assert CODES
    assert sorted(SECTIONS) == sorted(CODES)


@pytest.mark.parametrize("code", CODES)
def test_the_example_in_the_manual_is_a_file_test(code):
    model, output = re.findall(r"```\w*\n(.*?)\n```", SECTIONS[code], re.DOTALL)[:2]
    assert f"[{code}]:" in output.splitlines()[0]
    cases = [case for path in (ROOT / "tests/files/check").glob("*.onnxtxt") for case in read_cases(path)]
    printed = ["\n".join(line[4:] for line in case.transcript) for case in cases if model in case.model_text]
    assert any(output in text for text in printed)


@pytest.mark.parametrize(("no_color", "has_colour"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_it_is_refused(program, tmp_path, no_color, has_colour):
    assert ESCAPE not in run(program, broken_model(), tmp_path, "check")
    reader, writer = pty.openpty()
    environment = {**os.environ, "NO_COLOR": no_color}
    subprocess.run([program, "check", "model.onnx"], cwd=tmp_path, stdout=writer, env=environment, check=False)
    text = os.read(reader, 4096).decode()
    os.close(reader)
    os.close(writer)
    assert "dim-conflict" in text
    assert (ESCAPE in text) == has_colour


@pytest.mark.parametrize("arguments", [["check"], ["check", "--json"], ["explain", "y"], ["explain", "y", "--dot"]])
@pytest.mark.parametrize("size", [3, 4], ids=["stale", "broken"])
def test_names_stay_text(program, tmp_path, arguments, size):
    name = f'{ESCAPE}[2J"\n{{0}}'
    model = broken_model()
    graph = model.graph
    graph.node[0].name = graph.node[0].input[0] = graph.input[0].name = name
    graph.node[0].doc_string = f"{ESCAPE}net.py(7): forward"
    graph.input[1].type.tensor_type.shape.dim[0].dim_value = size
    graph.output[0].CopyFrom(onnx.helper.make_tensor_value_info("y", onnx.TensorProto.FLOAT, [name, 2]))
    text = run(program, model, tmp_path, *arguments)
    assert "[2J" in text
    assert ESCAPE not in text
    assert "\n{0}" not in text


def source_in(program, model, folder):
    return json.loads(run(program, model, folder, "check", "--json"))["diagnostics"][0]["location"]["source"]


def test_the_source_is_the_innermost_line_outside_pytorch(program, tmp_path):
    model = broken_model()
    node = model.graph.node[0]
    assert source_in(program, model, tmp_path) is None
    node.doc_string = "/lib/torch/nn/functional.py(9): relu\n/home/net.py(7): block\n/home/net.py(30): forward\n"
    assert source_in(program, model, tmp_path) == "/home/net.py:7"
    frames = [("net.py", 30, "y = self.block(x)"), ("net.py", 7, "return a + b"), ("torch/_tensor.py", 2, "add(a, b)")]
    trace = "\n".join(f'  File "{file}", line {line}, in forward\n    {code}' for file, line, code in frames)
    node.metadata_props.add(key="pkg.torch.onnx.stack_trace", value=trace)
    assert source_in(program, model, tmp_path) == "net.py:7: return a + b"
