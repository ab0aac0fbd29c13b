"""Prepares a ParticleTransformer for deployment: one jet of 128 particles, with every shape a number.

Usage: python particle_transformer.py MODEL OUTPUT
"""

import sys

from trueshape import ParticleTransformerShapePropagator

model, output = sys.argv[1:]

propagator = ParticleTransformerShapePropagator(
    model_path=model,
    input_shapes={"pf_features": [1, 7, 128], "pf_vectors": [1, 4, 128], "pf_mask": [1, 1, 128]},
    track_batch=True,
).propagate()

# The model is sequence-first, so the batch is not always on axis 0.
for name, shape in propagator.shape_dict.items():
    axis = propagator.batch_tracker.get_batch_dim(name)
    if axis is not None:
        print(f"{name}: {shape}, batch on axis {axis}")

propagator.save_model_with_shapes(output, remove_batch=True)
