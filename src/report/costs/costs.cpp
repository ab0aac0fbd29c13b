#include "report/costs/costs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "report/check/check.hpp"
#include "report/costs/example.hpp"
#include "report/costs/fit.hpp"
#include "report/costs/omissions.hpp"
#include "report/costs/peaks.hpp"
#include "report/location.hpp"
#include "report/names.hpp"
#include "report/type_text.hpp"
#include "symbolic/printer.hpp"
#include "trueshape/error.hpp"

namespace trueshape::report {
namespace {

using sym::Dim;
using sym::Tally;

Amount amount_of(Dim dim) {
  return {sym::to_string(dim), dim.is_constant() ? std::optional(dim.value()) : std::nullopt};
}

Amount amount_of(const Tally& tally) {
  const Dim whole = tally.dim();
  return whole.is_known() ? amount_of(whole) : Amount{sym::to_string(tally)};
}

std::vector<ir::ConstantId> stored_tensors(const ir::Model& model) {
  std::vector<ir::ConstantId> tensors;
  for (const ir::Graph& graph : model.graphs) {
    for (const ir::ValueId value : graph.initializers) tensors.push_back(model.values[value].initializer);
  }
  for (const ir::Node& node : model.nodes) {
    if (const ir::Operator& op = model.operators[node.op]; !op.domain.empty() || op.name != "Constant") continue;
    for (const ir::Attribute& attribute : model.attributes(node)) {
      if (attribute.tensor) tensors.push_back(attribute.tensor);
    }
  }
  return tensors;
}

void add_to(std::int64_t& total, Dim more) {
  const Dim sum = more + total;
  if (!sum.is_constant()) throw FileError("the model's parameters are too many to count in 64 bits");
  total = sum.value();
}

void add_parameters(const ir::Model& model, CostReport& report) {
  std::map<ElementType, ParameterGroup> groups;
  for (const ir::ConstantId id : stored_tensors(model)) {
    const ir::Constant& tensor = model.constants[id];
    Dim elements = 1;
    for (const std::int64_t size : model.dims(tensor)) elements = elements * size;
    ParameterGroup& group = groups.try_emplace(tensor.element, ParameterGroup{tensor.element}).first->second;
    ++group.tensors;
    add_to(group.elements, elements);
    add_to(report.parameter_count, elements);
    if (bit_width(tensor.element) == 0) continue;
    add_to(group.bytes.emplace(group.bytes.value_or(0)), bytes_of(elements, tensor.element));
    add_to(report.parameter_bytes, bytes_of(elements, tensor.element));
  }
  for (const auto& [element, group] : groups) report.parameters.push_back(group);
  std::ranges::stable_sort(report.parameters, std::greater(), &ParameterGroup::bytes);
}

void add_multiplies(const Measurement& measurement, CostReport& report) {
  struct Group {
    ir::NodeId first;
    std::size_t nodes = 0;
    Tally count;
  };
  const ir::Model& model = measurement.analysis->model;
  Store<ir::Operator, Group> groups(model.operators.size());
  Tally total;
  for (const Step& step : measurement.schedule.steps) {
    if (step.multiplies.is(0)) continue;
    Group& group = groups[model.nodes[step.node].op];
    if (group.nodes++ == 0) group.first = step.node;
    group.count.add(step.multiplies);
    total.add(step.multiplies);
  }
  std::ranges::stable_sort(groups, std::greater(),
                           [&](const Group& group) { return weight_of(group.count, measurement.example); });
  for (const Group& group : groups) {
    if (group.first)
      report.operators.push_back({operator_text(model, group.first), group.nodes, amount_of(group.count)});
  }
  report.multiply_accumulates = amount_of(total);
}

std::vector<LiveTensor> live_at(const Measurement& measurement, std::uint32_t step) {
  std::vector<const Buffer*> buffers;
  for (const Buffer& buffer : measurement.schedule.buffers) {
    if (buffer.first <= step && step <= buffer.last) buffers.push_back(&buffer);
  }
  std::ranges::stable_sort(buffers, std::greater(), [&](const Buffer* buffer) {
    return sym::evaluate(buffer->bytes.dim, measurement.example).value_or(INT64_MAX);
  });
  const infer::Analysis& analysis = *measurement.analysis;
  std::vector<LiveTensor> tensors;
  tensors.reserve(buffers.size());
  for (const Buffer* buffer : buffers) {
    tensors.push_back({std::string(analysis.model.values[buffer->value].name), type_text(analysis, buffer->type),
                       amount_of(buffer->bytes.dim), buffer->bytes.exactness == Exactness::Exact});
  }
  return tensors;
}

void add_peaks(const Measurement& measurement, std::span<const Peak> peaks, CostReport& report) {
  std::vector<std::string> formulas;
  for (const Peak& peak : peaks) {
    const Step& step = measurement.schedule.steps[peak.step];
    Moment& moment = report.peak_candidates.emplace_back(Moment{std::nullopt, amount_of(peak.bytes)});
    if (step.node) moment.node = locate(measurement.analysis->model, step.node, {&step.call, step.call ? 1U : 0U});
    formulas.push_back(moment.bytes.formula);
  }
  report.peak_bytes =
      peaks.size() == 1 ? report.peak_candidates[0].bytes : Amount{fmt::format("max({})", fmt::join(formulas, ", "))};
  report.live_at_peak = live_at(measurement, peaks.front().step);
}

}  // namespace

Measurement::Measurement(const ir::Model& model, const Options& options, const infer::Registry& rules)
    : analysis(infer::analyze(model, options, rules, infer::Purpose::Costs)),
      checked(check(*analysis, options)),
      conditions(conditions_on_inputs(*analysis)),
      example(example_sizes(*analysis, conditions)),
      schedule(schedule_of(*analysis, example)) {}

CostReport costs_of(const Measurement& measurement, const std::optional<Budget>& budget) {
  infer::Analysis& analysis = *measurement.analysis;
  const std::vector<Peak> peaks = peaks_of(measurement.schedule, analysis.main.facts, measurement.example);
  CostReport report;
  add_omissions(analysis.model, measurement.schedule, report);
  add_parameters(analysis.model, report);
  add_multiplies(measurement, report);
  add_peaks(measurement, peaks, report);
  if (budget) report.fit = fit(analysis, measurement.conditions, peaks, report.parameter_bytes, *budget);
  return report;
}

}  // namespace trueshape::report
