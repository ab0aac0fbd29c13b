// Each condition is replaced by candidates that follow from it, itself among them. A candidate is dropped only if the
// others prove it, the clumsiest first. So the list stays equivalent however good or bad the candidates are.

#include "symbolic/tidy.hpp"

#include <numeric>

#include "symbolic/evaluation.hpp"
#include "symbolic/factoring.hpp"
#include "symbolic/periodic.hpp"
#include "symbolic/printer.hpp"
#include "symbolic/tables.hpp"

namespace trueshape::sym {
namespace {

// Dropping costs the square of the length, so a longer list is left as it is.
constexpr std::size_t kMaxToCompare = 128;

// A longer condition is slow to learn and rarely proves another, so it is no premise, and is stated in one form only.
constexpr std::size_t kMaxPremiseLength = 120;

constexpr std::size_t kMaxSwitches = 8;

struct Candidate {
  TidyCondition tidy;
  bool is_solved = false;  // for one symbol

  bool is_long() const { return tidy.text.size() > kMaxPremiseLength; }
};

using Candidates = std::vector<Candidate>;

// A broadcast presupposes one of the conditions, and would let it be proved from itself. The printed form does not.
Dim without_broadcasts(Dim dim) {
  return map_atoms(dim, [](const Atom& atom) {
    if (atom.kind == AtomKind::Symbol) return atom.dim;
    const Dims args = map_args(atom, without_broadcasts);
    if (atom.kind != AtomKind::Broadcast) return construct(atom.kind, args);
    return construct(AtomKind::Max, args) * min(construct(AtomKind::Min, args), 1);
  });
}

bool is_stated(const Condition& condition) {
  return std::ranges::all_of(condition.alternatives(),
                             [](const Comparison& each) { return each.left.is_known() && each.right.is_known(); });
}

// The comparisons at which a formula switches from one case to another.
void add_switches(Dim dim, std::vector<Comparison>& switches) {
  for (const Atom* atom : atoms_of(dim)) {
    if (!atom->summary.has_cases) continue;
    for (const Dim arg : atom->args) add_switches(arg, switches);
    if (!atom->is_extremum() || atom->args.size() != 2) continue;
    switches.push_back(atom->args[0] <= atom->args[1]);
    switches.push_back(atom->args[0] >= atom->args[1]);
  }
}

// A condition that holds all through one case of its formulas names that case: `max(a - b, 0) == 0` is `a <= b`.
Condition by_cases(const Facts& facts, const Condition& condition) {
  std::vector<Comparison> switches;
  for (const Comparison& each : condition.alternatives()) {
    add_switches(each.left, switches);
    add_switches(each.right, switches);
  }
  switches.resize(std::min(switches.size(), kMaxSwitches));
  for (const Comparison& test : switches) {
    Facts inside = facts;
    if (!inside.assume(test) || inside.decide(condition) != Truth::True) continue;
    Facts outside = facts;
    if (!outside.assume(!test)) continue;
    Condition split = test;
    const Condition rest = outside.narrowed(condition);
    for (const auto& [left, right, relation] : rest.alternatives()) {
      split.add({outside.present(left), outside.present(right), relation});
    }
    if (is_stated(split) && to_string(split).size() < to_string(condition).size()) return split;
  }
  return condition;
}

// `a*b % 8 == 0`, if that is what `zero` says.
std::optional<Comparison> as_remainder(Dim zero) {
  for (const Atom* atom : atoms_of(zero)) {
    if (atom->kind != AtomKind::FloorDiv) continue;
    const Dim remainder = mod(atom->args[0], atom->args[1]);
    for (const Dim value : {remainder - zero, remainder + zero}) {
      if (value.is_constant()) return remainder == value;
    }
  }
  return std::nullopt;
}

// An extremum without the arguments that can never make it 0.
Dim without_idle_arguments(const Facts& facts, Dim zero) {
  const auto terms = terms_of(zero);
  if (terms.size() != 1 || terms[0].lone_atom() == nullptr || !terms[0].lone_atom()->is_extremum()) return zero;
  const Extremum extremum = as_extremum(zero, terms[0]);
  Dims args;
  for (const Dim arg : extremum.args) {
    if (!facts.proves(extremum.kind == AtomKind::Min ? arg > 0 : arg < 0)) args.push_back(arg);
  }
  return args.empty() ? zero : construct(extremum.kind, args);
}

// With nothing subtracted on either side.
Comparison balanced(const Constraint& constraint) {
  const Dim value = normalized({without_internal_symbols(constraint.value), constraint.sign}).value;
  Sum subtracted;
  for (const Term& term : terms_of(value)) {
    if (term.coefficient < 0) subtracted.add(-Wide{term.coefficient}, term.factors);
  }
  Dim right = subtracted.finish();
  const bool is_all_subtracted = (value + right).is_constant();
  if (right.is(0) || (constant_of(value) < 0 && !is_all_subtracted)) right = right - constant_of(value);
  const Dim left = value + right;
  if (constraint.sign == Sign::NonNegative) return right <= left;
  const auto weight = [](Dim side) { return std::pair(size_of(side), symbols_in(side)[0]); };
  const Relation relation = constraint.sign == Sign::Zero ? Relation::Equal : Relation::NotEqual;
  const bool is_turned = left.is_formula() && right.is_formula() && weight(right) < weight(left);
  return is_turned ? Comparison{right, left, relation} : Comparison{left, right, relation};
}

// Both sides divided by what they have in common.
Condition reduced(const Condition& condition) {
  Condition result;
  for (const auto& [left, right, relation] : condition.alternatives()) {
    const Wide common = std::max<Wide>(common_divisor(full_content_of(left), full_content_of(right)), 1);
    result.add({divide_coefficients(left, common), divide_coefficients(right, common), relation});
  }
  return result;
}

// Says that `symbol % size` is one of the allowed residues, if that can be said briefly.
std::optional<Condition> describe_residues(Dim symbol, std::vector<bool> allowed) {
  const auto repeats_after = [&](std::size_t length) {
    return allowed.size() % length == 0 &&
           std::equal(allowed.begin() + static_cast<std::ptrdiff_t>(length), allowed.end(), allowed.begin());
  };
  std::size_t period = 1;
  while (!repeats_after(period)) ++period;
  allowed.resize(period);
  const auto count = static_cast<std::size_t>(std::count(allowed.begin(), allowed.end(), true));
  if (count == 0 || count == period) return std::nullopt;
  std::vector<std::size_t> starts;  // of the runs of allowed residues
  Condition any;
  const Dim residue = mod(symbol, period);
  for (std::size_t index = 0; index < period; ++index) {
    if (allowed[index]) any.add(residue == index);
    if (allowed[index] && !allowed[(index + period - 1) % period]) starts.push_back(index);
  }
  if (count == 1 || starts.size() > 1) return is_stated(any) ? std::optional(any) : std::nullopt;
  const std::size_t start = starts[0];
  if (count + 1 == period) return residue != (start + count) % period;
  if (start + count == period) return residue >= start;
  return mod(symbol + (period - start) % period, period) <= count - 1;
}

// What the stored facts that repeat without a rise allow of the symbol, all together.
std::optional<Condition> residue_condition(Dim symbol, std::span<const Constraint> facts) {
  std::vector<Constraint> filters;
  std::int64_t period = 1;
  for (const Constraint& fact : facts) {
    const Dim value = without_internal_symbols(fact.value);
    const Wave* wave = wave_of(value);
    if (wave == nullptr || wave->rise != 0 || !wave->symbol->dim.is(symbol)) continue;
    const std::int64_t joint_period = std::lcm(period, wave->period);
    if (joint_period > kMaxPeriod) continue;
    period = joint_period;
    filters.push_back({value, fact.sign});
  }
  std::vector<bool> allowed;
  for (std::int64_t residue = 0; residue < period; ++residue) {
    allowed.push_back(std::ranges::all_of(filters, [&](const Constraint& filter) {
      const Number value = evaluate_at(filter.value, residue);
      return !value || filter.accepts(*value);
    }));
  }
  return describe_residues(symbol, std::move(allowed));
}

class Proposer {
 public:
  Proposer(const Facts& before, const Facts& after, std::size_t source)
      : before_(before), after_(after), source_(source) {}

