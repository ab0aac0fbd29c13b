#include "report/check/requirements.hpp"

#include <algorithm>
#include <set>

#include "infer/claims.hpp"
#include "infer/input_names.hpp"
#include "symbolic/printer.hpp"
#include "symbolic/search.hpp"
#include "symbolic/tidy.hpp"

namespace trueshape::report {
namespace {

using infer::Analysis;
using sym::Condition;
using sym::Dim;

bool names_inputs_only(const Analysis& analysis, const Condition& condition) {
  return std::ranges::all_of(sym::symbols_in(condition), [&](sym::SymbolId symbol) {
    return analysis.algebra[symbol].kind == sym::SymbolKind::Input;
  });
}

// Learns a condition on sizes that are no input's, and returns the bounds on input dims that follow from it.
std::vector<Condition> project(const Analysis& analysis, const Condition& condition, sym::Facts& facts) {
  const sym::Facts before = facts;
  std::vector<Dim> limits;
  for (const sym::SymbolId symbol : sym::symbols_in(condition)) {
    const Dim dim = analysis.algebra[symbol].dim;
    const Dim highest = analysis.origins[symbol].highest;
    if (highest.is_known()) facts.assume(dim <= highest);
    limits.push_back(dim);
  }
  facts.assume(condition);
  std::vector<Condition> implied;
  const auto imply = [&](const Condition& each) {
    if (names_inputs_only(analysis, each) && before.decide(each) != sym::Truth::True) implied.push_back(each);
  };
  for (const Dim dim : limits) {
    const sym::Interval range = facts.bounds(dim);
    const Dim highest = analysis.origins[sym::as_symbol(dim)].highest;
    if (range.high != sym::Interval::kNoHigh) imply(dim <= range.high);
    if (range.low == sym::Interval::kNoLow) continue;
    imply(dim >= range.low);
    if (highest.is_known()) imply(sym::without_internal_symbols(highest) >= range.low);
  }
  return implied;
}

bool has_pooling_window(const ir::Model& model) {
  return std::ranges::any_of(model.operators, [](const ir::Operator& op) {
    return op.name.ends_with("Pool") && op.name.find("Global") == std::string_view::npos && op.name != "MaxRoiPool";
  });
}

bool has_sizes_in_floats(const Analysis& analysis) {
  return std::ranges::any_of(analysis.types, [&](const infer::Type& type) {
    if (type.element != ElementType::Float || type.content == nullptr) return false;
    return type.content->kind == infer::Content::Kind::Elements &&
           std::ranges::any_of(type.content->elements, [&](Dim handle) {
             const infer::Real real = analysis.store.real(handle);
             return real.numerator.is_formula() || real.denominator.is_formula();
           });
  });
}

std::vector<std::string_view> shared_names(const Analysis& analysis) {
  std::map<sym::SymbolId, int> uses;
  std::vector<std::string_view> names;
  for (const ir::Declaration& input : analysis.model.graphs[analysis.model.main].inputs) {
    const infer::Shape* shape = input.value ? analysis.types[input.value].shape : nullptr;
    for (const Dim dim : shape != nullptr ? shape->dims : infer::DimSpan()) {
      const sym::SymbolId symbol = sym::as_symbol(dim);
      if (symbol && ++uses[symbol] == 2) names.push_back(analysis.algebra[symbol].name);
    }
  }
  return names;
}

}  // namespace

sym::Facts assumed_facts(Analysis& analysis) {
  sym::Facts assumed(analysis.algebra);
  for (const Condition& assumption : analysis.assumptions) assumed.assume(assumption);
  return assumed;
}

std::vector<InputRequirement> input_requirements(Analysis& analysis) {
  const std::vector<infer::Requirement>& imposed = analysis.main.requirements;
  if (imposed.empty()) return {};
  const sym::Facts assumed = assumed_facts(analysis);
  sym::Facts of_fresh_sizes = assumed;
  std::vector<Condition> conditions;
  std::vector<std::size_t> sources;
  for (std::size_t index = 0; index < imposed.size(); ++index) {
    const Condition condition = map_sides(imposed[index].condition, sym::without_internal_symbols);
    if (names_inputs_only(analysis, condition)) {
      conditions.push_back(condition);
    } else {
      std::ranges::copy(project(analysis, condition, of_fresh_sizes), std::back_inserter(conditions));
    }
    sources.resize(conditions.size(), index);
  }

  std::vector<InputRequirement> requirements;
  for (sym::TidyCondition& each : sym::tidy(assumed, conditions)) {
    requirements.push_back({each.condition, std::move(each.text), imposed[sources[each.source]]});
  }
  return requirements;
}

std::optional<std::size_t> first_impossible_requirement(Analysis& analysis) {
  const std::vector<Condition> conditions = infer::conditions_to_run(analysis);
  const auto has_hope = [&](std::size_t last) {
    return !sym::have_no_solution(analysis.algebra,
                                  std::span(conditions).first(analysis.assumptions.size() + last + 1));
  };
  const std::size_t count = analysis.main.requirements.size();
  if (count == 0 || has_hope(count - 1)) return std::nullopt;
  std::size_t low = 0;
  for (std::size_t high = count - 1; low < high;) {
    const std::size_t middle = (low + high) / 2;
    if (has_hope(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

std::vector<std::string> assumptions_of(const Analysis& analysis) {
  std::vector<std::string> texts;
  std::set<std::string> listed;
  for (const Condition& assumption : analysis.assumptions) {
    if (sym::symbols_in(assumption).empty()) continue;
    if (std::string text = sym::to_string(assumption); listed.insert(text).second) texts.push_back(std::move(text));
  }
  if (const std::vector<std::string_view> names = shared_names(analysis); !names.empty()) {
    texts.push_back("input dims with one name are equal: " + infer::list_names(names));
  }
  if (has_pooling_window(analysis.model)) texts.emplace_back("each pooling window fits its input");
  if (has_sizes_in_floats(analysis)) texts.emplace_back("sizes that pass through float32 are small enough to be exact");
  std::vector<std::string_view> trusted;
  for (const ir::ValueId value : analysis.trusted) trusted.push_back(analysis.model.values[value].name);
  if (!trusted.empty()) texts.push_back("these have the types that the model declares: " + infer::list_names(trusted));
  return texts;
}

}  // namespace trueshape::report
