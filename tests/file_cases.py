"""Reads and updates the file tests. test_files.py describes their format."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import onnx.parser

_CASE_START = re.compile(r"^(?=# case:)", re.MULTILINE)
_DIRECTIVE = re.compile(r"# (case|opset|sizes|feed|no-runtime|file \S+):(?: (.*))?$")
_TRANSCRIPT = re.compile(r"# ([$|!]( |$)|exit \d+$)")
_HEADER = '<ir_version: 10, opset_import: ["": {}, "ai.onnx.ml": 3, "com.microsoft": 1]>'


@dataclass
class Case:
    path: Path
    index: int
    source: list[str] = field(default_factory=list)  # Every line that is not part of the transcript.
    transcript: list[str] = field(default_factory=list)

    def directive(self, key):
        """Returns the text of each line `# key: text`."""
        return [text for found, text in self._directives() if found == key]

    def _directives(self):
        return [(match[1], match[2] or "") for match in map(_DIRECTIVE.match, self.source) if match]

    @property
    def model_text(self):
        return "\n".join(line for line in self.source if not line.startswith("#")).strip()

    @property
    def commands(self):
        return [line.removeprefix("# $ ") for line in self.transcript if line.startswith("# $ ")] or ["infer -v"]

    @property
    def side_files(self):
        keys = {key for key, _ in self._directives() if key.startswith("file ")}
        return {key.removeprefix("file "): "\n".join(self.directive(key)) + "\n" for key in keys}

    def model(self):
        opset = [*self.directive("opset"), 21][0]
        text = self.model_text
        return onnx.parser.parse_model(text if text.startswith("<") else _HEADER.format(opset) + text)

    def update(self, transcript):
        """Rewrites this case's transcript in its file."""
        parts = _CASE_START.split(self.path.read_text())
        parts[self.index] = "\n".join(["\n".join(self.source).rstrip(), *transcript]) + "\n\n"
        self.path.write_text("".join(parts).rstrip() + "\n")


def read_cases(path):
    cases = []
    for index, part in enumerate(_CASE_START.split(path.read_text())):
        case = Case(path, index)
        for line in part.splitlines():
            (case.transcript if _TRANSCRIPT.match(line) else case.source).append(line)
        if case.model_text or case.directive("case"):
            cases.append(case)
    return cases


def transcript_of(command, process):
    """Returns the comment lines that record a finished command."""
    lines = [f"# $ {command}"]
    lines += [f"# | {line}".rstrip() for line in process.stdout.splitlines()]
    lines += [f"# ! {line}".rstrip() for line in process.stderr.splitlines()]
    return [*lines, f"# exit {process.returncode}"] if process.returncode else lines
