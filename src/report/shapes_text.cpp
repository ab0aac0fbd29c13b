#include "report/shapes_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "report/batch.hpp"
#include "report/names.hpp"
#include "report/summary.hpp"
#include "report/type_text.hpp"
#include "support/text.hpp"

namespace trueshape::report {
namespace {

using batch::Tracking;
using infer::Analysis;

constexpr std::size_t kMaxNameColumn = 48;
constexpr std::size_t kMaxBriefRows = 10;

struct Row {
  std::string name;
  std::string text;
};

std::string section(std::string_view title, const std::vector<Row>& rows, std::size_t most = SIZE_MAX) {
  if (rows.empty()) return {};
  const std::span<const Row> shown = std::span(rows).first(std::min(rows.size(), most));
  std::size_t width = 0;
  for (const Row& row : shown) width = std::max(width, std::min(row.name.size(), kMaxNameColumn));
  std::string text = fmt::format("{}\n", title);
  for (const Row& row : shown) fmt::format_to(std::back_inserter(text), "  {:<{}}  {}\n", row.name, width, row.text);
  if (shown.size() < rows.size()) text += fmt::format("  and {} more, which -v lists\n", rows.size() - shown.size());
  return text;
}

std::string value_section(const Analysis& analysis, const Tracking* tracking, std::string_view title,
                          const std::vector<ir::ValueId>& values, std::size_t most = SIZE_MAX) {
  std::vector<Row> rows;
  rows.reserve(values.size());
  for (const ir::ValueId value : values) {
    const infer::Type& type = analysis.types[value];
    const std::string elements = elements_text(analysis, type);
    rows.push_back({printable(analysis.model.values[value].name),
                    type_text(analysis, type) + (elements.empty() ? "" : " = " + elements)});
    const std::string place = tracking != nullptr ? place_text(analysis, tracking->values[value]) : "";
    if (!place.empty()) rows.back().text += "  batch: " + place;
  }
  return section(title, rows, most);
}

std::vector<ir::ValueId> inputs_of(const ir::Model& model, ir::GraphId graph) {
  std::vector<ir::ValueId> values;
  for (const ir::Declaration& input : model.graphs[graph].inputs) {
    if (input.value && !model.values[input.value].initializer) values.push_back(input.value);
  }
  return values;
}

void add_node_outputs(const Analysis& analysis, ir::GraphId graph, std::vector<ir::ValueId>& values) {
  for (const ir::NodeId node : analysis.nodes_in_order(graph)) {
    for (const ir::ValueId output : analysis.model.outputs(analysis.model.nodes[node])) {
      if (output) values.push_back(output);
    }
  }
}

std::string inner_sections(const Analysis& analysis, const Tracking* tracking,
                           const std::vector<ir::ValueId>& outputs) {
  const ir::Model& model = analysis.model;
  std::vector<ir::ValueId> inner;
  add_node_outputs(analysis, model.main, inner);
  const std::set<ir::ValueId> listed_later(outputs.begin(), outputs.end());
  std::erase_if(inner, [&](ir::ValueId value) { return listed_later.contains(value); });
  std::string text = value_section(analysis, tracking, "initializers", model.graphs[model.main].initializers) +
                     value_section(analysis, tracking, "tensors", inner);
  for (ir::GraphId graph{0}; graph.index < analysis.was_visited.size(); ++graph.index) {
    if (!analysis.was_visited[graph.index]) continue;
    std::vector<ir::ValueId> values = inputs_of(model, graph);
    add_node_outputs(analysis, graph, values);
    text += value_section(analysis, tracking, graph_text(model, graph), values);
  }
  return text;
}

std::vector<Row> new_names(const Analysis& analysis, const Summary& summary) {
  std::vector<Row> rows;
  for (const infer::InputDim& dim : analysis.input_dims) {
    if (!dim.was_renamed || !dim.dim.is_formula()) continue;
    const std::string input = in_quotes(analysis.model.values[dim.input].name);
    const std::string before = dim.original.empty() ? "had no name" : "was " + in_quotes(dim.original);
    rows.push_back({std::string(dim.name), fmt::format("axis {} of the input {}, which {}", dim.axis, input, before)});
  }
  for (const FreshSize& size : summary.fresh_sizes) {
    std::string bounds = size.lowest > 0 ? fmt::format("; at least {}", size.lowest) : "";
    if (!size.highest.empty()) bounds += "; at most " + size.highest;
    rows.push_back({size.name, size.meaning + bounds});
  }
  return rows;
}

std::string obstacles_text(const ir::Model& model, const Tracking* tracking) {
  if (tracking == nullptr || tracking->obstacles.empty()) return {};
  std::string text = "samples are not proved to stay apart\n";
  for (const batch::Obstacle& obstacle : tracking->obstacles) text += "  " + obstacle_text(model, obstacle) + "\n";
  return text;
}

std::string counts_text(const Analysis& analysis, const Summary& summary) {
  std::string text =
      fmt::format("{} value{}: {} resolved", summary.values, summary.values == 1 ? "" : "s", summary.resolved);
  if (summary.sized_by_data > 0) text += fmt::format(", {} sized by data", summary.sized_by_data);
  if (summary.first_loss) {
    text +=
        fmt::format(", {} unresolved\nfirst cause: {}", summary.unresolved, blame_text(analysis, *summary.first_loss));
  }
  return text + "\n";
}

}  // namespace

std::string shapes_text(const Analysis& analysis, bool every_tensor, const Tracking* tracking) {
  const ir::Model& model = analysis.model;
  std::vector<ir::ValueId> outputs;
  for (const ir::Declaration& output : model.graphs[model.main].outputs) {
    if (output.value) outputs.push_back(output.value);
  }
  const Summary summary = summarize(analysis);
  const std::size_t most = every_tensor ? SIZE_MAX : kMaxBriefRows;
  return value_section(analysis, tracking, "inputs", inputs_of(model, model.main)) +
         (every_tensor ? inner_sections(analysis, tracking, outputs) : "") +
         value_section(analysis, tracking, "outputs", outputs) +
         section("new names", new_names(analysis, summary), most) +
         value_section(analysis, tracking, "taken from the model's declarations, with all that follows from them",
                       analysis.trusted, most) +
         obstacles_text(model, tracking) + counts_text(analysis, summary);
}

}  // namespace trueshape::report
