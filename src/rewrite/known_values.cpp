#include "rewrite/known_values.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "infer/elements.hpp"
#include "rewrite/graphs.hpp"
#include "wire/new_constants.hpp"

namespace trueshape::rewrite {
namespace {

constexpr std::string_view kMoving[] = {"Cast",    "CastLike", "Concat",    "Constant", "Expand",
                                        "Flatten", "Gather",   "Identity",  "Reshape",  "Slice",
                                        "Split",   "Squeeze",  "Transpose", "Unsqueeze"};

// IEEE 754 fixes their results. Sqrt, Pow and Reciprocal are left out, as runtimes approximate them.
constexpr std::string_view kRounding[] = {"Abs", "Add", "Ceil", "Div", "Floor", "Mul", "Neg", "Sub"};

// Runtimes may compute the narrower types in float32, with no rounding between nodes.
bool is_wide(ElementType element) { return element == ElementType::Float || element == ElementType::Double; }

}  // namespace

KnownValues::KnownValues(ir::Model& model, infer::Analysis& analysis)
    : model_(model), analysis_(analysis), is_exact_(analysis.types.size()) {
  find_exact_floats(model.main);
  for (const ir::Function& function : model.functions) find_exact_floats(function.body);
}

void KnownValues::find_exact_floats(ir::GraphId graph) {
  for (const ir::ValueId value : model_.graphs[graph].initializers) {
    is_exact_[value.index] = is_wide(analysis_.types[value].element);
  }
  for (const ir::NodeId node : model_.graphs[graph].nodes) {
    for_each_body(model_, node, [&](ir::GraphId body) { find_exact_floats(body); });
    for (const ir::ValueId output : model_.outputs(model_.nodes[node])) {
      if (output) is_exact_[output.index] = yields_exactly(node, output);
    }
  }
}

bool KnownValues::yields_exactly(ir::NodeId node, ir::ValueId output) const {
  const infer::Type& type = analysis_.types[output];
  if (type.content == nullptr || !is_wide(type.element)) return false;
  const bool only_moves = is_among(model_, node, kMoving);
  if (!only_moves && !is_among(model_, node, kRounding)) return false;
  for (const ir::ValueId input : model_.inputs(model_.nodes[node])) {
    if (input && is_floating(analysis_.types[input].element) && !is_exact_[input.index]) return false;
  }
  // Inference does not follow the sign of a computed zero, and runtimes may flush the tiniest numbers.
  const auto is_certain = [&](sym::Dim handle) {
    const infer::Real real = analysis_.store.real(handle);
    if (real.kind != infer::Real::Kind::Number) return false;
    return real.number == 0 ? only_moves : std::abs(real.number) >= std::numeric_limits<float>::min();
  };
  const std::optional<infer::DimSpan> handles = elements(output);
  return handles && std::ranges::all_of(*handles, is_certain);
}

std::optional<infer::DimSpan> KnownValues::elements(ir::ValueId value) const {
  return infer::settled_elements(analysis_, analysis_.main.facts, analysis_.types[value]);
}

bool KnownValues::has(ir::ValueId value) const {
  if (value.index >= is_exact_.size()) return false;
  return is_floating(analysis_.types[value].element) ? is_exact_[value.index] : elements(value).has_value();
}

ir::ConstantId KnownValues::make_constant(ir::ValueId value) {
  const infer::Type& type = analysis_.types[value];
  infer::Ints dims;
  for (const sym::Dim dim : type.shape->dims) dims.push_back(dim.value());
  const infer::DimSpan known = elements(value).value_or(infer::DimSpan());
  if (is_floating(type.element)) {
    SmallVector<double> numbers;
    for (const sym::Dim handle : known) numbers.push_back(analysis_.store.real(handle).number);
    return wire::make_reals(model_, type.element, dims, numbers);
  }
  infer::Ints numbers;
  for (const sym::Dim element : known) numbers.push_back(element.value());
  return wire::make_integers(model_, type.element, dims, numbers);
}

}  // namespace trueshape::rewrite
