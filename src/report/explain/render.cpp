#include "report/explain/render.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/check/findings_json.hpp"
#include "support/text.hpp"

namespace trueshape::report {
namespace {

constexpr std::size_t kMaxSizeColumn = 32;

std::string place_of(const ExplanationStep& step) {
  return fmt::format("{} of {}", step.place, in_quotes(step.tensor));
}

std::string account_of(const ExplanationStep& step) {
  return step.node ? fmt::format("{}, at {}", step.reason, step.node->label) : step.reason;
}

std::string axis_text(const AxisExplanation& axis) {
  std::size_t column = 0;
  for (const ExplanationStep& step : axis.steps) column = std::max(column, std::min(step.size.size(), kMaxSizeColumn));
  const std::size_t digits = std::to_string(axis.steps.size()).size();
  std::string text = fmt::format("\naxis {} is {}\n", axis.axis, axis.size);
  std::size_t number = 0;
  for (const ExplanationStep& step : axis.steps) {
    text += fmt::format("  ${:<{}}  {:<{}}  {}: {}\n", ++number, digits, step.size, column, place_of(step),
                        account_of(step));
    if (step.node && !step.node->source.empty()) {
      text += fmt::format("{:{}}at {}\n", "", digits + column + 7, step.node->source);
    }
  }
  return text;
}

// A string of the DOT language, with one line for each part.
std::string dot_label(std::initializer_list<std::string_view> lines) {
  std::string label = "\"";
  for (const std::string_view line : lines) {
    if (label.size() > 1) label += "\\n";
    for (const char letter : line) {
      if (letter == '"' || letter == '\\') label += '\\';
      label += letter == '&' ? std::string("&amp;") : std::string(1, letter);
    }
  }
  return label + '"';
}

}  // namespace

std::string explanation_text(const Explanation& explanation) {
  std::string text = fmt::format("{} is {}\n", in_quotes(explanation.tensor), explanation.type);
  for (const AxisExplanation& axis : explanation.axes) text += axis_text(axis);
  if (!explanation.loss.empty()) text += fmt::format("\nthe shape is open: {}\n", explanation.loss);
  if (explanation.lost_at && !explanation.lost_at->source.empty()) text += "  at " + explanation.lost_at->source + "\n";
  return text;
}

Json explanation_json(const Explanation& explanation) {
  Json json = {{"tensor", explanation.tensor}, {"type", explanation.type}, {"axes", Json::array()}, {"loss", nullptr}};
  for (const AxisExplanation& axis : explanation.axes) {
    Json steps = Json::array();
    for (const ExplanationStep& step : axis.steps) {
      steps.push_back({{"tensor", step.tensor},
                       {"place", step.place},
                       {"size", step.size},
                       {"reason", step.reason},
                       {"sources", step.sources}});
      steps.back().update(node_json(step.node));
    }
    json["axes"].push_back({{"axis", axis.axis}, {"size", axis.size}, {"steps", std::move(steps)}});
  }
  if (!explanation.loss.empty()) {
    json["loss"] = node_json(explanation.lost_at);
    json["loss"]["message"] = explanation.loss;
  }
  return json;
}

std::string explanation_dot(const Explanation& explanation) {
  std::string dot = "digraph explanation {\n  node [shape=box];\n";
  dot +=
      fmt::format("  result [style=bold, label={}];\n", dot_label({in_quotes(explanation.tensor), explanation.type}));
  for (const AxisExplanation& axis : explanation.axes) {
    for (std::size_t index = 0; index < axis.steps.size(); ++index) {
      const ExplanationStep& step = axis.steps[index];
      const std::string title = fmt::format("${}: {}", index + 1, step.size);
      dot +=
          fmt::format("  a{}_{} [label={}];\n", axis.axis, index, dot_label({title, place_of(step), account_of(step)}));
      for (const std::size_t source : step.sources)
        dot += fmt::format("  a{0}_{1} -> a{0}_{2};\n", axis.axis, source, index);
    }
    dot += fmt::format("  a{0}_{1} -> result [label=\"axis {0}\"];\n", axis.axis, axis.steps.size() - 1);
  }
  if (!explanation.loss.empty()) {
    dot +=
        fmt::format("  loss [color=red, label={}];\n  loss -> result [style=dashed];\n", dot_label({explanation.loss}));
  }
  return dot + "}\n";
}

}  // namespace trueshape::report
