#include "symbolic/factoring.hpp"

#include <optional>

#include "symbolic/tables.hpp"

namespace trueshape::sym {
namespace {

constexpr int kMaxQuotientTerms = 64;
constexpr std::size_t kMaxTermsToFactor = 32;

std::optional<Term> divide_term(const Term& term, const Term& divisor) {
  const auto is_later = [](const Atom* left, const Atom* right) { return left->id > right->id; };
  if (!std::ranges::includes(term.factors, divisor.factors, is_later)) return std::nullopt;
  const Wide coefficient = truncated_quotient(term.coefficient, divisor.coefficient);
  if (coefficient * divisor.coefficient != term.coefficient || !fits(coefficient)) return std::nullopt;
  Term quotient{static_cast<std::int64_t>(coefficient), {}};
  if (const std::size_t degree = term.factors.size() - divisor.factors.size(); degree > 0) {
    const auto factors = tables_of(*term.factors[0]).arena.allocate<const Atom*>(degree);
    std::ranges::set_difference(term.factors, divisor.factors, factors.begin(), is_later);
    quotient.factors = factors;
  }
  return quotient;
}

}  // namespace

Split split(Dim dim, const Term& pattern) {
  const auto has_first_factor = [&](const Term& term) {
    return std::ranges::find(term.factors, pattern.factors[0]) != term.factors.end();
  };
  if (std::ranges::none_of(terms_of(dim), has_first_factor)) return {0, dim};
  Sum multiplier;
  Sum rest;
  rest.add(constant_of(dim));
  for (const Term& term : terms_of(dim)) {
    if (const auto quotient = divide_term(term, pattern)) {
      multiplier.add(*quotient);
    } else {
      rest.add(term);
    }
  }
  return {multiplier.finish(), rest.finish()};
}

Dim divide_coefficients(Dim dim, Wide divisor) {
  if (divisor == 1 || !dim.is_known()) return dim;
  if (divisor == -1) return -dim;
  Sum sum;
  for (const Term& term : terms_of(dim)) sum.add(floor_quotient(term.coefficient, divisor), term.factors);
  sum.add(floor_quotient(constant_of(dim), divisor), {});
  return sum.finish();
}

Dim exact_quotient(Dim dividend, Dim divisor) {
  if (!divisor.is_known() || divisor.is(0)) return {};
  if (divisor.is_constant()) {
    const bool divides = full_content_of(dividend) % divisor.value() == 0;
    return divides ? divide_coefficients(dividend, divisor.value()) : Dim();
  }
  Sum quotient;
  for (int step = 0; step < kMaxQuotientTerms && dividend.is_formula(); ++step) {
    const auto term = divide_term(terms_of(dividend)[0], terms_of(divisor)[0]);
    if (!term) return {};
    quotient.add(*term);
    dividend = dividend - dim_of(*term) * divisor;
  }
  return dividend.is(0) ? quotient.finish() : Dim();
}

Factors factorize(Dim dim) {
  if (dim.is_constant()) return {dim.value(), {}};
  if (!dim.is_known()) return {1, {dim}};
  const auto terms = terms_of(dim);
  Factors factors;
  if (terms.size() == 1 && constant_of(dim) == 0) {
    factors.scale = terms[0].coefficient;
    for (const Atom* atom : terms[0].factors) factors.parts.push_back(atom->dim);
    return factors;
  }
  const Wide scale = full_content_of(dim) * (terms[0].coefficient < 0 ? -1 : 1);
  Dim rest = divide_coefficients(dim, scale);
  if (!rest.is_known() || !fits(scale)) return {1, {dim}};
  factors.scale = static_cast<std::int64_t>(scale);
  if (terms[0].factors.size() > 1 && terms.size() <= kMaxTermsToFactor) {
    // A factor without the atom also divides what the atom is multiplied by.
    const Atom& atom = *terms[0].factors[0];
    Dims candidates = factorize(split(rest, atom).multiplier).parts;
    candidates.resize(candidates.size() + terms[0].factors.size(), atom.dim);
    for (const Dim candidate : candidates) {
      if (const Dim quotient = exact_quotient(rest, candidate); quotient.is_formula()) {
        factors.parts.push_back(candidate);
        rest = quotient;
      }
    }
  }
  factors.parts.push_back(rest);
  return factors;
}

}  // namespace trueshape::sym
