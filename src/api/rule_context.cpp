// The context of the built-in rules, with its dims turned into text and back.

#include <fmt/format.h>

#include <algorithm>

#include "api/formula_text.hpp"
#include "api/rules.hpp"
#include "api/stored.hpp"
#include "infer/context.hpp"
#include "infer/engine.hpp"
#include "report/names.hpp"
#include "symbolic/printer.hpp"
#include "wire/fields.hpp"

namespace trueshape {

struct RuleContext::State {
  explicit State(infer::Context& op) : op(op), analysis(op.engine().analysis()) {}

  // Sizes from the data have no name yet, so the formula is printed with stand-ins.
  Dim to_public(sym::Dim dim) {
    const sym::Dim shown = sym::substitute(op.facts().present(dim), [&](sym::SymbolId id) { return stand_in(id); });
    Dim result = Dim::from_text(sym::to_string(shown));
    if (shown.is_formula()) originals.emplace(result.text(), dim);
    return result;
  }

  Shape to_public(infer::DimSpan dims) {
    Shape shape;
    for (const sym::Dim dim : dims) shape.push_back(to_public(dim));
    return shape;
  }

  sym::Dim to_engine(const Dim& dim) const {
    const auto original = originals.find(dim.text());
    return original != originals.end() ? original->second : api::read_dim(dim, resolver());
  }

  infer::Dims to_engine(const Shape& shape) const {
    infer::Dims dims;
    for (const Dim& dim : shape) dims.push_back(to_engine(dim));
    return dims;
  }

  sym::Resolver resolver() const {
    return [this](std::string_view name) -> std::optional<sym::Dim> {
      if (const auto original = originals.find(name); original != originals.end()) return original->second;
      const infer::InputDim* input = analysis.find_input_dim(name);
      return input != nullptr ? std::optional(input->dim) : std::nullopt;
    };
  }

  sym::Dim stand_in(sym::SymbolId id) {
    const auto [entry, is_new] = stand_ins.try_emplace(id);
    if (!is_new) return entry->second;
    const sym::Symbol& symbol = analysis.algebra[id];
    std::string name(symbol.name);
    if (symbol.kind != sym::SymbolKind::Input) {
      name = fmt::format("size_{}", id.index);
      while (analysis.find_input_dim(name) != nullptr) name += '_';
    }
    // A rule takes every name for a size, so it is not shown a number that may be negative.
    if (symbol.is_signed && !op.proves(symbol.dim >= 0)) return entry->second;
    const std::string& kept = originals.emplace(std::move(name), symbol.dim).first->first;
    return entry->second = algebra[algebra.add_symbol(kept, sym::SymbolKind::Input)].dim;
  }

  bool takes_elements(std::size_t index, std::size_t count, bool are_reals) const {
    if (!op.has_output(index)) return false;
    const infer::Type& type = op.output(index);
    const bool fits =
        are_reals ? is_floating(type.element) : is_integer(type.element) || type.element == ElementType::Bool;
    if (!fits || type.shape == nullptr || !type.shape->count.is(count)) {
      throw UsageError(fmt::format("{} {} do not fit the element type and shape of tensor {}", count,
                                   are_reals ? "floats" : "integers", index));
    }
    return count <= infer::kMaxElements;
  }

