#include "symbolic/learner.hpp"

#include <utility>

#include "symbolic/factoring.hpp"
#include "symbolic/periodic.hpp"
#include "symbolic/prover.hpp"
#include "symbolic/simplifier.hpp"

namespace trueshape::sym {
namespace {

constexpr int kMaxSteps = 128;
constexpr int kMaxRounds = 6;
constexpr int kMaxExtremaToOpen = 2;
constexpr std::size_t kMaxStored = 48;  // of each kind; the oldest is forgotten

template <class List, class Item>
void store(List& list, const Item& item) {
  if (list.size() == kMaxStored) list.erase_at(0);
  list.push_back(item);
}

struct Elimination {
  const Atom* symbol = nullptr;
  Dim replacement;
};

// Prefers the symbol furthest from the inputs, then a replacement with nothing subtracted, then the latest symbol.
Elimination choose_elimination(Dim zero) {
  Elimination best;
  for (const Term& term : terms_of(zero)) {
    const Atom* atom = term.lone_atom();
    if (atom == nullptr || atom->kind != AtomKind::Symbol || !term.is_unit()) continue;
    const Dim replacement = atom->dim - zero * term.coefficient;
    if (!replacement.is_known() || contains(replacement, *atom)) continue;
    if (remoteness(summary_of(replacement)) > remoteness(atom->summary)) continue;
    if (best.symbol != nullptr && (subtracts(replacement) || !subtracts(best.replacement))) continue;
    best = {atom, replacement};
  }
  return best;
}

// The term to rewrite is the most complex one, so that rewriting ends.
Rewrite orient(Dim zero) {
  const Term& term = *std::ranges::max_element(terms_of(zero), {}, [](const Term& each) {
    const Summary summary = summary_of(dim_of({1, each.factors}));
    return std::tuple(remoteness(summary), summary.depth, each.factors.size());
  });
  return {term, dim_of(term) - zero, zero};
}

// Each method returns false on a contradiction.
class Learner {
 public:
  explicit Learner(Knowledge& known) : known_(known) {}

  bool learn_any(const Disjunction& condition) {
    if (condition.count == 1) return learn(condition.slots[0]);
    Disjunction open;
    bool is_usable = true;
    for (const Constraint& alternative : condition.alternatives()) {
      const Constraint simplified = simplify(known_, alternative);
      if (prove(known_, simplified)) return true;
      is_usable &= simplified.value.is_known();
      if (!prove(known_, !simplified)) open.add(simplified);
    }
    if (open.count <= 1) return open.count == 1 && learn(open.slots[0]);
    if (is_usable) {
      store(known_.disjunctions, open);
      known_.touch();
    }
    return true;
  }

  // Looks again at the stored facts about the symbols of which more has become known.
  bool settle() {
    for (int round = 0; round < kMaxRounds && changed_ != 0; ++round) {
      const std::uint64_t changed = std::exchange(changed_, 0);
      const auto is_affected = [&](Dim value) { return (summary_of(value).symbols & changed) != 0; };
      if (!revisit_rewrites(is_affected) || !revisit_constraints(is_affected) || !revisit_disjunctions(is_affected)) {
        return false;
      }
    }
    return true;
  }

 private:
  enum class Outcome : std::uint8_t { Contradiction, Progress, Nothing };
  static Outcome progress_if(bool is_consistent) { return is_consistent ? Outcome::Progress : Outcome::Contradiction; }

  bool learn(const Constraint& given) {
    const Constraint fact = simplify(known_, given);
    if (!fact.value.is_known() || prove(known_, fact)) return true;
    if (prove(known_, !fact)) return false;
    if (--steps_ < 0) return true;
    if (const auto [symbol, range] = as_bound(fact.value); symbol != nullptr && fact.sign == Sign::NonNegative) {
      if (!known_.constrains(fact.value)) return restrict(*symbol, range);
    }
    for (const auto method : {&Learner::by_factors, &Learner::by_indicators, &Learner::by_period}) {
      const Outcome outcome = (this->*method)(fact);
      if (outcome != Outcome::Nothing) return outcome == Outcome::Progress && learn(fact);
    }
    if (fact.sign == Sign::Zero) return learn_zero(fact.value);
    if (fact.sign == Sign::NonZero) return learn_nonzero(fact.value);
    return prove(known_, is_nonnegative(-fact.value)) ? learn_zero(fact.value) : learn_nonnegative(fact.value);
  }

