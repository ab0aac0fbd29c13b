#include "symbolic/printer.hpp"

#include <vector>

#include "symbolic/factoring.hpp"
#include "symbolic/tables.hpp"

namespace trueshape::sym {
namespace {

// How loosely the text holds together, which decides where it needs parentheses.
enum class Level : std::uint8_t { Atom, Product, Quotient, Sum };

struct Text {
  std::string text;
  Level level = Level::Atom;

  std::string within(Level loosest) const { return level > loosest ? "(" + text + ")" : text; }
};

struct Summand {
  bool is_negative = false;
  Text body;
};

Text print(Dim dim);

std::string digits(std::int64_t number) {
  const auto bits = static_cast<std::uint64_t>(number);
  return std::to_string(number < 0 ? 0 - bits : bits);
}

Text divide(Dim dividend, std::string_view sign, Dim divisor) {
  return {print(dividend).within(Level::Product).append(sign) + print(divisor).within(Level::Atom), Level::Quotient};
}

// The first symbol that a reader meets, by which operands are ordered.
std::uint32_t first_symbol(Dim dim) { return dim.is_formula() ? symbols_in(dim)[0].index : UINT32_MAX; }

std::string listed(std::span<const Dim> unordered) {
  Dims args(unordered);
  std::ranges::stable_sort(args, {}, first_symbol);
  std::string text;
  for (const Dim arg : args) text += (text.empty() ? "" : ", ") + print(arg).text;
  return text;
}

Text print_atom(const Atom& atom) {
  switch (atom.kind) {
    case AtomKind::Symbol: {
      const std::string_view name = tables_of(atom).symbols[atom.symbol.index].name;
      return {std::string(name.empty() ? "?" : name)};
    }
    case AtomKind::FloorDiv:
      return divide(atom.args[0], "//", atom.args[1]);
    case AtomKind::Min:
      return {"min(" + listed(atom.args) + ")"};
    case AtomKind::Max:
      return {"max(" + listed(atom.args) + ")"};
    case AtomKind::Broadcast:
      return {"max(" + listed(atom.args) + ")*min(" + listed(atom.args) + ", 1)", Level::Product};
    case AtomKind::IsZero:
      return {"1 - min(max(" + listed(Dims{atom.args[0], -atom.args[0]}) + "), 1)", Level::Sum};
    case AtomKind::IsNonNegative:
      break;
  }
  return {"min(max(" + print(atom.args[0] + 1).text + ", 0), 1)"};
}

Summand print_product(Factors factors) {
  std::ranges::stable_sort(factors.parts, {}, [](Dim part) { return std::pair(first_symbol(part), size_of(part)); });
  const bool is_negative = factors.scale < 0;
  const bool is_unit = factors.scale == 1 || factors.scale == -1;
  if (is_unit && factors.parts.size() == 1) return {is_negative, print(factors.parts[0])};
  std::string text = is_unit ? "" : digits(factors.scale);
  for (const Dim part : factors.parts) text += (text.empty() ? "" : "*") + print(part).within(Level::Product);
  return {is_negative, {text, Level::Product}};
}

// The added parts go first, so that the text seldom starts with a minus.
Text join(std::vector<Summand> summands) {
  if (summands.size() == 1 && !summands[0].is_negative) return summands[0].body;
  const auto added = std::ranges::find(summands, false, &Summand::is_negative);
  if (added != summands.end()) std::rotate(summands.begin(), added, added + 1);
  std::string text;
  for (const auto& [is_negative, body] : summands) {
    if (text.empty()) {
      text = is_negative ? "-" + body.within(Level::Product) : body.text;
    } else {
      text += is_negative ? " - " + body.within(Level::Quotient) : " + " + body.text;
    }
  }
  return {text, Level::Sum};
}

// Takes a multiple of `x % k` out of the sum, where that leaves fewer terms.
bool extract_remainder(Dim& sum, std::vector<Summand>& summands) {
  for (const Atom* atom : atoms_of(sum)) {
    if (atom->kind != AtomKind::FloorDiv) continue;
    const Dim dividend = atom->args[0];
    const Dim divisor = atom->args[1];
    const Dim times = -exact_quotient(split(sum, *atom).multiplier, divisor);
    if (!times.is_constant()) continue;
    const Dim rest = sum - times * (dividend - divisor * atom->dim);
    if (!rest.is_known() || terms_of(rest).size() + 2 > terms_of(sum).size()) continue;
    Text body = divide(dividend, " % ", divisor);
    if (magnitude(times.value()) != 1) body = {digits(times.value()) + "*(" + body.text + ")", Level::Product};
    summands.push_back({times.value() < 0, body});
    sum = rest;
    return true;
  }
  return false;
}

// `(n + 1)//2 - 1` reads better as `(n - 1)//2`.
std::optional<Text> print_shifted_floor(Dim dim) {
  const Atom* atom = constant_of(dim) < 0 ? as_atom(dim - constant_of(dim)) : nullptr;
  if (atom == nullptr || !atom->is_floor_by_constant() || constant_of(atom->args[0]) == 0) return std::nullopt;
  const Dim dividend = atom->args[0] + atom->args[1] * constant_of(dim);
  if (!dividend.is_known()) return std::nullopt;
  return divide(dividend, "//", atom->args[1]);
}

Text print_sum(Dim dim) {
  std::vector<Summand> remainders;
  while (extract_remainder(dim, remainders)) {
  }
  Dims terms;
  for (const Term& term : terms_of(dim)) terms.push_back(dim_of(term));
  std::ranges::stable_sort(terms, [](Dim left, Dim right) {
    const auto degree = [](Dim term) { return terms_of(term)[0].factors.size(); };
    if (degree(left) != degree(right)) return degree(left) > degree(right);
    return std::pair(first_symbol(left), size_of(left)) < std::pair(first_symbol(right), size_of(right));
  });
  std::vector<Summand> summands;
  for (const Dim term : terms) summands.push_back(print_product(factorize(term)));
  summands.insert(summands.end(), remainders.begin(), remainders.end());
  if (const std::int64_t constant = constant_of(dim); constant != 0)
    summands.push_back({constant < 0, {digits(constant)}});
  return join(std::move(summands));
}

Text print(Dim dim) {
  if (!dim.is_known()) return {"?"};
  if (dim.is_constant()) return {std::to_string(dim.value()), dim.value() < 0 ? Level::Sum : Level::Atom};
  if (const Atom* atom = as_atom(dim)) return print_atom(*atom);
  if (auto shifted = print_shifted_floor(dim)) return *std::move(shifted);
  Factors factors = factorize(dim);
  if (factors.parts.size() == 1) return print_sum(dim);
  for (Dim& part : factors.parts) {
    const bool subtracts = constant_of(part) < 0 ||
                           std::ranges::any_of(terms_of(part), [](const Term& term) { return term.coefficient < 0; });
    if (factors.scale < 0 && factors.scale != kSmallest && subtracts && (-part).is_known()) {
      part = -part;
      factors.scale = -factors.scale;
    }
  }
  return join({print_product(factors)});
}

std::string print_comparison(const Comparison& comparison) {
  const auto [left, right, relation] = comparison;
  const bool is_turned = left.is_constant() && !right.is_constant();
  const char* sign = relation == Relation::Equal      ? " == "
                     : relation == Relation::NotEqual ? " != "
                     : relation == Relation::AtMost   ? (is_turned ? " >= " : " <= ")
                                                      : (is_turned ? " > " : " < ");
  return to_string(is_turned ? right : left) + sign + to_string(is_turned ? left : right);
}

}  // namespace

std::string to_string(Dim dim) { return print(without_internal_symbols(dim)).text; }

std::string to_string(const Condition& condition) {
  std::string text;
  for (const Comparison& each : condition.alternatives()) text += (text.empty() ? "" : " or ") + print_comparison(each);
  return text.empty() ? "0 == 1" : text;
}

}  // namespace trueshape::sym
