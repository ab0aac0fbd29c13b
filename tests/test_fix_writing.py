"""What `fix` leaves on the disk."""

import resource
import signal
import subprocess

import numpy as np
import onnx
import pytest

from trueshape import verify

WEIGHT = np.arange(600 * 600, dtype=np.float32).reshape(600, 600)  # Large enough to be skipped in the reading back.


def save(path, **options):
    model = onnx.parser.parse_model("""
        <ir_version: 10, opset_import: ["" : 21]>
        g (float[batch, 600] x) => (float[1, 600] y) { [project] y = MatMul(x, w) }""")
    model.graph.initializer.append(onnx.numpy_helper.from_array(WEIGHT, "w"))
    model.graph.node[0].metadata_props.add(key="source", value="net.py:7")
    model.metadata_props.add(key="licence", value="MIT")
    path.parent.mkdir(exist_ok=True)
    onnx.save(model, path, **options)
    return path


def save_external(path):
    return save(path, save_as_external_data=True, location="weights.bin")


def fix(program, *arguments, **options):
    return subprocess.run([program, "fix", *arguments], capture_output=True, text=True, check=False, **options)


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def assert_whole(path):
    onnx.checker.check_model(path, full_check=True)
    model = onnx.load(path)
    x = np.eye(2, 600, dtype=np.float32)
    assert np.array_equal(verify.Session(model, optimize=True).run({"x": x})["y"], WEIGHT[:2])
    assert model.graph.output[0].type.tensor_type.shape.dim[0].dim_value != 1


def test_the_default_output_stands_beside_an_untouched_model(program, tmp_path):
    path = save(tmp_path / "net.v2.onnx")
    before = path.read_bytes()
    assert fix(program, path).returncode == 0
    assert path.read_bytes() == before
    assert_whole(tmp_path / "net.v2_shape_fixed.onnx")


def test_names_and_metadata_are_kept(program, tmp_path):
    path = save(tmp_path / "net.onnx")
    fix(program, path, "--fold", "--dim", "batch=2", "-o", tmp_path / "out.onnx")
    original, fixed = onnx.load(path), onnx.load(tmp_path / "out.onnx")
    assert (fixed.graph.node, fixed.metadata_props) == (original.graph.node, original.metadata_props)


@pytest.mark.parametrize("saver", [save, save_external])
def test_in_place(program, tmp_path, saver):
    path = saver(tmp_path / "net.onnx")
    names = files_in(tmp_path).keys()
    assert fix(program, path, "-o", path).returncode == 0
    assert files_in(tmp_path).keys() == names
    assert_whole(path)


def test_a_write_that_fails_harms_nothing(program, tmp_path):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    path = save(tmp_path / "net.onnx")
    before = files_in(tmp_path)
    process = fix(program, path, "-o", path, preexec_fn=limit_files)
    assert (process.returncode, process.stdout) == (2, "")
    assert "net.onnx" in process.stderr
    assert files_in(tmp_path) == before


def test_a_refusal_writes_nothing(program, tmp_path):
    path = save(tmp_path / "net.onnx")
    before = files_in(tmp_path)
    assert fix(program, path, "-i", "2,7", "-o", path).returncode == 1
    assert files_in(tmp_path) == before


def test_external_data_follows_to_another_folder(program, tmp_path):
    path = save_external(tmp_path / "from" / "net.onnx")
    (tmp_path / "to").mkdir()
    for _ in range(2):  # The second time finds the same data there.
        assert fix(program, path, "-o", tmp_path / "to" / "out.onnx").returncode == 0
    assert files_in(tmp_path / "to")["weights.bin"] == files_in(path.parent)["weights.bin"]
    assert (tmp_path / "to" / "out.onnx").stat().st_size < 1000
    assert_whole(tmp_path / "to" / "out.onnx")


def test_other_data_of_the_same_name_is_not_overwritten(program, tmp_path):
    path = save_external(tmp_path / "from" / "net.onnx")
    (tmp_path / "to").mkdir()
    (tmp_path / "to" / "weights.bin").write_bytes(bytes(WEIGHT.nbytes))
    before = files_in(tmp_path / "to")
    process = fix(program, path, "-o", tmp_path / "to" / "out.onnx")
    assert process.returncode == 2
    assert "weights.bin" in process.stderr
    assert files_in(tmp_path / "to") == before


def test_absent_data_keeps_its_references(program, tmp_path):
    path = save_external(tmp_path / "net.onnx")
    (tmp_path / "weights.bin").unlink()
    process = fix(program, path, "-o", tmp_path / "out.onnx")
    assert process.returncode == 0
    assert "'weights.bin' was not found" in process.stderr
    original, fixed = (onnx.load(each, load_external_data=False) for each in (path, tmp_path / "out.onnx"))
    assert fixed.graph.initializer == original.graph.initializer
