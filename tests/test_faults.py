"""Signals, full disks, closed pipes and files that change under the program."""

import os
import resource
import signal
import subprocess
import time

import onnx
import pytest
from commands import COMMANDS, WRITERS, command_line, files_in, run
from test_any_file import clean, save_padded

OLD = b"the earlier result"


@pytest.fixture
def folder(tmp_path):
    """Holds the file `out.onnx` that is to be replaced, and nothing else."""
    (tmp_path / "to").mkdir()
    (tmp_path / "to/out.onnx").write_bytes(OLD)
    return tmp_path / "to"


def signal_in_mid_write(program, folder, number):
    save_padded(folder.parent / "net.onnx", 2_000_000_000)
    line = command_line(program, "infer", folder.parent / "net.onnx", folder / "out.onnx")
    # A shell starts its background jobs with SIGINT ignored, and nohup with SIGHUP.
    heeded = [signal.SIGINT, signal.SIGHUP]
    with subprocess.Popen(line, preexec_fn=lambda: [signal.signal(each, signal.SIG_DFL) for each in heeded]) as process:
        while process.poll() is None and len(os.listdir(folder)) == 1:
            time.sleep(0.001)
        process.send_signal(number)
    assert process.returncode == -number


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_request_to_end_leaves_nothing_behind(program, folder, number):
    signal_in_mid_write(program, folder, number)
    assert files_in(folder) == {"out.onnx": OLD}


def test_a_kill_leaves_nothing_that_looks_like_a_model(program, folder):
    signal_in_mid_write(program, folder, signal.SIGKILL)
    for hidden in folder.glob(".trueshape-*.tmp"):
        hidden.unlink()
    assert files_in(folder) == {"out.onnx": OLD}


@pytest.mark.parametrize("command", WRITERS)
def test_a_full_disk_leaves_the_old_file(program, folder, command):
    onnx.save(clean(), folder.parent / "net.onnx")
    process = run(
        program,
        command,
        "../net.onnx",
        "out.onnx",
        cwd=folder,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50)),
    )
    assert process.returncode == 2
    assert b"cannot write 'out.onnx'" in process.stderr
    assert files_in(folder) == {"out.onnx": OLD}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_closed_pipe_ends_quietly(program, tmp_path, command):
    onnx.save(clean(), tmp_path / "net.onnx")
    reader, writer = os.pipe()
    os.close(reader)
    line = command_line(program, command, "net.onnx", "out.onnx")
    # Python ignores SIGPIPE, and here passes that on.
    process = subprocess.run(
        line, cwd=tmp_path, stdout=writer, stderr=subprocess.PIPE, restore_signals=False, check=False
    )
    os.close(writer)
    assert (process.returncode, process.stderr) == (-signal.SIGPIPE, b"")


@pytest.mark.parametrize("command", COMMANDS)
def test_a_model_that_shrinks_is_an_error(program, folder, command):
    model, shapes = folder.parent / "net.onnx", folder.parent / "shapes"
    onnx.save(clean(), model)
    os.mkfifo(shapes)
    line = [*command_line(program, command, model, folder / "out.onnx"), "--input-shapes-json", shapes]
    process = subprocess.Popen(line, stderr=subprocess.PIPE)
    with shapes.open("w") as pipe:  # The program opens it once the model is mapped.
        os.truncate(model, 0)
        pipe.write("{}")
    assert b"became shorter" in process.communicate()[1]
    assert (process.returncode, files_in(folder)) == (2, {"out.onnx": OLD})