  // Learns a consequence. It is progress only if something was new.
  Outcome derive(const Constraint& consequence) {
    const std::uint32_t before = known_.epoch;
    if (!learn(consequence)) return Outcome::Contradiction;
    return known_.epoch == before ? Outcome::Nothing : Outcome::Progress;
  }

  // A factor cancels only if it cannot be 0.
  Outcome by_factors(const Constraint& fact) {
    if (terms_of(fact.value)[0].factors.size() == 1) return Outcome::Nothing;
    const Dims parts = factorize(fact.value).parts;
    if (parts.size() == 1) return Outcome::Nothing;
    for (const Dim part : parts) {
      if (prove(known_, fact.sign == Sign::NonNegative ? is_nonnegative(part - 1) : is_nonzero(part))) {
        return derive({exact_quotient(fact.value, part), fact.sign});
      }
    }
    return fact.sign == Sign::NonZero ? derive(is_nonzero(parts[0])) : Outcome::Nothing;
  }

  Outcome by_indicators(const Constraint& fact) {
    for (const Atom* atom : atoms_of(fact.value)) {
      if (!atom->is_indicator()) continue;
      const auto fails_at = [&](Dim flag) {
        return follows(known_, !Constraint{replace_atom(fact.value, *atom, flag), fact.sign});
      };
      if (fails_at(0)) return derive(test_of(*atom));
      if (fails_at(1)) return derive(!test_of(*atom));
    }
    return Outcome::Nothing;
  }

  Outcome by_period(const Constraint& fact) {
    const auto solutions = summary_of(fact.value).depth > 0 ? solve_periodic(known_, fact, Extent::All) : std::nullopt;
    if (!solutions) return Outcome::Nothing;
    if (!solutions->exist) return Outcome::Contradiction;
    const auto [symbol, exist, is_exact, range, stride] = *solutions;
    const std::uint32_t before = known_.epoch;
    if (!restrict(*symbol, range)) return Outcome::Contradiction;
    if (stride > 1) {
      const auto remainder = static_cast<std::int64_t>(floor_remainder(range.low, stride));
      const Dim multiple = quotient_symbol(*symbol, stride, remainder) * stride + remainder;
      if (multiple.is_known()) return progress_if(eliminate(*symbol, multiple));
    }
    return known_.epoch == before ? Outcome::Nothing : Outcome::Progress;
  }

  // If `zero` would not be negative with a floor at the end of its range, and is larger anywhere else, the floor is
  // at that end. So `h*w == 4*(h//2)*(w//2)` makes both even.
  Outcome by_squeezing(Dim zero) {
    for (const Atom* atom : atoms_of(zero)) {
      if (!atom->is_floor_by_constant() && !atom->is_extremum()) continue;
      const auto [multiplier, rest] = split(zero, *atom);
      if (multiplier.is_constant() && atom->is_extremum()) continue;
      const bool rises = prove(known_, is_nonnegative(multiplier));
      if (!rises && !prove(known_, is_nonnegative(-multiplier))) continue;
      if (!prove(known_, is_nonzero(multiplier)) && !prove(known_, is_nonzero(rest))) continue;
      SmallVector<Division> readings;
      if (atom->kind == AtomKind::FloorDiv) {
        readings.append(readings_of(*atom, zero));
      } else if (rises == (atom->kind == AtomKind::Max)) {
        for (const Dim arg : atom->args) readings.push_back({arg, 1});
      }
      for (const Division& reading : readings) {
        const Dim scale = reading.divisor;
        const Dim end = reading.end(rises);
        const Constraint at_end = normalized(is_zero(atom->dim * scale - end));
        if (at_end.is(normalized(is_zero(zero)))) continue;
        if (prove(known_, is_nonnegative(multiplier * end + rest * scale))) return derive(at_end);
      }
    }
    return Outcome::Nothing;
  }

