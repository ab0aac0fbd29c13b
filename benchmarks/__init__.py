"""Times trueshape beside its peers. scripts/benchmark runs it."""
