#include "symbolic/prover.hpp"

#include "symbolic/factoring.hpp"
#include "symbolic/periodic.hpp"
#include "symbolic/tables.hpp"

namespace trueshape::sym {
namespace {

constexpr int kMaxSteps = 160;
constexpr int kMaxChainedFacts = 3;
constexpr int kRangeDepth = 3;

// `goal` less a multiple of `fact`, scaled so that a term of both cancels. Unknown if none has the same sign in both.
Dim cancel(Dim goal, Dim fact) {
  if (!fact.is_formula() || (goal.poly().marks & fact.poly().marks) == 0) return {};
  for (const Term& theirs : terms_of(fact)) {
    for (const Term& ours : terms_of(goal)) {
      if ((ours.coefficient > 0) != (theirs.coefficient > 0) || !same_monomial(ours.factors, theirs.factors)) continue;
      const Wide common = common_divisor(ours.coefficient, theirs.coefficient);
      const Dim scale = narrow(magnitude(theirs.coefficient) / common);
      return goal * scale + (scale - 1) - fact * narrow(magnitude(ours.coefficient) / common);
    }
  }
  return {};
}

// A sum of multiples of symbols.
bool is_linear(Dim formula) { return formula.poly().summary.depth == 0 && terms_of(formula)[0].factors.size() == 1; }

Dims inequalities_of(const Knowledge& known) {
  Dims facts;
  for (const Constraint& fact : known.constraints) {
    if (fact.sign == Sign::NonNegative) facts.push_back(fact.value);
  }
  for (const Rewrite& rewrite : known.rewrites) facts.append(Dims{rewrite.difference, -rewrite.difference});
  return facts;
}

class Prover {
 public:
  explicit Prover(const Knowledge& known) : known_(known), hypotheses_(inequalities_of(known)) {}

  bool holds(const Constraint& goal) {
    if (goal.sign == Sign::NonZero) return nonzero(goal.value);
    return nonnegative(goal.value) && (goal.sign == Sign::NonNegative || nonnegative(-goal.value));
  }

 private:
  bool nonzero(Dim goal) {
    const Constraint normal = normalized(is_nonzero(goal));
    if (!normal.value.is_formula()) return normal.value.is_known() && !normal.value.is(0);
    if (std::ranges::any_of(known_.constraints, [&](const Constraint& fact) { return fact.is(normal); })) return true;
    if (nonnegative(normal.value - 1) || nonnegative(-1 - normal.value)) return true;
    const Dims parts = factorize(normal.value).parts;
    return parts.size() > 1 && std::ranges::all_of(parts, [&](Dim part) { return nonzero(part); });
  }

  bool nonnegative(Dim goal) {
    goal = normalized(is_nonnegative(goal)).value;
    const Interval range = known_.range_of(goal);
    if (range.low >= 0) return true;
    if (range.high < 0 || !goal.is_formula() || --steps_ < 0) return false;
    if (known_.tables->samples.refute(known_, goal, std::span(hypotheses_).subspan(fact_count_))) return false;
    if (is_linear(goal)) return has_cover_for_each_term(goal) && (follows_at_once(goal) || by_hypothesis(goal));
    return follows_at_once(goal) || by_elimination(goal) || by_hypothesis(goal);
  }

  // A term that can fall without limit needs a hypothesis that is about it.
  bool has_cover_for_each_term(Dim goal) const {
    return std::ranges::all_of(terms_of(goal), [&](const Term& term) {
      const auto is_about_it = [&](Dim fact) { return may_share_symbols(fact, term.factors[0]->dim); };
      return has_low(known_.range_of(term)) || std::ranges::any_of(hypotheses_, is_about_it);
    });
  }

  bool follows_at_once(Dim goal) const {
    return std::ranges::any_of(hypotheses_, [&](Dim fact) { return known_.range_of(cancel(goal, fact)).low >= 0; });
  }

