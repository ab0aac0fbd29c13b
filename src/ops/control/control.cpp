#include "ops/control/control.hpp"

#include <fmt/format.h>

#include "ops/builtin.hpp"
#include "symbolic/divisors.hpp"

namespace trueshape::ops {

ir::GraphId body_of(Context& op, std::string_view name, std::size_t inputs, std::size_t extra_outputs) {
  const ir::GraphId body = op.attribute(name, ir::AttributeKind::Graph).graph;
  if (!body) op.fail(Code::MissingAttribute, fmt::format("the attribute '{}' holds no graph", name));
  const std::size_t own_inputs = op.engine().parameters_of(body).size();
  const std::size_t own_outputs = op.engine().analysis().model.graphs[body].outputs.size();
  const std::size_t outputs = op.output_count() + extra_outputs;
  if (own_inputs != inputs || own_outputs < outputs) {
    op.fail(Code::WrongArity, fmt::format("'{}' must have {} inputs and {} outputs, but it has {} and {}", name, inputs,
                                          outputs, own_inputs, own_outputs));
  }
  return body;
}

Dim truth_of(Context& op, const Type& condition) {
  const std::optional<DimSpan> elements = op.elements(condition, 1);
  return elements && elements->size() == 1 ? elements->front() : Dim::unknown();
}

Dim OuterSymbols::outside(Dim dim) const {
  if (!dim.is_formula()) return dim;
  dim = sym::without_internal_symbols(dim);
  const SmallVector<sym::SymbolId> symbols = sym::symbols_in(dim);
  if (!symbols.empty() && symbols.back().index >= count_) return Dim::unknown();
  return sym::with_nonzero_divisors(dim, facts_);
}

void note_result_hazard(Context& op, Hazard::Kind kind, ir::GraphId body, std::size_t output) {
  infer::Analysis& analysis = op.engine().analysis();
  note_hazard(analysis, op.engine().scope(), {kind, op.node(), analysis.model.graphs[body].outputs[output].value});
}

void adopt(Context& op, infer::Requirement requirement, const sym::Condition& condition) {
  requirement.condition = condition;
  if (op.engine().impose(requirement)) return;
  op.engine().report({.code = requirement.reason.code,
                      .node = requirement.node,
                      .message = std::string(requirement.reason.text),
                      .refuted = condition,
                      .marks = requirement.marks,
                      .calls = {op.node()}});
  Context::stop();
}

void add_control_rules(Registry& registry) {
  add_branch_rules(registry);
  add_loop_rules(registry);
  add_sequence_rules(registry);
  add_optional_rules(registry);
}

}  // namespace trueshape::ops
