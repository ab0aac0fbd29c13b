"""Writes the first inputs of each fuzz target: `python -m tests.fuzz.seeds FOLDER`."""

import sys
from pathlib import Path

import onnx
from tests.file_cases import read_cases

TESTS = Path(__file__).parent.parent
OPTIONS_MODEL = """
<ir_version: 10, opset_import: ["": 21]>
g (float[a, b] x, float[b, c] "w/in:0", int64[2] shape, bool flag, float[] free) => (y, z) {
  product = MatMul(x, "w/in:0")
  y = Reshape(product, shape)
  z = Where(flag, free, product)
}
"""
# Models whose faults only a sanitizer sees.
FINDINGS = [
    """
    <ir_version: 10, opset_import: ["": 21]>
    measured_twice (float[n] x, float[n] x) => (y, y) <int64[2] square = {2, 2}, int64[2] square = {2, 2}> {
      grid = Reshape(x, square)
      size = Shape(grid)
      y = ConstantOfShape(size)
      grid = Reshape(x, square)
      size = Shape(grid)
      y = ConstantOfShape(size)
    }
    """,
    """
    <ir_version: 10, opset_import: ["": 21]>
    range_from_nothing () => (y) <int64 back = {-1}> { y = Range(undefined, back, back) }
    """,
]
FORMULAS = [
    "(a + 31)//32*b - min(a, 512, c) + max(0, b - 4)",
    "-(a*b*c)//(2*b) % 7 + a**2",
    "9223372036854775807*a + 4611686018427387904",
    "a % 16 == 0 and 1 <= a + b < 2048",
    "(a == 1 or a == b) and a*b != 4*(c//2)",
]
OPTIONS = [
    "da=2\ndb=n\nan % 4 == 0 and c <= 9",
    "ix:[1,3];w/in:0:[3,'k']\nvshape=1,-1\nvflag=true",
    "ix:1x3,free:1x8",
    "ix:?,3 free:-1,8\nvfree=[[1.5,2],[3,4]]",
    'j{"x": [null, "3"], "free": ["a", -1]}',
]


def seeds():
    cases = [case for path in sorted(TESTS.glob("files/**/*.onnxtxt")) for case in read_cases(path)]
    # One that reaches the limit on visits would take most of the fuzzer's time.
    cases = [case for case in cases if not any("limit-reached" in line for line in case.transcript)]
    rules = [text for case in cases for name, text in case.side_files.items() if name.endswith(".rules")]
    models = [case.model() for case in cases] + [onnx.parser.parse_model(text) for text in FINDINGS]
    return {
        "model": [model.SerializeToString() for model in models],
        "formula": [text.encode() for text in FORMULAS],
        "rules": [text.encode() for text in rules] + [path.read_bytes() for path in TESTS.glob("samples/*.rules")],
        "options": [text.encode() for text in OPTIONS],
    }


def main(folder):
    for target, inputs in seeds().items():
        (folder / target).mkdir(parents=True, exist_ok=True)
        for index, content in enumerate(inputs):
            (folder / target / f"seed-{index}").write_bytes(content)
    onnx.save(onnx.parser.parse_model(OPTIONS_MODEL), folder / "options.onnx")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
