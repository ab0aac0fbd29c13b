// Gives an operator of your own a rule. Usage: custom_operator MODEL

#include <iostream>
#include <trueshape/trueshape.hpp>

namespace {

void pair(trueshape::RuleContext& op) {
  const trueshape::Shape x = op.shape(0, /*rank=*/3);
  const std::int64_t group = op.int_attribute("group", 2);
  op.require(x[1] % group == 0, "the length must be whole groups");
  op.set_output(0, op.element_type(0), {{x[0], x[1] / group, group * x[2]}});
}

}  // namespace

int main(int count, char** words) {
  if (count != 2) return 2;
  try {
    trueshape::Rules rules;
    rules.add("my.domain", "Pair", /*since=*/1, pair);
    trueshape::Inference inference(trueshape::Model::load(words[1]), {}, rules);
    std::cout << "pairs: " << inference.value("pairs").type.text << '\n';
    for (const trueshape::SizeRequirement& requirement : inference.check().requirements) {
      std::cout << "requires " << requirement.condition << '\n';
    }
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}
