// Any text as a file of rules. Each rule that is read is then run on nodes with few and with many inputs.

#include "common.hpp"
#include "ops/rules_file/rules_file.hpp"
#include "trueshape/inference.hpp"

namespace trueshape::fuzz {
namespace {

void run(const ops::CustomRule& rule, const Rules& rules) {
  NodeCall call{.op_type = rule.name, .output_count = 2, .domain = rule.domain};
  for (const Shape& shape : {Shape{Dim("n"), 6, Dim("c")}, Shape{Dim("c"), 5}, Shape{5}}) {
    call.inputs.emplace_back(NodeInput{ElementType::Float, shape});
    try {
      infer_node(call, rules);
    } catch (const ModelError&) {  // NOLINT(bugprone-empty-catch): the node need not fit the rule
    }
    call.output_count = 1;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  Rules rules = Rules::none();
  try {
    rules.parse(text_of(data, size));
  } catch (const FileError&) {
    return 0;
  }
  for (const ops::CustomRule& rule : ops::parse_rules(text_of(data, size), "rules")) run(rule, rules);
  return 0;
}

}  // namespace trueshape::fuzz
