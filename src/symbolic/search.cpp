#include "symbolic/search.hpp"

#include <map>
#include <numeric>

#include "symbolic/knowledge.hpp"

namespace trueshape::sym {
namespace {

constexpr int kMaxSteps = 4000;                        // for each group
constexpr std::array kWidths{1, 3, 8, 40, kMaxSteps};  // how many values of each symbol a pass tries
constexpr std::size_t kMaxSymbols = 256;               // in a group, which bounds the recursion

// The last symbol's values are tried in ever longer runs: to evaluate one costs far less than to learn it.
constexpr int kLongestRun = 1024;
constexpr int kValuesPerStep = 8;

enum class Outcome : std::uint8_t { Found, Impossible, GaveUp };

// Conditions that share no symbol with the others.
struct Group {
  std::vector<Condition> conditions;
  std::vector<SymbolId> symbols;
};

std::map<std::uint32_t, Group> independent_groups(const Algebra& algebra, std::span<const Condition> given) {
  std::vector<std::uint32_t> leaders(algebra.symbol_count());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader_of = [&](SymbolId symbol) {
    std::uint32_t index = symbol.index;
    while (leaders[index] != index) index = leaders[index] = leaders[leaders[index]];
    return index;
  };
  std::vector<Condition> conditions;
  std::vector<bool> is_mentioned(leaders.size());
  for (const Condition& condition : given) {
    const auto symbols = symbols_in(conditions.emplace_back(map_sides(condition, without_internal_symbols)));
    for (const SymbolId symbol : symbols) {
      is_mentioned[symbol.index] = true;
      leaders[leader_of(symbol)] = leader_of(symbols[0]);
    }
  }
  std::map<std::uint32_t, Group> groups;
  for (const Condition& condition : conditions) {
    const auto symbols = symbols_in(condition);
    groups[symbols.empty() ? SymbolId::kNone : leader_of(symbols[0])].conditions.push_back(condition);
  }
  for (SymbolId symbol{0}; symbol.index < leaders.size(); ++symbol.index) {
    if (is_mentioned[symbol.index]) groups[leader_of(symbol)].symbols.push_back(symbol);
  }
  return groups;
}

// Fixes one symbol after the other. The facts say which value is worth trying next.
class Search {
 public:
  Search(Algebra& algebra, const Group& group, Values& values) : algebra_(algebra), group_(group), values_(values) {}

  // With `direction` -1, the largest values come first.
  Outcome run(int direction = 1) {
    Facts facts(algebra_);
    if (!std::ranges::all_of(group_.conditions, [&](const Condition& each) { return facts.assume(each); })) {
      return Outcome::Impossible;
    }
    if (group_.symbols.size() > kMaxSymbols) return Outcome::GaveUp;
    for (const int width : std::span(kWidths).last(group_.symbols.size() > 1 ? kWidths.size() : 1)) {
      width_ = width;
      const Outcome outcome = direction > 0 ? assign(facts, 0) : walk(facts, 0, direction);
      if (outcome != Outcome::GaveUp) return outcome;
    }
    return Outcome::GaveUp;
  }

 private:
  Outcome verify() const {
    Outcome outcome = Outcome::Found;
    for (const Condition& condition : group_.conditions) {
      const std::optional<bool> holds = evaluate(condition, values_);
      if (holds == false) return Outcome::Impossible;
      if (!holds) outcome = Outcome::GaveUp;
    }
    return outcome;
  }

  Outcome assign(const Facts& facts, std::size_t position) {
    if (position == group_.symbols.size()) return verify();
    const Dim symbol = algebra_[group_.symbols[position]].dim;
    if (has_low(facts.bounds(symbol))) return walk(facts, position, 1);
    Outcome outcome = Outcome::Impossible;
    for (const int direction : {1, -1}) {
      Facts half = facts;
      if (!half.assume(direction > 0 ? symbol >= 0 : symbol < 0)) continue;
      const Outcome next = walk(half, position, direction);
      if (next == Outcome::Found) return next;
      if (next == Outcome::GaveUp) outcome = next;
    }
    return outcome;
  }

  Outcome try_value(Facts facts, std::size_t position) {
    const SymbolId id = group_.symbols[position];
    return facts.assume(algebra_[id].dim == values_[id.index]) ? assign(facts, position + 1) : Outcome::Impossible;
  }

