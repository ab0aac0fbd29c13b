"""Files as they turn up: those that must give the clean file's result, and those that must be refused."""

import io
import os
import pickle
import subprocess
import zipfile

import numpy as np
import onnx
import onnxruntime
import pytest
from commands import COMMANDS, WRITERS, files_in, run
from onnx import helper, numpy_helper

TARGET = np.array([-1, 2, 3])
X = np.arange(12, dtype=np.float32).reshape(2, 6)
every_command = pytest.mark.parametrize("command", COMMANDS)


def clean():
    model = onnx.parser.parse_model("""
        <ir_version: 10, opset_import: ["" : 21]>
        g (float[n, 6] x) => (float[] y) {
          [first] t = Relu(x)
          [second] y = Reshape(t, target)
        }""")
    model.graph.initializer.append(numpy_helper.from_array(TARGET, "target"))
    return model


def field(number, content):
    """The tag and the length of a field of bytes, for a `content` that is a number. Else the whole field."""
    head = bytearray()
    for value in (number << 3 | 2, content if isinstance(content, int) else len(content)):
        rest = value
        while rest > 127:
            head.append(rest & 127 | 128)
            rest >>= 7
        head.append(rest)
    return bytes(head) + (b"" if isinstance(content, int) else content)


def with_target(content):
    model = clean()
    del model.graph.initializer[:]
    return model.SerializeToString() + field(7, field(5, content))


def typed_target():
    return with_target(helper.make_tensor("target", onnx.TensorProto.INT64, [3], TARGET).SerializeToString())


def mixed_repeats():
    start = onnx.TensorProto(name="target", data_type=onnx.TensorProto.INT64, int64_data=TARGET[:2])
    return with_target(start.SerializeToString() + b"\x38\x03" + field(1, b"\x03"))


def sparse_target():
    model = clean()
    indices = numpy_helper.from_array(np.arange(3))
    model.graph.sparse_initializer.append(helper.make_sparse_tensor(model.graph.initializer.pop(), indices, [3]))
    return model.SerializeToString()


def fields_reversed():
    parts = [onnx.ModelProto(**{kind.name: value}) for kind, value in clean().ListFields()]
    return b"".join(part.SerializeToString() for part in reversed(parts))


def unsorted_nodes():
    model = clean()
    model.graph.node.reverse()
    return model.SerializeToString()


def named_domain():
    model = clean()
    model.opset_import[0].domain = model.graph.node[0].domain = "ai.onnx"
    return model.SerializeToString()


def overridden_fields():
    earlier = onnx.ModelProto(ir_version=3, opset_import=[helper.make_opsetid("", 4)])
    return earlier.SerializeToString() + clean().SerializeToString()


def foreign_bytes():
    return clean().SerializeToString() + field(6, b"caf\xe9 \xff") + field(7, field(999, b"from the future"))


def external(location, **entries):
    model = clean()
    target = model.graph.initializer[0]
    target.ClearField("raw_data")
    target.data_location = onnx.TensorProto.EXTERNAL
    for key, value in {"location": location, **entries}.items():
        target.external_data.add(key=key, value=str(value))
    return model.SerializeToString()


def assert_clean_result(process, command, output):
    assert process.returncode == 0, process.stderr
    if command in WRITERS:
        session = onnxruntime.InferenceSession(onnx.load(output).SerializeToString())
        assert session.get_outputs()[0].shape == ["n", 2, 3]
        assert np.array_equal(session.run(None, {"x": X})[0], X.reshape(TARGET))
    elif command == "report":
        assert b"24*n" in process.stdout  # The bytes of one tensor.
    elif command == "check":
        assert b"open shape" not in process.stdout
    else:
        assert b"[n,2,3]" in bytes(letter for letter in process.stdout if letter not in b' "\n')


def assert_refused(process, cause):
    assert (process.returncode, process.stdout) == (2, b"")
    assert process.stderr.count(b"\n") == 1
    assert cause in process.stderr.decode()


