#include "report/names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/text.hpp"

namespace trueshape::report {
namespace {

std::string qualified_name(const ir::Operator& op) {
  return printable(op.domain.empty() ? std::string(op.name) : fmt::format("{}::{}", op.domain, op.name));
}

// The ids of a graph's nodes ascend, unless it was edited.
std::ptrdiff_t position_of(const std::vector<ir::NodeId>& nodes, ir::NodeId node) {
  const auto guess = std::ranges::lower_bound(nodes, node);
  return (guess != nodes.end() && *guess == node ? guess : std::ranges::find(nodes, node)) - nodes.begin();
}

}  // namespace

std::string operator_text(const ir::Model& model, ir::NodeId node) {
  return qualified_name(model.operators[model.nodes[node].op]);
}

std::string node_text(const ir::Model& model, ir::NodeId node) {
  const ir::Node& source = model.nodes[node];
  if (!source.name.empty()) return fmt::format("{} {}", operator_text(model, node), in_quotes(source.name));
  std::string text =
      fmt::format("{} #{}", operator_text(model, node), position_of(model.graphs[source.graph].nodes, node));
  for (const ir::ValueId output : model.outputs(source)) {
    if (output) return fmt::format("{} (output {})", text, in_quotes(model.values[output].name));
  }
  return text;
}

std::string graph_text(const ir::Model& model, ir::GraphId graph) {
  if (const ir::NodeId owner = model.graphs[graph].owner) {
    for (const ir::Attribute& attribute : model.attributes(model.nodes[owner])) {
      if (attribute.graph == graph) return fmt::format("{} of {}", printable(attribute.name), node_text(model, owner));
    }
    return "a body of " + node_text(model, owner);
  }
  for (const ir::Function& function : model.functions) {
    if (function.body == graph) return "function " + qualified_name(function.op);
  }
  return "the main graph";
}

std::string count_text(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string brief_list(std::span<const std::string> items) {
  constexpr std::size_t kMaxListed = 4;
  return fmt::format("{}{}", fmt::join(items.first(std::min(items.size(), kMaxListed)), ", "),
                     items.size() > kMaxListed ? ", ..." : "");
}

}  // namespace trueshape::report
