#include "report/summary.hpp"

#include <fmt/format.h>

#include <set>

#include "report/names.hpp"
#include "report/type_text.hpp"
#include "support/text.hpp"

namespace trueshape::report {
namespace {

using infer::Analysis;
using infer::Origin;

std::string meaning_of(const Analysis& analysis, const Origin& origin) {
  const std::string node = origin.node ? node_text(analysis.model, origin.node) : "";
  const std::string value = origin.value ? in_quotes(analysis.model.values[origin.value].name) : "";
  if (origin.cause == Origin::Cause::Data) return origin.node ? "from the data, at " + node : "the length of " + value;
  if (origin.cause == Origin::Cause::Declared) return "declared for " + value;
  if (origin.cause != Origin::Cause::Element) return fmt::format("axis {} of {}", origin.axis, value);
  return fmt::format("{}element {} of {}", origin.is_derived ? "computed from " : "", origin.axis, value);
}

FreshSize describe(const Analysis& analysis, sym::SymbolId symbol) {
  const Origin& origin = analysis.origins[symbol];
  const sym::Interval bounds = analysis.main.facts.bounds(analysis.algebra[symbol].dim);
  FreshSize size{std::string(analysis.algebra[symbol].name), meaning_of(analysis, origin),
                 std::max<std::int64_t>(bounds.low, 0)};
  if (analysis.stated(origin.highest).is_known()) {
    size.highest = dim_text(analysis, origin.highest);
  } else if (bounds.high != sym::Interval::kNoHigh) {
    size.highest = std::to_string(bounds.high);
  }
  return size;
}

void add_fresh_symbols(const Analysis& analysis, const infer::Type& type, std::set<sym::SymbolId>& symbols) {
  if (type.container != nullptr) add_fresh_symbols(analysis, type.container->item, symbols);
  for (const sym::Dim dim : type.shape != nullptr ? type.shape->dims : infer::DimSpan()) {
    for (const sym::SymbolId symbol : sym::symbols_in(analysis.stated(dim))) {
      if (analysis.algebra[symbol].kind == sym::SymbolKind::Fresh) symbols.insert(symbol);
    }
  }
}

}  // namespace

std::vector<ir::GraphId> graphs_that_run(const Analysis& analysis) {
  const ir::Model& model = analysis.model;
  std::vector<ir::GraphId> graphs = {model.main};
  for (ir::GraphId graph{0}; graph.index < analysis.was_visited.size(); ++graph.index) {
    if (analysis.was_visited[graph.index] && !ir::is_in_function(model, graph)) graphs.push_back(graph);
  }
  return graphs;
}

Summary summarize(const Analysis& analysis) {
  const ir::Model& model = analysis.model;
  Summary summary;
  std::set<sym::SymbolId> fresh;
  for (const ir::GraphId graph : graphs_that_run(analysis)) {
    for (const ir::NodeId node : analysis.nodes_in_order(graph)) {
      for (const ir::ValueId value : model.outputs(model.nodes[node])) {
        if (!value) continue;
        const Resolution resolution = resolution_of(analysis, analysis.types[value]);
        ++summary.values;
        ++(resolution == Resolution::Resolved     ? summary.resolved
           : resolution == Resolution::Unresolved ? summary.unresolved
                                                  : summary.sized_by_data);
        if (resolution != Resolution::Resolved) add_fresh_symbols(analysis, analysis.types[value], fresh);
        if (resolution == Resolution::Unresolved && !summary.first_loss) summary.first_loss = blame(analysis, value);
      }
    }
  }
  for (const sym::SymbolId symbol : fresh) summary.fresh_sizes.push_back(describe(analysis, symbol));
  return summary;
}

}  // namespace trueshape::report
