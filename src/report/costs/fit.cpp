#include "report/costs/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "infer/input_names.hpp"
#include "support/text.hpp"
#include "symbolic/search.hpp"
#include "trueshape/error.hpp"

namespace trueshape::report {
namespace {

using sym::Condition;
using sym::SymbolId;

// A size past which a dim is taken to have no limit.
constexpr std::int64_t kEndless = std::int64_t{1} << 48;

SymbolId symbol_named(const infer::Analysis& analysis, std::string_view name) {
  std::vector<std::string_view> open;
  for (const infer::InputDim& dim : analysis.input_dims) {
    const SymbolId symbol = sym::as_symbol(dim.dim);
    if (!symbol) continue;
    if (&dim == analysis.find_input_dim(name) || analysis.algebra[symbol].name == name) return symbol;
    open.push_back(dim.name);
  }
  throw UsageError(fmt::format("there is no open input dim {} to solve for; {}", in_quotes(name),
                               open.empty() ? "every size is a number" : "there are: " + infer::list_names(open)));
}

// Whether a requirement makes `other` grow with `solved`, as `total == seq + 16` and `seq <= total` do.
bool is_tied(std::span<const Condition> conditions, SymbolId other, SymbolId solved) {
  return std::ranges::any_of(conditions, [&](const Condition& condition) {
    const std::array pair{std::min(other, solved), std::max(other, solved)};
    if (condition.alternatives().size() != 1 || !std::ranges::equal(sym::symbols_in(condition), pair)) return false;
    const auto [left, right, relation] = condition.alternatives().front();
    const auto has_only = [](sym::Dim side, SymbolId symbol) {
      return std::ranges::equal(sym::symbols_in(side), std::array{symbol});
    };
    return relation == sym::Relation::Equal ||
           (relation != sym::Relation::NotEqual && has_only(left, solved) && has_only(right, other));
  });
}

// The other dims on which memory depends. All must follow from the one that is solved for.
std::set<SymbolId> tied_dims(const infer::Analysis& analysis, std::span<const Condition> conditions,
                             std::span<const Peak> peaks, SymbolId solved) {
  std::set<SymbolId> symbols;
  for (const Peak& peak : peaks) {
    for (const auto& [key, part] : peak.bytes.parts()) {
      for (const SymbolId symbol : sym::symbols_in(part.product)) symbols.insert(symbol);
    }
  }
  symbols.erase(solved);
  std::vector<std::string_view> names;
  for (const SymbolId symbol : symbols) {
    if (!is_tied(conditions, symbol, solved)) names.push_back(analysis.algebra[symbol].name);
  }
  if (names.empty()) return symbols;
  throw UsageError(fmt::format("memory also depends on {}; give each a size, as in --dim {}=1",
                               infer::list_names(names), names.front()));
}

}  // namespace

Fit fit(infer::Analysis& analysis, std::span<const Condition> conditions, std::span<const Peak> peaks,
        std::int64_t parameter_bytes, const Budget& budget) {
  const SymbolId symbol = symbol_named(analysis, budget.dim);
  const std::set<SymbolId> tied = tied_dims(analysis, conditions, peaks, symbol);
  // The sizes that the model accepts, with the least one from `lowest` up for the dim.
  const auto accepted_from = [&, dim = analysis.algebra[symbol].dim](std::int64_t lowest) {
    std::optional<sym::Values> exact = sym::find_values(analysis.algebra, conditions, dim == lowest);
    return exact ? exact : sym::find_values(analysis.algebra, conditions, dim >= lowest);
  };
  const auto bytes_at = [&](const sym::Values& sizes) {
    return sym::saturated(sym::Wide{highest_at(peaks, sizes).value_or(INT64_MAX)} + parameter_bytes);
  };

  std::optional<sym::Values> best = accepted_from(0);
  if (!best) throw UsageError(fmt::format("no size of {} was found that the model accepts", in_quotes(budget.dim)));
  Fit result{.budget = budget, .bytes = bytes_at(*best)};
  if (result.bytes > budget.bytes) return result;

  // `low` is accepted and fits. From `high` on nothing does.
  std::int64_t low = (*best)[symbol.index];
  for (std::int64_t high = kEndless; low + 1 < high;) {
    const std::int64_t middle = low + (high - low) / 2;
    std::optional<sym::Values> sizes = accepted_from(middle);
    if (sizes && bytes_at(*sizes) <= budget.bytes) {
      low = (*sizes)[symbol.index];
      best = std::move(sizes);
    } else {
      high = middle;
    }
  }
  if (low + 1 >= kEndless) return {budget, Fit::Limit::None, std::nullopt, result.bytes};
  result = {budget, accepted_from(low + 1) ? Fit::Limit::Memory : Fit::Limit::Requirement, low, bytes_at(*best)};
  for (const SymbolId other : tied) result.tied.emplace_back(analysis.algebra[other].name, (*best)[other.index]);
  return result;
}

}  // namespace trueshape::report
