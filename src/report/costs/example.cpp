#include "report/costs/example.hpp"

#include <algorithm>

#include "report/check/requirements.hpp"

namespace trueshape::report {
namespace {

constexpr std::int64_t kImageSide = 224;
constexpr std::int64_t kLength = 128;
constexpr std::size_t kMaxDimsToRaise = 32;

// By the place in which the dim first stands: a batch in front, then lengths, or the sides of an image.
std::int64_t usual_size(const infer::Analysis& analysis, const infer::InputDim& dim) {
  const infer::Shape* shape = analysis.types[dim.input].shape;
  const std::size_t rank = shape != nullptr ? shape->dims.size() : 0;
  const bool is_batch = dim.name.find("batch") != std::string_view::npos || (dim.axis == 0 && rank > 1);
  if (is_batch) return 1;
  return rank == 4 && !dim.may_be_zero ? kImageSide : kLength;
}

}  // namespace

std::vector<sym::Condition> conditions_on_inputs(infer::Analysis& analysis) {
  std::vector<sym::Condition> conditions = analysis.assumptions;
  for (const InputRequirement& requirement : input_requirements(analysis)) conditions.push_back(requirement.condition);
  return conditions;
}

// Where the usual sizes will not do, each dim in turn gets the first size from its usual one up that the model accepts.
sym::Values example_sizes(infer::Analysis& analysis, std::span<const sym::Condition> conditions) {
  sym::Values usual(analysis.algebra.symbol_count(), 1);
  for (const infer::InputDim& dim : analysis.input_dims) {
    if (const sym::SymbolId symbol = sym::as_symbol(dim.dim)) usual[symbol.index] = usual_size(analysis, dim);
  }
  const auto holds = [&](const sym::Condition& condition) { return sym::evaluate(condition, usual).value_or(false); };
  if (std::ranges::all_of(conditions, holds)) return usual;

  std::vector<sym::Condition> settled(conditions.begin(), conditions.end());
  sym::Values sizes =
      sym::find_values(analysis.algebra, settled).value_or(sym::Values(analysis.algebra.symbol_count(), 1));
  const std::span<const infer::InputDim> dims = analysis.input_dims;
  for (const infer::InputDim& dim : dims.first(std::min(dims.size(), kMaxDimsToRaise))) {
    const sym::SymbolId symbol = sym::as_symbol(dim.dim);
    if (!symbol) continue;
    const std::int64_t wanted = std::min(usual_size(analysis, dim), analysis.main.facts.bounds(dim.dim).high);
    if (std::optional<sym::Values> found = sym::find_values(analysis.algebra, settled, dim.dim >= wanted)) {
      sizes = *std::move(found);
      settled.emplace_back(dim.dim == sizes[symbol.index]);
    }
  }
  return sizes;
}

}  // namespace trueshape::report
