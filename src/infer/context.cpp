// How a rule starts, ends and fails, and how it sets its outputs.

#include "infer/context.hpp"

#include <fmt/format.h>

#include "infer/engine.hpp"

namespace trueshape::infer {
namespace {

std::string count_text(std::size_t fewest, std::size_t most) {
  if (most == SIZE_MAX) return fmt::format("at least {}", fewest);
  if (fewest == most) return fmt::format("{}", most);
  return fmt::format("{} {} {}", fewest, most == fewest + 1 ? "or" : "to", most);
}

}  // namespace

inline Context::Context(Engine& engine, ir::NodeId node, const Rule& rule, int opset)
    : engine_(engine), analysis_(engine.analysis()), scope_(engine.scope()), rule_(rule), node_(node), opset_(opset) {
  const ir::Node& source = analysis_.model.nodes[node];
  inputs_ = analysis_.model.inputs(source);
  outputs_ = analysis_.model.outputs(source);
  attributes_ = engine.attributes_of(source);
  Type* operand = operands_.extend(inputs_.size());
  for (const ir::ValueId value : inputs_) {
    *operand = value ? analysis_.types[value] : Type{TypeKind::Omitted};
    if (operand->shape != nullptr) operand->shape = analysis_.store.simplified(*operand->shape, scope_.facts);
    ++operand;
  }
  while (!operands_.empty() && operands_.back().kind == TypeKind::Omitted) operands_.pop_back();
}

inline void Context::apply_signature() {
  const auto& [inputs, outputs] = rule_.signature;
  if (operands_.size() < inputs.fewest() || operands_.size() > inputs.most()) {
    fail_on_arity("input", operands_.size(), inputs.fewest(), inputs.most());
  }
  std::array<ElementType, Parameter::kVariables.size()> bound{};
  for (std::size_t index = 0; index < operands_.size(); ++index) {
    const Parameter& parameter = inputs[index];
    const Type& type = operands_[index];
    if (!type.is_tensor()) [[unlikely]] {
      check_other_kind(index);
      continue;
    }
    if (type.element == ElementType::Unknown) continue;
    if (parameter.kind == Parameter::Kind::Variable) {
      const ElementType earlier = std::exchange(bound[parameter.variable], type.element);
      if (earlier == type.element) continue;
      if (earlier != ElementType::Unknown) fail_on_binding(index, earlier);
    }
    if (!parameter.accepts(type.element)) fail_on_element(index);
  }

  // An output that the operator needs may still have no name, so only too many of them are a fault.
  for (std::size_t index = 0; index < outputs_.size(); ++index) {
    if (!outputs_[index]) continue;
    if (index >= outputs.most()) fail_on_arity("output", outputs_.size(), outputs.fewest(), outputs.most());
    const Parameter& parameter = outputs[index];
    if (parameter.kind == Parameter::Kind::Value) continue;
    const bool is_variable = parameter.kind == Parameter::Kind::Variable;
    analysis_.types[outputs_[index]] = {TypeKind::Tensor, is_variable ? bound[parameter.variable] : parameter.element};
  }
}

void Context::run(Engine& engine, ir::NodeId node, const Rule& rule, int opset) {
  Context op(engine, node, rule, opset);
  op.apply_signature();
  rule.infer(op);
}

void Context::check_other_kind(std::size_t index) {
  const Parameter& parameter = rule_.signature.inputs[index];
  const TypeKind kind = operands_[index].kind;
  if (kind == TypeKind::Omitted && !parameter.is_optional) {
    fail(Code::WrongArity, fmt::format("input {} may not be left out", index));
  }
  const bool is_given = kind != TypeKind::Omitted && kind != TypeKind::Unknown;
  if (is_given && parameter.kind != Parameter::Kind::Value) fail_on_type(index, "a tensor");
}

void Context::set_output(std::size_t index, DimSpan dims) {
  if (!has_output(index)) return;
  const Shape* shape = store().shape(dims);
  if (shape == nullptr || shape->has_negative) [[unlikely]] {
    refuse_negative(index, dims);
  }
  Type& type = analysis_.types[outputs_[index]];
  if (type.kind == TypeKind::Unknown) type.kind = TypeKind::Tensor;
  type.shape = shape;
  if (shape != nullptr && shape->has_unknown) set_type(index, type);
}

void Context::refuse_negative(std::size_t index, DimSpan dims) {
  for (const Dim dim : dims) {
    if (dim.is_constant() && dim.value() < 0) {
      fail(Code::InvalidOperand, fmt::format("output {} would have the size {}", index, dim.value()));
    }
  }
}

void Context::set_type(std::size_t index, const Type& type) {
  if (!has_output(index)) return;
  analysis_.types[outputs_[index]] = engine_.with_symbols(type, {Origin::Cause::Lost, node_, outputs_[index]}, scope_);
}

Dim Context::size_from_data(Dim lowest, Dim highest) {
  if (proves(lowest == highest)) return highest;
  const Dim size = engine_.add_symbol(
      {Origin::Cause::Data, node_, has_output(0) ? outputs_[0] : ir::ValueId(), 0, false, highest}, scope_);
  if (lowest.is_known()) facts().assume(lowest <= size);
  if (highest.is_known()) facts().assume(size <= highest);
  return size;
}

Diagnostic Context::diagnostic(Code code, std::string message, Axis one, Axis other) const {
  return {.code = code,
          .node = node_,
          .tensor = has_output(0) ? outputs_[0] : ir::ValueId(),
          .message = std::move(message),
          .operands = {operands_.begin(), operands_.end()},
          .marks = {one, other}};
}

void Context::warn(Code code, std::string message) {
  Diagnostic warning = diagnostic(code, std::move(message), {}, {});
  warning.severity = Severity::Warning;
  engine_.report(std::move(warning));
}

void Context::stop() { throw Stop(); }

void Context::fail(Diagnostic fault) {
  engine_.report(std::move(fault));
  // With no shape on them, nothing downstream can fail for the same cause.
  for (const ir::ValueId output : outputs_) {
    if (output) analysis_.types[output] = {analysis_.types[output].kind, analysis_.types[output].element};
  }
  stop();
}

void Context::fail(Code code, std::string message, Axis one, Axis other) {
  fail(diagnostic(code, std::move(message), one, other));
}

void Context::fail_on_axis(std::int64_t axis, std::size_t rank) {
  fail(Code::InvalidRank, fmt::format("there is no axis {} in a tensor of rank {}", axis, rank));
}

void Context::fail_on_rank(std::size_t index, std::size_t lowest, std::size_t highest) {
  fail(Code::InvalidRank,
       fmt::format("the rank of input {} must be {}, but it is {}", index, count_text(lowest, highest), rank(index)),
       Axis::whole(index));
}

void Context::fail_on_arity(std::string_view what, std::size_t count, std::size_t fewest, std::size_t most) {
  fail(Code::WrongArity,
       fmt::format("the number of {}s must be {}, but it is {}", what, count_text(fewest, most), count));
}

void Context::fail_on_binding(std::size_t index, ElementType bound) {
  const auto& inputs = rule_.signature.inputs;
  std::size_t first = 0;
  while (inputs[first].variable != inputs[index].variable || element_type(first) != bound) ++first;
  fail_on_type(index, fmt::format("{}, like input {}", name_of(bound), first), Axis::whole(first));
}

void Context::fail_on_element(std::size_t index) {
  const Parameter& parameter = rule_.signature.inputs[index];
  if (parameter.must_be_floating()) fail_on_type(index, "of a floating type");
  fail_on_type(index, parameter.must_be_integer() ? "of an integer type" : name_of(parameter.element));
}

void Context::fail_on_type(std::size_t index, std::string_view expected, Axis other) {
  const std::string_view actual = input(index).is_tensor() ? name_of(element_type(index)) : "no tensor";
  fail(Code::ElementTypeConflict, fmt::format("input {} must be {}, but it is {}", index, expected, actual),
       Axis::whole(index), other);
}

}  // namespace trueshape::infer