  bool learn_zero(Dim zero) {
    if (const auto [symbol, replacement] = choose_elimination(zero); symbol != nullptr) {
      return eliminate(*symbol, replacement);
    }
    // `by_period` did the rest.
    if (const Wave* wave = wave_of(zero); wave != nullptr && wave->rise == 0) return add_rewrite(zero);
    for (const Dim side : {zero, -zero}) {
      const Outcome outcome = by_squeezing(side);
      if (outcome != Outcome::Nothing) return outcome == Outcome::Progress && learn(is_zero(zero));
    }
    if (!learn_nonnegative(zero) || !learn_nonnegative(-zero)) return false;
    const Constraint left = simplify(known_, is_zero(zero));
    if (!left.value.is_formula()) return !prove(known_, !left);
    if (const auto [symbol, replacement] = choose_elimination(left.value); symbol != nullptr) {
      return eliminate(*symbol, replacement);
    }
    return add_rewrite(left.value);
  }

  bool add_rewrite(Dim zero) {
    if (const Rewrite rewrite = orient(zero); rewrite.replacement.is_known()) {
      store(known_.rewrites, rewrite);
      note_change(zero);
    }
    return true;
  }

  bool learn_nonzero(Dim value) {
    if (prove(known_, is_nonnegative(value))) return learn(is_nonnegative(value - 1));
    if (prove(known_, is_nonnegative(-value))) return learn(is_nonnegative(-1 - value));
    store(known_.constraints, is_nonzero(value));
    note_change(value);
    return true;
  }

  bool learn_nonnegative(Dim value) {
    if (!value.is_formula() || prove(known_, is_nonnegative(value))) return true;
    for (const Term& term : terms_of(value)) {
      if (!look_inside(value, term) || !bound_factors(value, term)) return false;
    }
    const Constraint left = simplify(known_, is_nonnegative(value));
    if (known_.range_of(left.value).low < 0 && left.value.is_formula()) {
      store(known_.constraints, left);
      note_change(left.value);
    }
    return known_.range_of(left.value).high >= 0;
  }

  // What `value >= 0` says of the arguments of one of its terms.
  bool look_inside(Dim value, const Term& term) {
    const Atom* atom = term.lone_atom();
    if (atom == nullptr) return true;
    if (atom->is_extremum()) {
      // A sum of many would be taken apart into every choice of their arguments.
      const auto has_cases = [](const Term& each) { return each.factors[0]->summary.has_cases; };
      if (std::ranges::count_if(terms_of(value), has_cases) > kMaxExtremaToOpen) return true;
      const auto [kind, args] = as_extremum(value, term);
      if (kind == AtomKind::Min) return std::ranges::all_of(args, [&](Dim arg) { return learn(is_nonnegative(arg)); });
      if (args.size() > Condition::kMaxAlternatives) return true;
      Disjunction any;
      for (const Dim arg : args) any.add(is_nonnegative(arg));
      return learn_any(any);
    }
    if (atom->kind != AtomKind::FloorDiv || !term.is_unit() || terms_of(value).size() > 1) return true;
    const Dim divisor = atom->args[1];
    if (!prove(known_, is_nonnegative(divisor - 1))) return true;
    const Dim scaled = divisor * constant_of(value);
    return learn(is_nonnegative(term.coefficient > 0 ? atom->args[0] + scaled : scaled + divisor - 1 - atom->args[0]));
  }

  // What `value >= 0` says of the factors of one of its terms, given the most that the others can be.
  bool bound_factors(Dim value, const Term& term) {
    const Interval others = known_.range_of(value - dim_of(term));
    if (!has_high(others)) return true;
    const Interval product = solve_linear(term.coefficient, others.high);
    if (const Atom* atom = term.lone_atom()) {
      return (atom->kind != AtomKind::Symbol && terms_of(value).size() == 1) || confine(*atom, product);
    }
    if (std::ranges::any_of(term.factors, [&](const Atom* atom) { return known_.range_of(*atom).low < 0; }))
      return true;
    return std::ranges::all_of(term.factors, [&](const Atom* atom) {
      const Interval cofactor = known_.range_of(split(dim_of({1, term.factors}), *atom).multiplier);
      Interval range;
      if (product.low >= 1) range.low = saturated(ceil_quotient(product.low, std::max<Wide>(cofactor.high, 1)));
      if (has_high(product) && cofactor.low >= 1) range.high = saturated(floor_quotient(product.high, cofactor.low));
      return confine(*atom, range);
    });
  }

