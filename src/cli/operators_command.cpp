#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

#include "api/rules.hpp"
#include "cli/commands.hpp"
#include "cli/job.hpp"
#include "ops/builtin.hpp"
#include "report/json.hpp"
#include "support/text.hpp"

namespace trueshape::cli {

int run_operators(const Arguments& arguments) {
  std::map<std::pair<std::string_view, std::string_view>, std::set<int>> first_opsets;
  const Rules rules = rules_of(arguments);
  for (const infer::Registry* registry : {&ops::builtin_rules(), &api::registry_of(rules)}) {
    for (const auto& [domain, rule] : registry->entries()) {
      first_opsets[{domain.empty() ? "ai.onnx" : domain, rule->name}].insert(rule->since);
    }
  }
  report::Json json = report::Json::array();
  std::string text;
  for (const auto& [op, opsets] : first_opsets) {
    json.push_back({{"domain", op.first}, {"name", op.second}, {"since", opsets}});
    text += fmt::format("{}::{} {}\n", printable(op.first), printable(op.second), fmt::join(opsets, " "));
  }
  print_result(arguments.json ? report::json_text(json) : text);
  return kDone;
}

}  // namespace trueshape::cli