@every_command
@pytest.mark.parametrize(
    "form",
    [
        typed_target,
        mixed_repeats,
        sparse_target,
        fields_reversed,
        unsorted_nodes,
        named_domain,
        overridden_fields,
        foreign_bytes,
    ],
)
def test_a_valid_form_gives_the_clean_result(program, tmp_path, command, form):
    (tmp_path / "net.onnx").write_bytes(form())
    process = run(program, command, "net.onnx", "out.onnx", cwd=tmp_path)
    assert_clean_result(process, command, tmp_path / "out.onnx")


@every_command
def test_odd_paths_a_link_and_a_read_only_folder(program, tmp_path, command):
    folder = tmp_path / "mes modèles 模型"
    folder.mkdir()
    (folder / "réseau 1.onnx").write_bytes(external("poids é.bin", offset=4, length=24))
    (folder / "poids é.bin").write_bytes(bytes(4) + TARGET.tobytes())
    (folder / "the link.onnx").symlink_to("réseau 1.onnx")
    before = files_in(folder)
    folder.chmod(0o555)
    process = run(program, command, folder / "the link.onnx", tmp_path / "résultat 1.onnx")
    folder.chmod(0o755)
    assert_clean_result(process, command, tmp_path / "résultat 1.onnx")
    assert files_in(folder) == before


@every_command
def test_the_hugging_face_cache(program, tmp_path, command):
    for folder in ("blobs", "snapshots/1"):
        (tmp_path / folder).mkdir(parents=True)
    for name, blob, content in (("net.onnx", "a1", external("net.data")), ("net.data", "b2", TARGET.tobytes())):
        (tmp_path / "blobs" / blob).write_bytes(content)
        (tmp_path / "snapshots/1" / name).symlink_to(f"../../blobs/{blob}")
    process = run(program, command, "snapshots/1/net.onnx", "out.onnx", cwd=tmp_path)
    assert_clean_result(process, command, tmp_path / "out.onnx")


@every_command
def test_a_model_from_a_pipe(program, tmp_path, command):
    process = run(program, command, "/dev/stdin", tmp_path / "out.onnx", input=clean().SerializeToString())
    assert_clean_result(process, command, tmp_path / "out.onnx")


@pytest.mark.parametrize("command", WRITERS)
def test_a_model_to_a_pipe_stays_apart_from_the_report(program, command):
    process = run(program, command, "/dev/stdin", "/dev/stdout", input=clean().SerializeToString())
    assert onnxruntime.InferenceSession(process.stdout).run(None, {"x": X})[0].shape == (2, 2, 3)
    assert process.stderr


