"""Holds the registry of rules against the schemas of onnx and ONNX Runtime, and against docs/operators.md."""

import itertools
import json
import re
import subprocess
from pathlib import Path

import onnx
import pytest
from onnx import helper
from onnxruntime.capi.onnxruntime_pybind11_state import get_all_operator_schema

DOCUMENT = Path(__file__).parent.parent / "docs" / "operators.md"
TABLE_START = "<!-- The rest is written by `pytest tests/test_operators.py --update`. -->\n"

# Each wraps a compiled model, of which only the declarations tell anything.
OPAQUE = {"EPContext", "Snpe"}


@pytest.fixture(scope="module")
def first_opsets(program):
    listed = json.loads(subprocess.run([program, "operators", "--json"], capture_output=True, check=True).stdout)
    return {(entry["domain"], entry["name"]): entry["since"] for entry in listed}


def runtime_schemas():
    return [schema for schema in get_all_operator_schema() if schema.name not in OPAQUE]


@pytest.mark.parametrize("schemas", [onnx.defs.get_all_schemas_with_history, runtime_schemas])
def test_every_version_of_every_operator_has_a_rule(first_opsets, schemas):
    versions = {(schema.domain or "ai.onnx", schema.name, schema.since_version) for schema in schemas()}
    assert len(versions) > 400
    missing = [
        (domain, name, version)
        for domain, name, version in sorted(versions)
        if not any(since <= version for since in first_opsets.get((domain, name), []))
    ]
    assert not missing


def tensor_types(names):
    """Returns the element types among names such as `tensor(float)`."""
    elements = [name.removeprefix("tensor(")[:-1].upper() for name in names if name.startswith("tensor(")]
    return [onnx.TensorProto.DataType.Value(name) for name in elements if name in onnx.TensorProto.DataType.keys()]  # noqa: SIM118


def typings(schema):
    """Yields types for all inputs of a schema, until each input has had each tensor type that it allows."""
    allowed = {constraint.type_param_str: constraint.allowed_type_strs for constraint in schema.type_constraints}
    names = [getattr(formal, "type_str", None) or formal.typeStr for formal in schema.inputs]
    choices = {name: tensor_types(allowed.get(name, [name])) for name in names}
    if all(choices.values()):
        for turn in range(max(map(len, choices.values()), default=1)):
            yield [choices[name][turn % len(choices[name])] for name in names]


def model_of_every_typing(domain, version, schemas):
    nodes = []
    for schema in schemas:
        for types in typings(schema):
            name = f"{schema.name}_{len(nodes)}"
            outputs = [f"{name}_{index}" for index in range(len(schema.outputs))]
            nodes.append(helper.make_node(schema.name, [f"x{t}" for t in types], outputs, name, domain=domain))
    inputs = [helper.make_tensor_value_info(f"x{t}", t, None) for t in onnx.TensorProto.DataType.values() if t]
    graph = helper.make_graph(nodes, "g", inputs, [])
    return helper.make_model(graph, opset_imports=[helper.make_opsetid(domain, version)])


@pytest.mark.parametrize("schemas", [onnx.defs.get_all_schemas_with_history, runtime_schemas])
def test_every_signature_takes_what_its_schema_allows(program, tmp_path, schemas):
    def opset(schema):
        return schema.domain, schema.since_version

    # The others have lists of inputs or outputs, whose lengths depend on each other.
    fixed = [s for s in schemas() if all(formal.option.name != "Variadic" for formal in [*s.inputs, *s.outputs])]
    refused = []
    for (domain, version), group in itertools.groupby(sorted(fixed, key=opset), opset):
        onnx.save(model_of_every_typing(domain, version, [s for s in group if not s.deprecated]), tmp_path / "m.onnx")
        process = subprocess.run([program, "infer", tmp_path / "m.onnx"], capture_output=True, text=True, check=False)
        assert process.returncode in (0, 1), process.stderr
        refused += re.findall(r"error\[(?:wrong-arity|element-type-conflict)\].*\n.*", process.stderr)
    assert not refused, "\n".join(refused)


def coverage_table(first_opsets):
    lines = []
    for domain, entries in itertools.groupby(sorted(first_opsets.items()), lambda entry: entry[0][0]):
        operators = [f"{name} ({', '.join(map(str, opsets))})" for (_, name), opsets in entries]
        lines.append(f"| `{domain}` | {len(operators)} | {', '.join(operators)} |\n")
    return "".join(["\n| Domain | Count | Operators |\n|---|---|---|\n", *lines])


def test_the_document_lists_the_registry(first_opsets, pytestconfig):
    prose, table = DOCUMENT.read_text().split(TABLE_START)
    if pytestconfig.getoption("update"):
        DOCUMENT.write_text(prose + TABLE_START + coverage_table(first_opsets))
    else:
        assert table == coverage_table(first_opsets)