  Candidates propose(const Condition& condition) {
    const Knowledge& known = after_.state();
    std::vector<Constraint> stored(known.constraints.begin(), known.constraints.end());
    for (const Rewrite& rewrite : known.rewrites) stored.push_back(is_zero(rewrite.difference));
    for (const SymbolId id : symbols_in(condition)) solve_for(known.tables->symbols[id.index].dim, stored);
    for (const Constraint& fact : stored) add(balanced(fact), false);
    for (const Disjunction& any : known.disjunctions) {
      Condition rewritten;
      for (const Constraint& alternative : any.alternatives()) rewritten.add(plainest(alternative));
      add(rewritten, false);
    }
    for (const Rewrite& rewrite : known.rewrites) {
      if (const auto remainder = as_remainder(without_internal_symbols(rewrite.difference))) add(*remainder, false);
    }
    std::erase_if(candidates_, std::mem_fn(&Candidate::is_long));
    add(reduced(condition), false);
    return std::move(candidates_);
  }

 private:
  void solve_for(Dim symbol, std::vector<Constraint> stored) {
    const Interval range = after_.bounds(symbol);
    if (is_point(range)) return add(symbol == range.low, true);
    if (has_low(range)) add(symbol >= range.low, true);
    if (has_high(range)) add(symbol <= range.high, true);
    const Dim simplified = after_.simplify(symbol);
    add(balanced(is_zero(symbol - without_internal_symbols(simplified))), false);
    if (const Dim modulus = narrow(content_of(simplified)); !modulus.is(1)) {
      const Comparison congruence = mod(symbol, modulus) == mod(constant_of(simplified), modulus);
      add(congruence, true);
      stored.push_back(constraint_of(congruence));
    }
    if (const auto residues = residue_condition(symbol, stored)) add(*residues, true);
  }

