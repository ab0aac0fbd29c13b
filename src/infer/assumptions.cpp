#include "infer/assumptions.hpp"

#include <fmt/format.h>

#include "infer/caches.hpp"
#include "infer/engine.hpp"
#include "infer/input_names.hpp"
#include "support/text.hpp"
#include "symbolic/parser.hpp"
#include "symbolic/printer.hpp"
#include "trueshape/error.hpp"

namespace trueshape::infer {
namespace {

std::vector<sym::Condition> parse(const Analysis& analysis, const std::string& text) {
  sym::Parsed<std::vector<sym::Condition>> parsed = sym::parse_conditions(text, [&](std::string_view name) {
    const InputDim* dim = analysis.find_input_dim(name);
    if (dim == nullptr) throw UsageError(no_such_dim(analysis, name));
    return std::optional(dim->dim);
  });
  if (!parsed.error.empty()) {
    throw UsageError(fmt::format("the assumption {} cannot be read at character {}: {}", in_quotes(text),
                                 parsed.offset + 1, printable(parsed.error)));
  }
  return std::move(parsed.value);
}

// The symbol of `n >= 0`, `n > -1` or `n == 0`. An upper bound holds at 0 too, but does not ask for it.
sym::SymbolId admitted_at_zero(const sym::Comparison& comparison) {
  const auto [left, right, relation] = comparison;
  if (relation == sym::Relation::Equal && right.is(0)) return sym::as_symbol(left);
  const std::int64_t highest = relation == sym::Relation::Below ? -1 : 0;
  const bool is_low = relation != sym::Relation::NotEqual && left.is_constant() && left.value() <= highest;
  return is_low ? sym::as_symbol(right) : sym::SymbolId();
}

void mark_caches(Engine& engine, std::vector<bool>& may_be_zero) {
  for (const auto [value, axis] : find_cache_axes(engine)) {
    const Shape* shape = engine.analysis().types[value].shape;
    const auto rank = static_cast<std::int64_t>(shape != nullptr ? shape->dims.size() : 0);
    for (std::int64_t position = 0; position < rank; ++position) {
      if (axis != CacheAxis::kEvery && axis != position && axis != position - rank) continue;
      if (const sym::SymbolId symbol = sym::as_symbol(shape->dims[position])) may_be_zero[symbol.index] = true;
    }
  }
}

}  // namespace

void assume_of_inputs(Engine& engine, const std::vector<std::string>& conditions) {
  Analysis& analysis = engine.analysis();
  std::vector<bool> may_be_zero(analysis.algebra.symbol_count(), analysis.purpose == Purpose::Folding);
  if (!may_be_zero.empty()) mark_caches(engine, may_be_zero);

  std::vector<sym::Condition> given;
  for (const std::string& text : conditions) {
    for (const sym::Condition& condition : parse(analysis, text)) {
      given.push_back(condition);
      for (const sym::Comparison& alternative : condition.alternatives()) {
        if (const sym::SymbolId symbol = admitted_at_zero(alternative)) may_be_zero[symbol.index] = true;
      }
    }
  }

  analysis.assumptions.reserve(may_be_zero.size() + given.size());
  for (sym::SymbolId symbol{0}; symbol.index < may_be_zero.size(); ++symbol.index) {
    analysis.assumptions.emplace_back(analysis.algebra[symbol].dim >= (may_be_zero[symbol.index] ? 0 : 1));
  }
  for (InputDim& dim : analysis.input_dims) {
    const sym::SymbolId symbol = sym::as_symbol(dim.dim);
    dim.may_be_zero = symbol && may_be_zero[symbol.index];
  }
  analysis.assumptions.insert(analysis.assumptions.end(), given.begin(), given.end());
  for (const sym::Condition& condition : analysis.assumptions) {
    if (analysis.main.facts.assume(condition)) continue;
    throw UsageError(
        fmt::format("the assumption {} contradicts the sizes or the other assumptions", to_string(condition)));
  }
}

}  // namespace trueshape::infer
