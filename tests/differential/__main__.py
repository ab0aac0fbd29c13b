"""Runs seeded random graphs in ONNX Runtime, and prints those that trueshape gets wrong, shrunk, as file tests."""

import argparse
import os
import shutil
import sys

from .campaign import Campaign
from .checks import CHECKS, DEFAULT_CHECKS
from .generator import STEPS


def seed_range(text):
    first, _, end = text.partition(":")
    return range(int(first), int(end or int(first) + 1))


def main():
    steps = {step.__name__.rstrip("_"): step for step in STEPS}
    parser = argparse.ArgumentParser(prog="python -m tests.differential", description=__doc__)
    parser.add_argument("--seeds", type=seed_range, default=range(1000), metavar="A:B", help="from A up to B, or one")
    parser.add_argument("--check", nargs="+", choices=CHECKS, default=DEFAULT_CHECKS, help="default: %(default)s")
    parser.add_argument("--steps", nargs="+", choices=steps, default=list(steps), metavar="STEP", help="of %(choices)s")
    parser.add_argument("--show", type=int, default=10, metavar="N", help="faults to shrink; the rest get one line")
    options = parser.parse_args()
    if not (program := shutil.which(os.environ.get("TRUESHAPE", "trueshape"))):
        parser.error("trueshape was not found: run scripts/setup, or set TRUESHAPE")

    chosen = {steps[name]: STEPS[steps[name]] for name in options.steps}
    with Campaign(os.path.abspath(program), options.check, chosen) as campaign:
        for number, (sample, outcome) in enumerate(campaign.faults(options.seeds)):
            brief = f"# {sample.model.graph.name}, {outcome.fault}: {' '.join(outcome.message.split())}"
            print(campaign.describe(sample, outcome) if number < options.show else brief, flush=True)
    print(", ".join(f"{name}: {count}" for name, count in campaign.counts.items()))
    return int(campaign.counts["faults"] > 0)


if __name__ == "__main__":
    sys.exit(main())
