#include "symbolic/printer.hpp"

#include <fmt/format.h>

#include "symbolic/factoring.hpp"
#include "symbolic/tables.hpp"

namespace trueshape::sym {
namespace {

// How loosely the text holds together, which decides where it needs parentheses.
enum class Level : std::uint8_t { Atom, Product, Quotient, Sum };

// A term, a constant, or a multiple of the remainder that goes with a floor.
struct Summand {
  std::int64_t scale = 0;
  Dim term;
  const Atom* floor = nullptr;
};

using Summands = SmallVector<Summand>;

// The first symbol that a reader meets, by which operands are ordered.
std::uint32_t first_symbol(Dim dim) {
  std::uint32_t first = UINT32_MAX;
  for (const Term& term : terms_of(dim)) {
    for (const Atom* atom : term.factors) {
      first = std::min(first, atom->symbol.index);
      for (const Dim arg : atom->args) first = std::min(first, first_symbol(arg));
    }
  }
  return first;
}

std::uint64_t reading_order(Dim dim) { return std::uint64_t{first_symbol(dim)} << 32 | size_of(dim); }

// Takes a multiple of `x % k` out of the sum, where that leaves fewer terms.
bool extract_remainder(Dim& sum, Summands& summands) {
  if (terms_of(sum).size() < 2) return false;
  for (const Atom* atom : atoms_of(sum)) {
    if (atom->kind != AtomKind::FloorDiv) continue;
    const Dim dividend = atom->args[0];
    const Dim divisor = atom->args[1];
    const Dim times = -exact_quotient(split(sum, *atom).multiplier, divisor);
    if (!times.is_constant()) continue;
    const Dim rest = sum - times * (dividend - divisor * atom->dim);
    if (!rest.is_known() || terms_of(rest).size() + 2 > terms_of(sum).size()) continue;
    summands.push_back({.scale = times.value(), .floor = atom});
    sum = rest;
    return true;
  }
  return false;
}

// An added part goes first, so that the text seldom starts with a minus.
Summands summands_of(Dim dim) {
  Summands remainders;
  while (extract_remainder(dim, remainders)) {
  }
  Dims terms;
  for (const Term& term : terms_of(dim)) terms.push_back(dim_of(term));
  const auto highest_degree_first = [](Dim term) {
    return std::array{SIZE_MAX - terms_of(term)[0].factors.size(), std::size_t{reading_order(term)}};
  };
  Summands summands;
  for (const Dim term : sorted_by(terms, highest_degree_first)) {
    summands.push_back({terms_of(term)[0].coefficient, term});
  }
  summands.append(remainders);
  if (constant_of(dim) != 0) summands.push_back({constant_of(dim)});
  Summand* const added = std::ranges::find_if(summands, [](const Summand& each) { return each.scale >= 0; });
  if (added != summands.end()) std::rotate(summands.begin(), added, added + 1);
  return summands;
}

// `(n + 1)//2 - 1` reads better as `(n - 1)//2`. Gives that dividend, or an unknown.
Dim shifted_dividend(Dim dim) {
  const Term& term = terms_of(dim)[0];
  const Atom* atom = constant_of(dim) < 0 && terms_of(dim).size() == 1 ? term.lone_atom() : nullptr;
  if (atom == nullptr || term.coefficient != 1 || !atom->is_floor_by_constant()) return {};
  return constant_of(atom->args[0]) != 0 ? atom->args[0] + atom->args[1] * constant_of(dim) : Dim();
}

// Each method appends its text, and returns that text's level.
class Printer {
 public:
  std::string text() const { return {text_.data(), text_.size()}; }

  Level print(Dim dim) {
    if (!dim.is_known()) return put("?");
    if (dim.is_constant()) return signed_by(dim.value(), [&] { return digits(dim.value()); });
    if (const Atom* atom = as_atom(dim)) return print_atom(*atom);
    if (const Dim dividend = shifted_dividend(dim); dividend.is_known()) {
      return divide(dividend, "//", terms_of(dim)[0].factors[0]->args[1]);
    }
    Factors factors = factorize(dim);
    if (factors.parts.size() == 1) return print_sum(summands_of(dim));
    for (Dim& part : factors.parts) {
      if (factors.scale < 0 && factors.scale != kSmallest && subtracts(part) && (-part).is_known()) {
        part = -part;
        factors.scale = -factors.scale;
      }
    }
    return signed_by(factors.scale, [&] { return print_product(factors); });
  }

