#include "report/batch.hpp"

#include <fmt/format.h>

#include <array>

#include "report/names.hpp"
#include "report/type_text.hpp"
#include "support/text.hpp"

namespace trueshape::report {
namespace {

using Cause = batch::Obstacle::Cause;

std::string factor_text(const infer::Analysis& analysis, sym::Dim factor) {
  const std::string text = dim_text(analysis, factor);
  return text.find_first_of(" /") == std::string::npos ? text : "(" + text + ")";
}

}  // namespace

BatchReport batch_report(const infer::Analysis& analysis, const batch::Tracking& tracking) {
  const ir::Model& model = analysis.model;
  if (tracking.inputs.axes.empty()) return {};
  BatchReport report{.size = dim_text(analysis, tracking.size)};
  for (ir::ValueId id{0}; id.index < tracking.values.size(); ++id.index) {
    const auto& [holds_samples, place] = tracking.values[id];
    if (!holds_samples && !place) continue;
    const ir::Value& value = model.values[id];
    report.tensors.push_back(
        {std::string(value.name), value.graph == model.main ? "" : graph_text(model, value.graph)});
    if (!place) continue;
    report.tensors.back().place = {place->axis, dim_text(analysis, place->outer), dim_text(analysis, place->inner)};
  }
  for (const batch::Obstacle& obstacle : tracking.obstacles) {
    const std::string_view name = obstacle.node ? model.nodes[obstacle.node].name : std::string_view();
    report.obstacles.push_back({std::string(code_of(obstacle)), std::string(name), obstacle_text(model, obstacle)});
  }
  return report;
}

std::string place_text(const infer::Analysis& analysis, const batch::Carrier& carrier) {
  if (!carrier.place) return carrier.holds_samples ? "unknown" : "";
  const auto [axis, outer, inner] = *carrier.place;
  if (carrier.place->is_whole_axis()) return fmt::format("axis {}", axis);
  return fmt::format("axis {} as {}batch{}", axis, outer.is(1) ? "" : factor_text(analysis, outer) + " x ",
                     inner.is(1) ? "" : " x " + factor_text(analysis, inner));
}

std::string_view code_of(const batch::Obstacle& obstacle) {
  constexpr std::array kCodes = {"unknown-axes",   "mixes-samples", "batch-spread",
                                 "batch-conflict", "slices-differ", "samples-interleaved"};
  return kCodes.at(static_cast<std::size_t>(obstacle.cause));
}

std::string reason_text(const ir::Model& model, const batch::Obstacle& obstacle) {
  const std::string tensor = obstacle.tensor ? in_quotes(model.values[obstacle.tensor].name) : "";
  switch (obstacle.cause) {
    case Cause::Unknown:
      return "what it does with the batch is not known";
    case Cause::Mixes:
      return "it works across the batch, and so may mix samples";
    case Cause::Spreads:
      return "the batch does not stay within one axis";
    case Cause::Disagrees:
      return obstacle.tensor ? fmt::format("the batch of the input {} may differ from that of the first", tensor)
                             : "its operands have the batch in different places";
    case Cause::Differs:
      return fmt::format("{} is not proved to be the same for every sample", tensor);
    case Cause::Interleaves:
      break;
  }
  return fmt::format("the output {} would hold the samples interleaved", tensor);
}

std::string obstacle_text(const ir::Model& model, const batch::Obstacle& obstacle) {
  return (obstacle.node ? node_text(model, obstacle.node) + ": " : "") + reason_text(model, obstacle);
}

}  // namespace trueshape::report
