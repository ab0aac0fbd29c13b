"""Loads a model, propagates its shapes, removes the batch, and saves it.

Usage: python generic_model.py MODEL OUTPUT
"""

import sys

import trueshape

model, output = sys.argv[1:]

inference = trueshape.infer(model)
for value in (*inference.graph.inputs, *inference.graph.outputs):
    print(f"{value.name}: {value.type}")
for requirement in inference.requirements:
    print(f"requires {requirement.condition}")

trueshape.fix(model, remove_batch=True).save(output)
for value in trueshape.infer(output).graph.outputs:
    print(f"for one sample, {value.name}: {value.type}")
