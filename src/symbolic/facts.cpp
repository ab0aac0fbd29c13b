#include "symbolic/facts.hpp"

#include "symbolic/learner.hpp"
#include "symbolic/prover.hpp"
#include "symbolic/simplifier.hpp"
#include "symbolic/tables.hpp"

namespace trueshape::sym {
namespace {

Disjunction disjunction_of(const Condition& condition) {
  Disjunction any;
  for (const Comparison& alternative : condition.alternatives()) any.add(constraint_of(alternative));
  return any;
}

// Whether a stored disjunction has no alternative that the condition lacks.
bool is_stored(const Knowledge& known, const Condition& condition) {
  if (known.disjunctions.empty()) return false;
  Disjunction asked = disjunction_of(condition);
  for (Constraint& alternative : asked.slots) alternative = simplify(known, alternative);
  const auto is_asked = [&](const Constraint& stored) {
    return std::ranges::any_of(asked.alternatives(), [&](const Constraint& each) { return each.is(stored); });
  };
  return std::ranges::any_of(known.disjunctions,
                             [&](const Disjunction& any) { return std::ranges::all_of(any.alternatives(), is_asked); });
}

// Whether it says that a part of a broadcast is the whole or 1, which has been required where the whole was made.
bool repeats_broadcast(const Knowledge& known, const Condition& condition) {
  const auto allows_one = [&](Dim part) {
    return std::ranges::any_of(condition.alternatives(), [&](const Comparison& each) {
      return each.relation == Relation::Equal && each.left.is(part) && each.right.is(1);
    });
  };
  const auto absorbs = [&](Dim whole, Dim part) {
    const Atom* atom = as_atom(simplify(known, whole));
    return atom != nullptr && atom->kind == AtomKind::Broadcast &&
           broadcast(atom->dim, simplify(known, part)).is(atom->dim) && allows_one(part);
  };
  return std::ranges::any_of(condition.alternatives(), [&](const Comparison& each) {
    return each.relation == Relation::Equal && (absorbs(each.left, each.right) || absorbs(each.right, each.left));
  });
}

// Whether one of the conclusions holds wherever the premise does.
bool implies_any(const Knowledge& known, const Comparison& premise, std::span<const Comparison> conclusions) {
  // To suppose something of a long formula costs much, and seldom shows anything.
  constexpr std::uint32_t kLongestPremise = 16;
  if (size_of(premise.left) + size_of(premise.right) > kLongestPremise) return false;
  Knowledge supposed = known;
  return !learn(supposed, constraint_of(premise)) || std::ranges::any_of(conclusions, [&](const Comparison& each) {
    return follows(supposed, constraint_of(each));
  });
}

// The common case of a bound on a symbol that nothing else depends on yet. Says whether it applied.
bool narrow_range(Knowledge& known, const Condition& condition) {
  if (condition.alternatives().size() != 1 || !known.has_only_ranges()) return false;
  const auto [low, high, relation] = condition.alternatives()[0];
  if (relation != Relation::AtMost && relation != Relation::Below) return false;
  const bool is_plain = relation == Relation::AtMost && low.is_constant() && as_symbol(high);
  const auto [symbol, bound] = is_plain ? SymbolBound{as_atom(high), {.low = low.value()}}
                                        : as_bound(constraint_of({low, high, relation}).value);
  if (symbol == nullptr || known.replacement_of(*symbol).is_known()) return false;
  const Interval before = known.range_of(*symbol);
  const Interval range = intersection(before, bound);
  if (range.low >= range.high) return false;
  if (range.low != before.low || range.high != before.high) {
    known.facts_of(*symbol).range = range;
    known.touch();
  }
  return true;
}

Dim choose(const Knowledge& known, Operation operation, AtomKind kind, Dim left, Dim right) {
  if (left.is(right) || !(left.is_formula() || right.is_formula())) return construct(kind, Dims{left, right});
  return remembered(operation, left, right, [&] { return construct(known, kind, Dims{left, right}); }, known.epoch);
}

}  // namespace

Facts::Facts(Algebra& algebra) : state_(std::make_unique<State>(algebra.tables())), epoch_(state_->epoch) {}
Facts::Facts(const Facts& other) : state_(std::make_unique<State>(*other.state_)), epoch_(other.epoch_) {}
Facts::~Facts() = default;

Facts& Facts::operator=(const Facts& other) {
  if (this != &other) {
    *state_ = *other.state_;
    epoch_ = other.epoch_;
  }
  return *this;
}

bool Facts::proves(const Comparison& comparison) const {
  const auto [left, right, relation] = comparison;
  if (left.is(right)) return relation == Relation::Equal || relation == Relation::AtMost;
  if (relation != Relation::Equal) {
    const Interval below = state_->range_of(left);
    const Interval above = state_->range_of(right);
    // An open end counts as the end of int64, which no dim passes.
    const bool touches = relation == Relation::AtMost && below.high == above.low;
    if (below.high < above.low || (touches && left.is_known() && right.is_known())) return true;
  }
  return follows(*state_, constraint_of(comparison));
}

Truth Facts::decide(const Comparison& comparison) const {
  if (proves(comparison)) return Truth::True;
  return proves(!comparison) ? Truth::False : Truth::Unknown;
}

Truth Facts::decide(const Condition& condition) const {
  const auto alternatives = condition.alternatives();
  if (std::ranges::any_of(alternatives, [&](const Comparison& each) { return proves(each); })) return Truth::True;
  if (std::ranges::all_of(alternatives, [&](const Comparison& each) { return proves(!each); })) return Truth::False;
  return is_stored(*state_, condition) || repeats_broadcast(*state_, condition) ? Truth::True : Truth::Unknown;
}

Interval Facts::bounds(Dim dim) const {
  const Interval range = state_->range_of(dim);
  return dim.is_formula() ? intersection(range, tight_range(*state_, simplify(dim))) : range;
}

bool Facts::assume(const Condition& condition) {
  if (narrow_range(*state_, condition)) {
    epoch_ = state_->epoch;
    return true;
  }
  const Truth truth = decide(condition);
  return truth == Truth::Unknown ? learn(narrowed(condition)) : truth == Truth::True;
}

bool Facts::learn(const Condition& condition) {
  if (!narrow_range(*state_, condition)) {
    const State before = *state_;
    if (!sym::learn(*state_, disjunction_of(condition))) {
      *state_ = before;
      return false;
    }
  }
  epoch_ = state_->epoch;
  return true;
}

Condition Facts::narrowed(const Condition& condition) const {
  if (condition.alternatives().size() == 1) return proves(!condition.alternatives()[0]) ? Condition() : condition;
  SmallVector<Comparison> open;
  for (const Comparison& alternative : condition.alternatives()) {
    if (proves(alternative)) return alternative;
    if (!proves(!alternative)) open.push_back(alternative);
  }
  for (std::size_t index = open.size(); index-- > 0 && open.size() > 1;) {
    SmallVector<Comparison> others = open;
    others.erase_at(index);
    if (implies_any(*state_, open[index], others)) open = others;
  }
  Condition result;
  for (const Comparison& alternative : open) result.add(alternative);
  return result;
}

Dim Facts::simplify_formula(Dim dim) const { return sym::simplify(*state_, dim); }

Dim Facts::present(Dim dim) const {
  if (!dim.is_formula()) return dim;
  return remembered(Operation::Present, dim, 0, [&] { return sym::present(*state_, dim); }, epoch_);
}

Dim Facts::min(Dim left, Dim right) const { return choose(*state_, Operation::Min, AtomKind::Min, left, right); }
Dim Facts::max(Dim left, Dim right) const { return choose(*state_, Operation::Max, AtomKind::Max, left, right); }

Dim Facts::floor_div(Dim dividend, Dim divisor) const {
  const Dim quotient = choose(*state_, Operation::FloorDiv, AtomKind::FloorDiv, dividend, divisor);
  if (!divisor.is_formula()) return quotient;
  // The divisor may cancel only once both are in the same terms.
  const Dim cancelled = sym::floor_div(simplify(dividend), simplify(divisor));
  return is_plainer(cancelled, quotient) ? cancelled : quotient;
}

Dim Facts::broadcast(Dim left, Dim right) const {
  if (left.is(right) || left.is_constant() || right.is_constant()) return sym::broadcast(left, right);
  if (!left.is_known() || !right.is_known()) {
    const Dim known = left.is_known() ? left : right;
    return proves(known != 1) ? known : Dim();
  }
  const auto compute = [&] {
    const Dim result = construct(*state_, AtomKind::Broadcast, Dims{left, right});
    if (result.is(left) || result.is(right) || !may_share_symbols(left, right)) return result;
    const Dims sides = is_plainer(right, left) ? Dims{right, left} : Dims{left, right};
    for (std::size_t index = 0; index < 2; ++index) {
      const Comparison other_is_one = sides[1 - index] == 1;
      if (implies_any(*state_, sides[index] == 1, {&other_is_one, 1})) return sides[index];
    }
    return result;
  };
  return remembered(Operation::Broadcast, left, right, compute, epoch_);
}

Dim Facts::select(const Comparison& test, Dim then, Dim otherwise) const {
  const Truth truth = decide(test);
  if (truth == Truth::Unknown) return sym::select(test, then, otherwise);
  return truth == Truth::True ? then : otherwise;
}

}  // namespace trueshape::sym
