#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "cli/commands.hpp"
#include "cli/job.hpp"
#include "ops/builtin.hpp"
#include "report/json.hpp"

namespace trueshape::cli {

int run_operators(const Arguments& arguments) {
  std::map<std::pair<std::string_view, std::string_view>, std::vector<int>> first_opsets;
  for (const auto& [domain, rule] : ops::builtin_rules().entries()) {
    first_opsets[{domain.empty() ? "ai.onnx" : domain, rule->name}].push_back(rule->since);
  }
  report::Json json = report::Json::array();
  std::string text;
  for (const auto& [op, opsets] : first_opsets) {
    json.push_back({{"domain", op.first}, {"name", op.second}, {"since", opsets}});
    text += fmt::format("{}::{} {}\n", op.first, op.second, fmt::join(opsets, " "));
  }
  print_result(arguments.json ? report::json_text(json) : text);
  return kDone;
}

}  // namespace trueshape::cli
