"""File tests: each tests/files/**/*.onnxtxt holds small models in ONNX's text syntax, and what the program prints.

    # case: halved
    g (float[n, 4] x) => (y) { y = Relu(x) }
    # $ infer -v --dim n=2
    # | a line of standard output
    # ! a line of standard error
    # exit 1

Write the model and the `# $` lines (none means `infer -v`). Then `pytest tests/test_files.py --update -k NAME` writes
the rest; read it before you commit it. The model is `model.onnx`, and is passed after the command's first word unless
another .onnx file stands there. The commands of a case share a folder. A case may also say:

    # opset: 13             for a model without a `<...>` header; the default is 21, with ai.onnx.ml and com.microsoft
    # file my.rules: text   a line of a file beside the model
    # sizes: n=6 past=0     sizes at which the model must run, besides those that are tried anyway; other dims are 2
    # feed: shape=[n, 2]    the value of an input, instead of random data; a single number fills the input
    # no-runtime: reason    ONNX Runtime cannot run this model

So that no expectation can hold a false shape, the model of each command that succeeds is annotated with the same
options and run in ONNX Runtime at several sizes that meet any `--assume`, 0 among them after `--assume 'n >= 0'`.
So is a model that `fix` writes, whose results are compared too.
"""

import shlex
import subprocess
from pathlib import Path

import onnx
import pytest
from file_cases import read_cases, transcript_of
from file_oracle import check_batch_results, check_results, check_shapes, model_options

FOLDER = Path(__file__).parent / "files"
CASES = [case for path in sorted(FOLDER.rglob("*.onnxtxt")) for case in read_cases(path)]


def case_id(case):
    return ":".join([case.path.relative_to(FOLDER).with_suffix("").as_posix(), *case.directive("case")])


def arguments_of(command):
    verb, *rest = shlex.split(command)
    return [verb, *rest] if rest and rest[0].endswith(".onnx") else [verb, "model.onnx", *rest]


def run(program, arguments, folder):
    process = subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True, timeout=60, check=False)
    assert process.returncode >= 0, f"signal {-process.returncode} ended {shlex.join(arguments)}\n{process.stderr}"
    return process


def check_in_runtime(program, case, succeeded, folder):
    inferred = [(model, model_options(rest)) for verb, model, *rest in succeeded if verb != "fix"]
    for model, options in dict.fromkeys(inferred):
        process = run(program, ["infer", model, "-o", "annotated.onnx", *sum(options, ())], folder)
        if process.returncode == 0:
            check_shapes(case, folder / "annotated.onnx", options)
    for verb, model, *rest in succeeded:
        if verb == "fix":
            fixed = folder / (rest[rest.index("-o") + 1] if "-o" in rest else f"{Path(model).stem}_shape_fixed.onnx")
            assumptions = [pair for pair in model_options(rest) if pair[0] == "--assume"]
            runs = check_shapes(case, fixed, assumptions)
            if {"-r", "--remove-batch", "--dynamic-batch"} & {*rest}:
                check_batch_results(program, folder / model, fixed, runs, rest)
            else:
                check_results(folder / model, fixed, runs)


@pytest.mark.parametrize("case", CASES, ids=case_id)
def test_file(case, program, tmp_path, pytestconfig):
    onnx.save(case.model(), tmp_path / "model.onnx")
    for name, text in case.side_files.items():
        (tmp_path / name).write_text(text)

    transcript, succeeded = [], []
    for command in case.commands:
        process = run(program, arguments_of(command), tmp_path)
        transcript += transcript_of(command, process)
        if process.returncode == 0:
            succeeded.append(arguments_of(command))

    if pytestconfig.getoption("update"):
        case.update(transcript)
    else:
        assert "\n".join(transcript) == "\n".join(case.transcript)
    if not any(case.directive("no-runtime")):
        check_in_runtime(program, case, succeeded, tmp_path)