  Comparison plainest(const Constraint& alternative) const {
    if (alternative.sign != Sign::Zero) return balanced(alternative);
    const Dim zero = without_idle_arguments(before_, without_internal_symbols(alternative.value));
    const std::optional<Comparison> remainder = as_remainder(zero);
    return remainder ? *remainder : balanced(is_zero(zero));
  }

  void add(const Condition& condition, bool is_solved) {
    if (!is_stated(condition) || before_.decide(condition) == Truth::True) return;
    candidates_.push_back({{condition, to_string(condition), source_}, is_solved});
  }

  const Facts& before_;
  const Facts& after_;
  std::size_t source_;
  Candidates candidates_;
};

bool is_undeniable(Facts facts, const Condition& condition) {
  return std::ranges::any_of(condition.alternatives(), [&](const Comparison& each) { return !facts.assume(!each); });
}

bool follows(const Facts& premises, const Candidate& candidate) {
  const Condition& condition = candidate.tidy.condition;
  return premises.decide(condition) == Truth::True || (!candidate.is_long() && is_undeniable(premises, condition));
}

// The simple premises go first, as the others are then learnt in their light. Most of those that can be dropped follow
// from simpler ones, which one pass finds. Only the rest are held against all others.
void drop_implied(Facts facts, Candidates& candidates) {
  if (candidates.size() > kMaxToCompare || candidates.size() < 2) return;
  std::ranges::stable_sort(candidates, {},
                           [](const Candidate& each) { return std::pair(!each.is_solved, each.tidy.text.size()); });
  Candidates kept;
  std::vector<Facts> simpler;  // for each that is kept, what those before it say
  for (Candidate& each : candidates) {
    const auto is_same = [&](const Candidate& other) { return other.tidy.text == each.tidy.text; };
    if (!kept.empty() && (std::ranges::any_of(kept, is_same) || follows(facts, each))) continue;
    simpler.push_back(facts);
    if (!each.is_long()) facts.assume(each.tidy.condition);
    kept.push_back(std::move(each));
  }
  for (std::size_t index = kept.size() - 1; index-- > 0;) {
    for (const Candidate& later : std::span(kept).subspan(index + 1)) {
      if (!later.is_long()) simpler[index].assume(later.tidy.condition);
    }
    if (follows(simpler[index], kept[index])) kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(index));
  }
  candidates = std::move(kept);
}

}  // namespace

std::vector<TidyCondition> tidy(const Facts& assumptions, std::span<const Condition> conditions) {
  Facts before = assumptions;
  Candidates kept;
  for (std::size_t source = 0; source < conditions.size(); ++source) {
    if (!is_stated(conditions[source]) || before.decide(conditions[source]) == Truth::True) continue;
    const auto plain = [&](Dim side) { return without_broadcasts(before.present(side)); };
    const Condition open = before.narrowed(conditions[source]);
    const Condition condition =
        by_cases(before, map_sides(open.alternatives().empty() ? conditions[source] : open, plain));
    if (!is_stated(condition) || (condition.alternatives().size() > 1 && is_undeniable(before, condition))) continue;
    Facts after = before;
    if (!after.assume(condition)) {
      const Condition refused = map_sides(conditions[source], without_internal_symbols);
      kept.push_back({{refused, to_string(refused), source}});
      continue;
    }
    Candidates candidates = Proposer(before, after, source).propose(condition);
    drop_implied(before, candidates);
    kept.insert(kept.end(), candidates.begin(), candidates.end());
    before = after;
  }
  drop_implied(assumptions, kept);
  std::vector<TidyCondition> result;
  for (Candidate& each : kept) result.push_back(std::move(each.tidy));
  std::ranges::stable_sort(result, {}, &TidyCondition::source);
  return result;
}

}  // namespace trueshape::sym