  bool by_hypothesis(Dim goal) {
    if (chained_ == kMaxChainedFacts) return false;
    for (std::size_t index = hypotheses_.size(); index-- > 0 && steps_ > 0;) {
      const Dim fact = hypotheses_[index];
      const Dim rest = cancel(goal, fact);
      if (!rest.is_formula()) continue;
      hypotheses_[index] = 0;
      ++chained_;
      const bool is_proved = nonnegative(rest);
      --chained_;
      hypotheses_[index] = fact;
      if (is_proved) return true;
    }
    return false;
  }

  // The deepest and coarsest atom goes first, since what replaces it may cancel against the others.
  bool by_elimination(Dim goal) {
    const auto atoms = atoms_of(goal);
    const Atom& atom = **std::ranges::max_element(atoms, {}, [](const Atom* each) {
      return std::pair(each->summary.depth, each->is_floor_by_constant() ? each->args[1].value() : 0);
    });
    if (atom.is_indicator()) {
      return in_case(test_of(atom), replace_atom(goal, atom, 1)) &&
             in_case(!test_of(atom), replace_atom(goal, atom, 0));
    }
    const Split parts = split(goal, atom);
    const bool rises = nonnegative(parts.multiplier);
    const bool is_monotonic = rises || nonnegative(-parts.multiplier);
    if (is_monotonic && (by_arguments(goal, atom, parts, rises) || by_range(atom, parts, rises))) return true;
    if (atom.is_extremum() || atom.kind == AtomKind::Broadcast) return by_cases(goal, atom);
    return false;
  }

  bool by_range(const Atom& atom, const Split& parts, bool rises) {
    const Interval range = known_.range_of(atom);
    if (!(rises ? has_low(range) : has_high(range))) return false;
    return nonnegative(parts.multiplier * (rises ? range.low : range.high) + parts.rest);
  }

  bool by_division(const Division& division, const Split& parts, bool rises) {
    const Dim divisor = division.divisor;
    if (!nonnegative(divisor - 1)) return false;
    const Dim times = exact_quotient(parts.multiplier, divisor);
    if (times.is_known()) return nonnegative(times * division.end(rises) + parts.rest);
    return nonnegative(parts.multiplier * division.end(rises) + divisor * parts.rest + divisor - 1);
  }

  bool by_arguments(Dim goal, const Atom& atom, const Split& parts, bool rises) {
    if (atom.kind == AtomKind::FloorDiv) {
      return std::ranges::any_of(readings_of(atom, goal),
                                 [&](const Division& each) { return by_division(each, parts, rises); });
    }
    if (acting_kind(atom) != (rises ? AtomKind::Max : AtomKind::Min)) return false;
    return std::ranges::any_of(atom.args, [&](Dim arg) { return nonnegative(parts.multiplier * arg + parts.rest); });
  }

  AtomKind acting_kind(const Atom& atom) const {
    const auto is_positive = [&](Dim arg) { return known_.range_of(arg).low >= 1; };
    return atom.kind == AtomKind::Broadcast && std::ranges::all_of(atom.args, is_positive) ? AtomKind::Max : atom.kind;
  }

  bool by_cases(Dim goal, const Atom& atom) {
    const AtomKind kind = acting_kind(atom);
    return std::ranges::all_of(atom.args, [&](Dim winner) {
      Dims leads;
      for (const Dim other : atom.args) {
        if (kind != AtomKind::Broadcast && !other.is(winner)) leads.push_back(lead_of(kind, winner, other));
      }
      return given(leads, replace_atom(goal, atom, winner));
    });
  }

  bool in_case(const Constraint& test, Dim goal) {
    if (test.sign == Sign::NonNegative) return given({test.value}, goal);
    if (test.sign == Sign::Zero) return given({test.value, -test.value}, goal);
    return given({test.value - 1}, goal) && given({-1 - test.value}, goal);
  }

