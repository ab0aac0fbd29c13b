"""Holds trueshape against ONNX Runtime on seeded random graphs. `python -m tests.differential --help` tells how."""
