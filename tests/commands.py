"""Runs each command that takes a model, so that a test can hold them all to one promise."""

import subprocess

COMMANDS = {
    "infer": ["infer", "{model}", "-v", "-o", "{output}"],
    "infer --json": ["infer", "{model}", "--json"],
    "check": ["check", "{model}"],
    "explain": ["explain", "{model}", "y"],
    "report": ["report", "{model}", "--json"],
    "fix": ["fix", "{model}", "-o", "{output}"],
    "fix --fold": ["fix", "{model}", "--fold", "-o", "{output}"],
}
WRITERS = ["infer", "fix", "fix --fold"]


def command_line(program, command, model, output):
    return [program, *(word.format(model=model, output=output) for word in COMMANDS[command])]


def run(program, command, model, output, *more, **options):
    line = [*command_line(program, command, model, output), *more]
    return subprocess.run(line, capture_output=True, check=False, timeout=300, **options)


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}
