"""Gives an operator of your own a rule.

Usage: python custom_operator.py MODEL
"""

import sys

import trueshape

rules = trueshape.Rules()


@rules.register("my.domain", "Pair", since=1)
def pair(op: trueshape.Context) -> None:
    batch, length, channels = op.shape(0, rank=3)
    group = op.attribute("group", 2)
    op.require(length % group == 0, "the length must be whole groups")
    op.set_output(0, op.element_type(0), [batch, length // group, group * channels])


inference = trueshape.infer(sys.argv[1], rules=rules)
print(f"pairs: {inference.values['pairs'].type}")
for requirement in inference.requirements:
    print(f"requires {requirement.condition}")