 private:
  Level put(std::string_view text, Level level = Level::Atom) {
    text_.append(text);
    return level;
  }

  // Without the sign.
  Level digits(std::int64_t number) {
    const fmt::format_int text(static_cast<std::uint64_t>(magnitude(number)));
    return put({text.data(), text.size()});
  }

  template <class Print>
  void within(Level loosest, const Print& print_part) {
    const std::size_t start = text_.size();
    if (print_part() <= loosest) return;
    text_.insert_at(start, '(');
    text_.push_back(')');
  }

  template <class Print>
  Level signed_by(std::int64_t scale, const Print& print_magnitude) {
    if (scale >= 0) return print_magnitude();
    put("-");
    within(Level::Product, print_magnitude);
    return Level::Sum;
  }

  Level divide(Dim dividend, std::string_view sign, Dim divisor) {
    within(Level::Product, [&] { return print(dividend); });
    put(sign);
    within(Level::Atom, [&] { return print(divisor); });
    return Level::Quotient;
  }

  Level call(std::string_view opening, std::span<const Dim> args, std::string_view closing) {
    for (const Dim arg : sorted_by(args, first_symbol)) {
      put(std::exchange(opening, ", "));
      print(arg);
    }
    return put(closing);
  }

  Level print_atom(const Atom& atom) {
    switch (atom.kind) {
      case AtomKind::Symbol: {
        const std::string_view name = tables_of(atom).symbols[atom.symbol.index].name;
        return put(name.empty() ? "?" : name);
      }
      case AtomKind::FloorDiv:
        return divide(atom.args[0], "//", atom.args[1]);
      case AtomKind::Min:
        return call("min(", atom.args, ")");
      case AtomKind::Max:
        return call("max(", atom.args, ")");
      case AtomKind::Broadcast:
        call("max(", atom.args, ")");
        call("*min(", atom.args, ", 1)");
        return Level::Product;
      case AtomKind::IsZero:
        call("1 - min(max(", Dims{atom.args[0], -atom.args[0]}, "), 1)");
        return Level::Sum;
      case AtomKind::IsNonNegative:
        break;
    }
    return call("min(max(", Dims{atom.args[0] + 1}, ", 0), 1)");
  }

  // Without the sign.
  Level print_product(const Factors& factors) {
    const bool is_unit = magnitude(factors.scale) == 1;
    if (is_unit && factors.parts.size() == 1) return print(factors.parts[0]);
    if (!is_unit) digits(factors.scale);
    std::string_view separator = is_unit ? "" : "*";
    for (const Dim part : sorted_by(factors.parts, reading_order)) {
      put(std::exchange(separator, "*"));
      within(Level::Product, [&] { return print(part); });
    }
    return Level::Product;
  }

  // Without the sign.
  Level print_summand(const Summand& summand) {
    if (summand.term.is_known()) return print_product(factorize(summand.term));
    if (summand.floor == nullptr) return digits(summand.scale);
    const auto remainder = [&] { return divide(summand.floor->args[0], " % ", summand.floor->args[1]); };
    if (magnitude(summand.scale) == 1) return remainder();
    digits(summand.scale);
    put("*");
    within(Level::Product, remainder);
    return Level::Product;
  }

  Level print_sum(const Summands& summands) {
    const Level first = signed_by(summands[0].scale, [&] { return print_summand(summands[0]); });
    for (const Summand& summand : std::span(summands).subspan(1)) {
      put(summand.scale < 0 ? " - " : " + ");
      within(summand.scale < 0 ? Level::Quotient : Level::Sum, [&] { return print_summand(summand); });
    }
    return summands.size() == 1 ? first : Level::Sum;
  }

  SmallVector<char, 256> text_;
};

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

std::string to_string(Dim dim) {
  Printer printer;
  printer.print(without_internal_symbols(dim));
  return printer.text();
}

std::string to_string(const Condition& condition) {
  std::string text;
  for (const Comparison& each : condition.alternatives()) text += (text.empty() ? "" : " or ") + print_comparison(each);
  return text.empty() ? "0 == 1" : text;
}

}  // namespace trueshape::sym
