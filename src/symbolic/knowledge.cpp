#include "symbolic/knowledge.hpp"

#include "symbolic/tables.hpp"

namespace trueshape::sym {
namespace {

// Far enough out that adding or dividing by a 64-bit number leaves it out of range.
constexpr Wide kInfinity = Wide{1} << 100;

Wide low_end(Interval range) { return has_low(range) ? range.low : -kInfinity; }
Wide high_end(Interval range) { return has_high(range) ? range.high : kInfinity; }

Wide multiply_ends(Wide left, Wide right) {
  if (left == 0 || right == 0) return 0;
  if (fits(left) && fits(right)) return left * right;
  return (left < 0) == (right < 0) ? kInfinity : -kInfinity;
}

Wide divide_ends(Wide dividend, Wide divisor) { return fits(dividend) ? floor_quotient(dividend, divisor) : dividend; }

// Nothing is promised where the divisor is 0.
Interval quotient_range(Interval dividend, Interval divisor) {
  if (divisor.low < 0 || divisor.high < 1) return {};
  const Wide least = std::max<Wide>(divisor.low, 1);
  const Wide most = high_end(divisor);
  return {saturated(divide_ends(low_end(dividend), dividend.low < 0 ? least : most)),
          saturated(divide_ends(high_end(dividend), dividend.high < 0 ? most : least))};
}

Interval choice_range(const Knowledge& known, const Atom& atom) {
  Interval least = known.range_of(atom.args[0]);
  Interval most = least;
  for (const Dim arg : atom.args.subspan(1)) {
    const Interval range = known.range_of(arg);
    least = {std::min(least.low, range.low), std::min(least.high, range.high)};
    most = {std::max(most.low, range.low), std::max(most.high, range.high)};
  }
  if (atom.kind == AtomKind::Min) return least;
  return atom.kind == AtomKind::Max || least.low >= 1 ? most : Interval{least.low, most.high};
}

Interval scaled(Interval range, std::int64_t factor) {
  const std::int64_t one = saturated(multiply_ends(low_end(range), factor));
  const std::int64_t other = saturated(multiply_ends(high_end(range), factor));
  return {std::min(one, other), std::max(one, other)};
}

}  // namespace

Interval operator+(Interval left, Interval right) {
  return {saturated(low_end(left) + low_end(right)), saturated(high_end(left) + high_end(right))};
}

Interval operator*(Interval left, Interval right) {
  if (left.low >= 0 && right.low >= 0) {
    return {saturated(Wide{left.low} * right.low), saturated(Wide{left.high} * right.high)};
  }
  const auto [low, high] =
      std::minmax({multiply_ends(low_end(left), low_end(right)), multiply_ends(low_end(left), high_end(right)),
                   multiply_ends(high_end(left), low_end(right)), multiply_ends(high_end(left), high_end(right))});
  return {saturated(low), saturated(high)};
}

Interval solve_linear(Wide coefficient, Wide constant) {
  if (coefficient > 0) return {.low = saturated(ceil_quotient(-constant, coefficient))};
  return {.high = saturated(floor_quotient(constant, -coefficient))};
}

SymbolBound as_bound(Dim value) {
  Wide sign = 1;
  Wide least = 0;  // of `sign*value`
  while (terms_of(value).size() == 1 && magnitude(least) <= INT32_MAX) {
    const Term& term = terms_of(value)[0];
    const Atom* atom = term.lone_atom();
    if (atom == nullptr) break;
    const Wide coefficient = sign * term.coefficient;
    const Wide constant = sign * constant_of(value) - least;
    if (atom->kind == AtomKind::Symbol) return {atom, solve_linear(coefficient, constant)};
    if (!atom->is_floor_by_constant() || magnitude(constant) > INT32_MAX) break;
    const Wide divisor = atom->args[1].value();
    sign = coefficient > 0 ? 1 : -1;
    least = ceil_quotient(-constant, magnitude(coefficient)) * divisor - (sign > 0 ? 0 : divisor - 1);
    value = atom->args[0];
  }
  return {};
}

Facts::State::State(Algebra::Tables& owner) : tables(&owner) { touch(); }

void Facts::State::touch() { epoch = ++tables->last_epoch; }

bool Facts::State::constrains(Dim dim) const {
  return std::ranges::any_of(constraints, [&](const Constraint& fact) { return may_share_symbols(dim, fact.value); }) ||
         std::ranges::any_of(rewrites, [&](const Rewrite& each) { return may_share_symbols(dim, each.difference); });
}

Interval Facts::State::range_of(const Atom& atom) const {
  if (atom.kind == AtomKind::Symbol) {
    Interval range = symbols.get(atom.symbol).range;
    if (!atom.is_signed) range.low = std::max<std::int64_t>(range.low, 0);
    return range;
  }
  Stamped<Interval>& cached = atom.dim.poly().range;
  if (cached.epoch == epoch) return cached.value;
  Interval range = atom.is_indicator()               ? Interval{0, 1}
                   : atom.kind == AtomKind::FloorDiv ? quotient_range(range_of(atom.args[0]), range_of(atom.args[1]))
                                                     : choice_range(*this, atom);
  for (const auto [value, sign] : constraints) {
    const auto terms = terms_of(value);
    if (sign == Sign::NonNegative && terms.size() == 1 && terms[0].lone_atom() == &atom) {
      range = intersection(range, solve_linear(terms[0].coefficient, constant_of(value)));
    }
  }
  cached = {epoch, range};
  return range;
}

Interval Facts::State::range_of(const Term& term) const {
  Interval product = range_of(*term.factors[0]);
  for (const Atom* atom : term.factors.subspan(1)) product = product * range_of(*atom);
  return term.coefficient == 1 ? product : scaled(product, term.coefficient);
}

Interval Facts::State::find_range(const Poly& poly) const {
  Interval sum{poly.constant, poly.constant};
  for (const Term& term : poly.terms) sum = sum + range_of(term);
  poly.range = {epoch, sum};
  return sum;
}

}  // namespace trueshape::sym