  // Moves `value` on to the first one that fits, or to the end of the run.
  Outcome try_run(const Facts& facts, std::int64_t& value, Interval range, int direction, int length) {
    steps_ -= length / kValuesPerStep;
    const std::int64_t end = direction > 0 ? range.high : range.low;
    Outcome if_exhausted = Outcome::Impossible;
    for (int count = 1;; ++count, value += direction) {
      Outcome outcome = verify();
      // The facts may still refute a value at which a formula divides by zero.
      if (outcome == Outcome::GaveUp && count == 1) outcome = try_value(facts, group_.symbols.size() - 1);
      if (outcome == Outcome::Found) return outcome;
      if (outcome == Outcome::GaveUp) if_exhausted = outcome;
      if (count == length || value == end) return if_exhausted;
    }
  }

  Outcome walk(Facts untried, std::size_t position, int direction) {
    const SymbolId id = group_.symbols[position];
    const Dim symbol = algebra_[id].dim;
    const int longest_run = width_ == kMaxSteps ? kLongestRun : kValuesPerStep - 1;
    Outcome if_exhausted = Outcome::Impossible;
    int run_length = 1;
    for (int tries = 0; tries < width_ && --steps_ >= 0; ++tries, run_length = std::min(8 * run_length, longest_run)) {
      const Interval range = untried.bounds(symbol);
      if (!(direction > 0 ? has_low(range) : has_high(range))) break;
      std::int64_t& value = values_[id.index] = direction > 0 ? range.low : range.high;
      const Outcome outcome = position + 1 == group_.symbols.size()
                                  ? try_run(untried, value, range, direction, run_length)
                                  : try_value(untried, position);
      if (outcome == Outcome::Found) return outcome;
      if (outcome == Outcome::GaveUp) if_exhausted = outcome;
      if (!untried.assume(direction > 0 ? symbol > value : symbol < value)) return if_exhausted;
    }
    return Outcome::GaveUp;
  }

  Algebra& algebra_;
  const Group& group_;
  Values& values_;
  int width_ = 0;
  int steps_ = kMaxSteps;
};

}  // namespace

Answer solve(Algebra& algebra, std::span<const Condition> conditions) {
  Values values(algebra.symbol_count(), 1);
  for (const auto& [leader, group] : independent_groups(algebra, conditions)) {
    const Outcome outcome = Search(algebra, group, values).run();
    if (outcome != Outcome::Found) return {.is_impossible = outcome == Outcome::Impossible};
  }
  values.resize(algebra.symbol_count(), 1);  // the search may have added internal symbols
  return {std::move(values)};
}

std::optional<Values> find_values(Algebra& algebra, std::span<const Condition> conditions) {
  return solve(algebra, conditions).values;
}

std::optional<Values> find_values(Algebra& algebra, std::span<const Condition> conditions, const Condition& goal) {
  std::vector<Condition> all(conditions.begin(), conditions.end());
  all.push_back(goal);
  return find_values(algebra, all);
}

bool have_no_solution(Algebra& algebra, std::span<const Condition> conditions) {
  Values values(algebra.symbol_count(), 1);
  return std::ranges::any_of(independent_groups(algebra, conditions), [&](const auto& entry) {
    return Search(algebra, entry.second, values).run() == Outcome::Impossible;
  });
}

Neighbours nearest_values(Algebra& algebra, std::span<const Condition> conditions, std::span<const std::int64_t> values,
                          SymbolId symbol) {
  const auto fix_others = [&](Dim side) {
    return substitute(without_internal_symbols(side), [&](SymbolId id) {
      return id == symbol ? algebra[id].dim : id.index < values.size() ? Dim(values[id.index]) : Dim();
    });
  };
  Group related{{}, {symbol}};
  for (const Condition& condition : conditions) {
    const auto symbols = symbols_in(map_sides(condition, without_internal_symbols));
    if (std::ranges::binary_search(symbols, symbol)) related.conditions.push_back(map_sides(condition, fix_others));
  }
  const auto nearest = [&](int direction) -> std::optional<std::int64_t> {
    Group group = related;
    group.conditions.emplace_back((algebra[symbol].dim - values[symbol.index]) * direction >= 1);
    Values found(values.begin(), values.end());
    if (Search(algebra, group, found).run(direction) != Outcome::Found) return std::nullopt;
    return found[symbol.index];
  };
  return {nearest(-1), nearest(1)};
}

}  // namespace trueshape::sym