  bool confine(const Atom& atom, Interval range) {
    return atom.kind == AtomKind::Symbol && !known_.replacement_of(atom).is_known() ? restrict(atom, range)
                                                                                    : learn_within(atom.dim, range);
  }

  bool learn_within(Dim dim, Interval range) {
    return (!has_low(range) || learn(is_nonnegative(dim - range.low))) &&
           (!has_high(range) || learn(is_nonnegative(range.high - dim)));
  }

  bool restrict(const Atom& symbol, Interval range) {
    const Interval before = known_.range_of(symbol);
    range = intersection(range, before);
    if (range.low > range.high) return false;
    if (range.low == before.low && range.high == before.high) return true;
    SymbolFacts& facts = known_.facts_of(symbol);
    facts.range = range;
    if (is_point(range)) facts.replacement = range.low;
    note_change(symbol.dim);
    return true;
  }

  bool eliminate(const Atom& symbol, Dim replacement) {
    const Interval range = known_.range_of(symbol);
    known_.facts_of(symbol).replacement = replacement;
    note_change(symbol.dim);
    return learn_within(replacement, range);
  }

  void note_change(Dim about) {
    changed_ |= summary_of(about).symbols;
    known_.touch();
  }

  // Moves the items that `is_stale` out of the list, so that none is simplified with itself when it is learnt again.
  template <class List, class IsStale>
  List take_out(List& list, const IsStale& is_stale) {
    List taken;
    List kept;
    for (const auto& item : list) (steps_ > 0 && is_stale(item) ? taken : kept).push_back(item);
    if (!taken.empty()) {
      list = kept;
      known_.touch();
    }
    return taken;
  }

  bool is_outdated(Dim value) const { return !simplify(known_, value).is(value); }

  template <class IsAffected>
  bool revisit_rewrites(const IsAffected& is_affected) {
    const auto stale = take_out(known_.rewrites, [&](const Rewrite& rewrite) {
      const Dim difference = rewrite.difference;
      return is_affected(difference) && std::ranges::any_of(atoms_of(difference), [&](const Atom* atom) {
               return atom == rewrite.pattern.lone_atom() && atom->kind != AtomKind::Symbol
                          ? std::ranges::any_of(atom->args, [&](Dim arg) { return is_outdated(arg); })
                          : is_outdated(atom->dim);
             });
    });
    return std::ranges::all_of(stale, [&](const Rewrite& rewrite) { return learn(is_zero(rewrite.difference)); });
  }

  template <class IsAffected>
  bool revisit_constraints(const IsAffected& is_affected) {
    const auto stale = take_out(known_.constraints, [&](const Constraint& fact) {
      if (!is_affected(fact.value)) return false;
      const Interval range = known_.range_of(fact.value);
      return range.high <= 0 || (range.low == 0 && fact.sign == Sign::NonZero) || is_outdated(fact.value);
    });
    return std::ranges::all_of(stale, [&](const Constraint& fact) { return learn(fact); });
  }

  template <class IsAffected>
  bool revisit_disjunctions(const IsAffected& is_affected) {
    const auto stale = take_out(known_.disjunctions, [&](const Disjunction& any) {
      return std::ranges::any_of(any.alternatives(), [&](const Constraint& each) { return is_affected(each.value); });
    });
    return std::ranges::all_of(stale, [&](const Disjunction& any) { return learn_any(any); });
  }

  Knowledge& known_;
  std::uint64_t changed_ = 0;  // as in Summary::symbols
  int steps_ = kMaxSteps;
};

}  // namespace

bool learn(Knowledge& known, const Disjunction& condition) {
  Learner learner(known);
  return learner.learn_any(condition) && learner.settle();
}

}  // namespace trueshape::sym