  // Whether the goal holds where no premise is negative, if only because one always is.
  bool given(const Dims& premises, Dim goal) {
    const std::size_t before = hypotheses_.size();
    for (const Dim premise : premises) hypotheses_.push_back(normalized(is_nonnegative(premise)).value);
    const bool is_proved = nonnegative(goal);
    hypotheses_.resize(before);
    return is_proved || std::ranges::any_of(premises, [&](Dim premise) { return nonnegative(-1 - premise); });
  }

  const Knowledge& known_;
  Dims hypotheses_;                              // none is negative
  std::size_t fact_count_ = hypotheses_.size();  // the rest are the premises of a case
  int steps_ = kMaxSteps;
  int chained_ = 0;
};

bool search_proof(const Knowledge& known, const Constraint& goal) {
  if (const auto exceptions = solve_periodic(known, !goal, Extent::First)) {
    if (!exceptions->exist || exceptions->is_exact) return !exceptions->exist;
  }
  return Prover(known).holds(goal);
}

Interval relaxed_range(const Knowledge& known, Dim dim, int depth);

// The range of `dim` by way of the arguments of the atom that is `term`.
Interval range_through(const Knowledge& known, Dim dim, const Term& term, int depth) {
  const Atom& atom = *term.lone_atom();
  if (atom.is_floor_by_constant()) {
    const std::int64_t divisor = atom.args[1].value();
    const Dim scaled = (dim - dim_of(term)) * divisor + atom.args[0] * term.coefficient;
    const Interval range =
        relaxed_range(known, scaled, depth) + Interval{1 - divisor, 0} * Interval{term.coefficient, term.coefficient};
    return {has_low(range) ? saturated(ceil_quotient(range.low, divisor)) : range.low,
            has_high(range) ? saturated(floor_quotient(range.high, divisor)) : range.high};
  }
  if (!atom.is_extremum()) return {};
  const auto [kind, args] = as_extremum(dim, term);
  Interval result = relaxed_range(known, args[0], depth);
  for (const Dim arg : std::span(args).subspan(1)) {
    const Interval range = relaxed_range(known, arg, depth);
    result = kind == AtomKind::Min ? Interval{std::min(result.low, range.low), std::min(result.high, range.high)}
                                   : Interval{std::max(result.low, range.low), std::max(result.high, range.high)};
  }
  return result;
}

Interval relaxed_range(const Knowledge& known, Dim dim, int depth) {
  const Interval range = known.range_of(dim);
  if (depth == 0 || terms_of(dim).size() < 2) return range;
  for (const Term& term : terms_of(dim)) {
    if (term.lone_atom() != nullptr && term.lone_atom()->kind != AtomKind::Symbol) {
      return intersection(range, range_through(known, dim, term, depth - 1));
    }
  }
  return range;
}

}  // namespace

bool prove(const Knowledge& known, const Constraint& goal) {
  if (!goal.value.is_formula()) return goal.value.is_known() && goal.accepts(goal.value.value());
  const Interval range = known.range_of(goal.value);
  if (range.low > 0 || range.high < 0) return goal.accepts(range.low > 0 ? 1 : -1);
  if (range.low == 0 && goal.sign == Sign::NonNegative) return true;
  if (range.low == range.high) return goal.accepts(0);
  const bool is_range_exact = is_linear(goal.value) || as_bound(goal.value).symbol != nullptr;
  if (is_range_exact && goal.sign != Sign::NonZero && !known.constrains(goal.value)) return false;
  const Constraint normal = normalized(goal);
  if (!normal.value.is_formula()) return prove(known, normal);
  const auto search = [&] { return Dim(search_proof(known, normal) ? 1 : 0); };
  return remembered(Operation::Prove, normal.value, static_cast<int>(goal.sign), search, known.epoch).is(1);
}

Interval tight_range(const Knowledge& known, Dim dim) {
  Interval range = relaxed_range(known, dim, kRangeDepth);
  for (const Dim fact : inequalities_of(known)) {
    if (!may_share_symbols(dim, fact)) continue;
    range = intersection(range, {known.range_of(dim - fact).low, known.range_of(dim + fact).high});
  }
  return range;
}

}  // namespace trueshape::sym