def test_a_fix_of_a_pipe_needs_an_output(program, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    process = subprocess.Popen([program, "fix", tmp_path / "pipe"], stderr=subprocess.PIPE)
    (tmp_path / "pipe").write_bytes(clean().SerializeToString())
    assert b"name the output with -o" in process.communicate()[1]
    assert (process.returncode, files_in(tmp_path)) == (2, {})


def checkpoint():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("net/data.pkl", pickle.dumps({}))
    return content.getvalue()


def short_tensor():
    model = clean()
    model.graph.initializer[0].raw_data = bytes(20)
    return model.SerializeToString()


WRONG_FILES = {
    "it is empty": b"",
    "truncated at byte 50": clean().SerializeToString()[:50],
    "git lfs pull": b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n",
    "an HTML page": b"\n<!DOCTYPE html>\n<html><title>404</title></html>",
    "a PyTorch checkpoint": checkpoint(),
    "another pickle": pickle.dumps({"weight": [1.0]}, protocol=2),
    "'target'": short_tensor(),
    "a field is malformed": clean().SerializeToString().replace(b"\x12\x01n", b"\x12\x7fn"),
}


@every_command
@pytest.mark.parametrize("cause", WRONG_FILES)
def test_a_wrong_file_is_refused_in_one_line(program, tmp_path, command, cause):
    (tmp_path / "net.onnx").write_bytes(WRONG_FILES[cause])
    assert_refused(run(program, command, "net.onnx", "out.onnx", cwd=tmp_path), cause)
    assert list(files_in(tmp_path)) == ["net.onnx"]


@every_command
def test_what_is_no_onnx_file_is_refused_in_one_line(program, tmp_path, command):
    options = onnxruntime.SessionOptions()
    options.optimized_model_filepath = str(tmp_path / "net.ort")
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    onnxruntime.InferenceSession(clean().SerializeToString(), options)
    for name, cause in {"net.ort": ".ort format", ".": "a folder", "absent.onnx": "No such file"}.items():
        assert_refused(run(program, command, name, "out.onnx", cwd=tmp_path), cause)


def save_padded(path, size):
    """Saves the clean model with a doc string that brings it to `size` bytes, and takes no room on the disk."""
    start = clean().SerializeToString()
    path.write_bytes(start + field(6, size - len(start) - len(field(6, size))))
    os.truncate(path, size)


@every_command
def test_a_file_past_two_gibibytes_is_refused(program, tmp_path, command):
    save_padded(tmp_path / "net.onnx", 2**31)
    assert_refused(run(program, command, "net.onnx", "out.onnx", cwd=tmp_path), "2 GiB")


@pytest.mark.parametrize("command", WRITERS)
def test_an_output_past_two_gibibytes_is_refused(program, tmp_path, command):
    save_padded(tmp_path / "net.onnx", 2**31 - 1)
    assert_refused(run(program, command, "net.onnx", "out.onnx", cwd=tmp_path), "2 GiB")
    assert [path.name for path in tmp_path.iterdir()] == ["net.onnx"]


@every_command
@pytest.mark.parametrize("location", ["{folder}/outside.bin", "../outside.bin", "link.bin", "up/outside.bin"])
def test_data_outside_the_folder_is_neither_read_nor_copied(program, tmp_path, command, location):
    for folder in ("from", "to"):
        (tmp_path / folder).mkdir()
    (tmp_path / "outside.bin").write_bytes(np.array([-1, 7654321, 3]).tobytes())
    (tmp_path / "from/link.bin").symlink_to("../outside.bin")
    (tmp_path / "from/up").symlink_to("..")
    (tmp_path / "from/net.onnx").write_bytes(external(location.format(folder=tmp_path)))
    process = run(program, command, "from/net.onnx", "to/out.onnx", cwd=tmp_path)
    assert process.returncode in (0, 2)
    assert b"7654321" not in process.stdout + process.stderr
    assert {path.name for path in (tmp_path / "to").iterdir()} <= {"out.onnx"}


@pytest.mark.parametrize("entries", [{"offset": 8}, {"offset": -8}, {"offset": 2**63 - 1}, {"length": 16}])
def test_data_at_a_wrong_place_is_not_taken(program, tmp_path, entries):
    (tmp_path / "data.bin").write_bytes(TARGET.tobytes())
    (tmp_path / "net.onnx").write_bytes(external("data.bin", **entries))
    assert b"open shape" in run(program, "check", "net.onnx", None, cwd=tmp_path).stdout


@pytest.mark.parametrize(
    "text",
    [
        '\ufeff{"x": ["n", 6]}',
        '\r\n{\r\n\r\n "x" : [ "n" , 6 ]\r\n}\r\n',
        '{"x": ["n", " 6 "]}',
        '{"x": [null, 6.0]}',
        '{"x": [-1, 6]}',
    ],
)
def test_a_shapes_file_as_people_save_it(program, tmp_path, text):
    onnx.save(clean(), tmp_path / "net.onnx")
    (tmp_path / "shapes.json").write_bytes(text.encode())
    process = run(program, "explain", "net.onnx", None, "--input-shapes-json", "shapes.json", cwd=tmp_path)
    assert b"float[n, 2, 3]" in process.stdout


def test_a_mistake_in_a_shapes_file_has_its_line(program, tmp_path):
    onnx.save(clean(), tmp_path / "net.onnx")
    (tmp_path / "shapes.json").write_text('{\n"x": [4 6]}')
    assert_refused(
        run(program, "check", "net.onnx", None, "--input-shapes-json", "shapes.json", cwd=tmp_path), "line 2"
    )
