"""Runs the programs in examples/, and the samples in the documentation."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import onnx
import pytest

import trueshape
import trueshape.handlers
from trueshape import verify

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
CUSTOM_OPERATOR = "pairs: float[batch, length//2, 16]\nrequires length % 2 == 0\n"


@pytest.fixture(autouse=True)
def _in_a_folder_with_the_models(tmp_path, monkeypatch):
    for path in EXAMPLES.glob("*.onnxtxt"):
        onnx.save(onnx.parser.parse_model(path.read_text()), tmp_path / f"{path.stem}.onnx")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(trueshape.__file__).parent.parent))
    monkeypatch.setattr(trueshape.handlers, "registered", {})


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The prefix into which the library is installed from the build folder: $TRUESHAPE_BUILD, else build/."""
    prefix = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", os.environ.get("TRUESHAPE_BUILD", ROOT / "build"), "--prefix", prefix)
    return prefix


def run(*command):
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


def samples(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL)
    assert found
    return found


def build(source, prefix):
    run("cmake", "-S", source, "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "build")
    return "build/custom_operator"


def test_generic_model():
    output = run(sys.executable, EXAMPLES / "generic_model.py", "patches.onnx", "out.onnx")
    before, after = (trueshape.infer(path).graph.outputs[0] for path in ("patches.onnx", "out.onnx"))
    assert after.shape == before.shape[1:]
    assert output.endswith(f"{after.type}\n")


def test_particle_transformer():
    output = run(sys.executable, EXAMPLES / "particle_transformer.py", "particle_transformer.onnx", "out.onnx")
    assert "tokens: [128, 1, 8], batch on axis 1\n" in output
    assert trueshape.infer("out.onnx").shapes["scores"] == (8,)
    assert [(each.error, each.mismatches) for each in verify.verify_shapes("out.onnx")] == [(None, ())]


def test_custom_operator_in_python():
    assert run(sys.executable, EXAMPLES / "custom_operator.py", "custom_operator.onnx") == CUSTOM_OPERATOR


def test_custom_operator_in_an_outside_project(installed):
    assert run(build(EXAMPLES / "cmake_project", installed), "custom_operator.onnx") == CUSTOM_OPERATOR


@pytest.mark.parametrize("page", ["python.md", "migrating.md"])
def test_python_samples(page):
    session = doctest.DocTestParser().get_doctest("\n".join(samples(page, "pycon")), {}, page, page, 0)
    assert doctest.DocTestRunner().run(session).failed == 0


def test_cpp_samples(installed):
    """The samples are the parts of one function, and a comment `// Prints: text` holds a line of its output."""
    code = "".join(samples("cpp.md", "cpp"))
    includes = "".join(re.findall(r"#include.*\n", code))
    Path("CMakeLists.txt").write_text((EXAMPLES / "cmake_project" / "CMakeLists.txt").read_text())
    Path("custom_operator.cpp").write_text(f"{includes}int main() {{\n{code.replace(includes, '')}}}\n")
    assert run(build(".", installed)).splitlines() == re.findall(r"// Prints: (.*)", code)


def test_samples_of_rules():
    for text in samples("rules.md", "rules"):
        rules = trueshape.Rules().parse(text)
        has_pair = trueshape.infer("custom_operator.onnx", rules=rules).shapes["pairs"] is not None
        assert has_pair == ("::Pair" in text)


def test_readme_shows_what_the_program_prints(program):
    for sample in samples("../README.md", "console"):
        for command, expected in re.findall(r"^\$ trueshape (.*)\n((?:(?!\$ ).*\n)*)", sample, re.MULTILINE):
            printed = subprocess.run([program, *command.split()], capture_output=True, text=True, check=False)
            assert printed.stderr + printed.stdout == expected
