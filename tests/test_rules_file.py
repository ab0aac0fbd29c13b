"""Files of rules: the stored format, as people save it, and the mistakes in it."""

import json
import subprocess
from pathlib import Path

import onnx
import pytest

SAMPLE = (Path(__file__).parent / "samples" / "format1.rules").read_text()
MODEL = """
<ir_version: 10, opset_import: ["": 21, "my.domain": {}]>
g (float[b, l, 8] x, float[16, 5] w, float[1, 3, 10, h] image, float[n, 4] scores, int32[2] i, int32[3, b] j) => (y) {{
  y = my.domain.Pair(x)
  image_pooled, count = my.domain.Pool<stride = 2>(image)
  kept, flags, labels = my.domain.Keep(scores, i)
  outer = Outer(i, j)
  {}
}}
"""
EXPECTED = {
    "y": ("float", ["b", "l//2", 16]),
    "dense": ("float", ["b", "l//2", 5]),
    "image_pooled": ("float16", [1, 3, 5, "h//2"]),
    "count": ("int64", []),
    "labels": ("string", None),
    "outer": ("int32", [2, 3, "b"]),
}


@pytest.fixture
def run(program, tmp_path):
    def run_with(rules, opset=1, node="dense = my.domain.Dense(y, w)"):
        onnx.save(onnx.parser.parse_model(MODEL.format(opset, node)), tmp_path / "model.onnx")
        (tmp_path / "my.rules").write_bytes(rules if isinstance(rules, bytes) else rules.encode())
        command = [program, "infer", "model.onnx", "--rules", "my.rules", "--json"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    return run_with


def types_in(process):
    assert process.returncode == 0, process.stderr
    return {each["name"]: (each["element_type"], each["shape"]) for each in json.loads(process.stdout)["tensors"]}


@pytest.mark.parametrize(
    "text",
    [
        SAMPLE,
        SAMPLE.replace("format 1\n", ""),
        "\ufeff" + SAMPLE.replace("\n", "\r\n"),
        SAMPLE.replace("\n", "\r"),
        SAMPLE.replace("\n", " \t\n\n").replace("  ", "\t"),
        SAMPLE.replace(", ", ",").replace(" -> ", "->").rstrip(),
        (SAMPLE + "# Größe").encode("latin-1"),
    ],
    ids=["clean", "no format", "windows", "carriage returns", "blanks", "dense", "latin-1 comment"],
)
def test_format_1_is_read_however_it_is_saved(run, text):
    types = types_in(run(text))
    assert {name: types[name] for name in EXPECTED} == EXPECTED
    assert types["kept"][1][0] == types["flags"][1][0] != types["flags"][1][1]


def test_the_opset_picks_the_rule(run):
    assert types_in(run(SAMPLE, opset=4, node=""))["y"] == ("float", ["b", "l//3", 24])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format 2\nwhatever {", "1:8: format 2 needs a newer trueshape"),
        ("format one", "1:8: expected the number of the format, but found 'one'"),
        ("Pair(x) -> [1]", "1:1: expected `since`, `require`, `data` or a rule"),
        ("\ufeff# a\r\n\r\na::B(x: [n]) -> [m]", "3:18: unknown name `m`"),
        ("a::B(x: [2*n]) -> [n]", "1:12: unknown name `n`"),
        ("a::B(x: [n]) -> [n/2]", "`/` must be inside floor() or ceiling()"),
        ("a::B(x: [n]) -> [n//0]", "divides by zero"),
        ("a::B(x: [n) -> [n]", "1:11: expected `,` or `]`, but found ')'"),
        ("a::B(x: [n])\n", "1:13: expected `->`, but the text ends"),
        ("a::B(x: float32[n]) -> [n]", "1:9: 'float32' is no element type"),
        ("a::B(x: [n], k: int) -> [n]", "1:17: 'int' is no element type; attributes follow a `;`"),
        ("a::B(x: T[n]) -> U[n]", "1:18: 'U' is no element type, and no input or attribute gives it"),
        ("a::B() -> [1]", "1:11: '[1]' needs an element type"),
        ("a::B(x: [n]) -> [..., n]", "1:18: '...' stands in the shape of no input"),
        ("a::B(x: [...a, ...b]) -> [1]", "1:16: the shape of an input may have only one `...`"),
        ("a::B(x; k: float) -> [1]", "1:12: expected `int`, `type` or a list of names"),
        ("a::B(x; k: [p, q] = [1]) -> [p]", "1:21: the default needs a number for each name"),
        ("a::B(x; k: int, k: int) -> [k]", "1:17: 'k' names another attribute already"),
        ("a::B(x: [n]) -> [n]\n  require n = 2", "2:13: expected a comparison"),
        ("a::B(x: [n]) -> [n]\n  requires n == 2", "2:3: expected `since`, `require`, `data` or a rule"),
        ("a::B(x: [n]) -> [n]\n  data n", "2:8: 'n' names another size already"),
        ("a::B(x: [n]) -> [n] since 0", "1:27: expected an opset, from 1, but found '0'"),
        ("a::B(x) -> [1]\na::B(x) -> [2]", "2:1: 'B' has a rule since opset 1 already"),
        ("a::B(x) -> [1]".encode("utf-16"), "rules must be text in UTF-8"),
        pytest.param(" " * 2**21, "at most 1 MiB", id="too large"),
    ],
)
def test_a_mistake_is_found_when_the_file_is_read(run, text, message):
    process = run(text)
    assert (process.returncode, process.stdout) == (2, "")
    assert process.stderr.startswith("error: my.rules:")
    assert message in process.stderr