  infer::Context& op;
  const infer::Analysis& analysis;
  std::map<std::string, sym::Dim, std::less<>> originals;  // by the text that the rule was given
  sym::Algebra algebra;
  std::map<sym::SymbolId, sym::Dim> stand_ins;
};

void api::run_rule(const std::function<void(RuleContext&)>& rule, infer::Context& op) {
  RuleContext::State state(op);
  RuleContext context(state);
  rule(context);
}

int RuleContext::opset() const { return state_.op.opset(); }

std::string RuleContext::label() const { return report::node_text(state_.analysis.model, state_.op.node()); }

std::string_view RuleContext::proto() const {
  const std::string_view field = state_.analysis.model.nodes[state_.op.node()].field;
  return field.empty() ? field : wire::text_field(field, wire::key_of(field));
}

std::size_t RuleContext::input_count() const { return state_.op.input_count(); }
bool RuleContext::has_input(std::size_t index) const { return state_.op.has_input(index); }
ElementType RuleContext::element_type(std::size_t index) const { return state_.op.element_type(index); }
bool RuleContext::has_rank(std::size_t index) const { return state_.op.has_rank(index); }
Shape RuleContext::shape(std::size_t index) { return state_.to_public(state_.op.shape(index)); }

Shape RuleContext::shape(std::size_t index, std::size_t rank) {
  if (rank > infer::kMaxRank) throw UsageError(fmt::format("a rank may be at most {}", infer::kMaxRank));
  return state_.to_public(state_.op.shape_of_rank(index, rank));
}

std::optional<std::vector<Dim>> RuleContext::elements(std::size_t index) {
  if (is_floating(element_type(index))) return std::nullopt;
  if (const std::optional<infer::DimSpan> known = state_.op.elements(index)) return state_.to_public(*known);
  const sym::Dim count = state_.op.count(index);
  if (!count.is_constant() || static_cast<std::size_t>(count.value()) > infer::kMaxElements) return std::nullopt;
  return std::vector<Dim>(count.value());
}

std::optional<Attribute::Value> RuleContext::attribute(std::string_view name) const {
  const ir::Attribute* found = state_.op.attribute(name);
  if (found == nullptr) return std::nullopt;
  return found->tensor ? api::copied_tensor(state_.analysis.model, found->tensor) : api::plain_value(*found);
}

std::int64_t RuleContext::int_attribute(std::string_view name, std::optional<std::int64_t> fallback) {
  return fallback ? state_.op.int_attribute(name, *fallback) : state_.op.int_attribute(name);
}

void RuleContext::require(const Condition& condition, std::string_view reason) {
  if (!condition.is_known()) return;
  for (const sym::Condition& part : api::read_conditions(condition, state_.resolver())) {
    state_.op.require(part, {infer::Code::DimConflict, reason});
  }
}

bool RuleContext::proves(const Condition& condition) {
  return condition.is_known() &&
         std::ranges::all_of(api::read_conditions(condition, state_.resolver()), [&](const sym::Condition& part) {
           return state_.op.facts().decide(part) == sym::Truth::True;
         });
}

Shape RuleContext::broadcast(const Shape& one, const Shape& other) {
  const infer::Dims first = state_.to_engine(one);
  const infer::Dims second = state_.to_engine(other);
  return state_.to_public(state_.op.broadcast(infer::DimSpan(first), infer::DimSpan(second)));
}

Dim RuleContext::size_from_data(const Dim& lowest, const Dim& highest) {
  return state_.to_public(state_.op.size_from_data(state_.to_engine(lowest), state_.to_engine(highest)));
}

void RuleContext::fail(std::string message) { state_.op.fail(infer::Code::InvalidOperand, std::move(message)); }

std::size_t RuleContext::output_count() const { return state_.op.output_count(); }

void RuleContext::set_output(std::size_t index, ElementType element, const std::optional<Shape>& shape) {
  state_.op.set_type(index, {ir::TypeKind::Tensor, element});
  if (shape) state_.op.set_output(index, state_.to_engine(*shape));
}

void RuleContext::set_output_like(std::size_t index, std::size_t input) {
  if (!has_input(input)) return;
  // The elements are not the input's, unless the rule says so.
  state_.op.set_type(index, state_.op.store().map_dims(state_.op.input(input), std::identity()));
}

void RuleContext::set_elements(std::size_t index, const std::vector<Dim>& elements) {
  if (state_.takes_elements(index, elements.size(), false)) state_.op.set_elements(index, state_.to_engine(elements));
}

void RuleContext::set_reals(std::size_t index, const std::vector<double>& elements) {
  if (!state_.takes_elements(index, elements.size(), true)) return;
  const ElementType type = state_.op.output(index).element;
  if (type != ElementType::Float && type != ElementType::Double) return;
  infer::Dims handles;
  for (const double element : elements) {
    const double rounded = type == ElementType::Float ? static_cast<float>(element) : element;
    handles.push_back(state_.op.store().handle({infer::Real::Kind::Number, rounded}));
  }
  state_.op.set_elements(index, handles);
}

}  // namespace trueshape
