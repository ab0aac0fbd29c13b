// Public dims are text. Each operation reads them into an algebra of its own, so they share no state.

#include "trueshape/dim.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "api/formula_text.hpp"
#include "symbolic/facts.hpp"
#include "symbolic/printer.hpp"

namespace trueshape {
namespace {

// Gives each name its size, or else a symbol.
class Scratch {
 public:
  explicit Scratch(const Sizes& sizes = {}) : dims_(sizes.begin(), sizes.end()) {}

  sym::Resolver resolver() {
    return [this](std::string_view name) -> std::optional<sym::Dim> {
      if (!sym::is_identifier(name)) return std::nullopt;
      const auto [entry, is_new] = dims_.try_emplace(std::string(name));
      if (is_new) entry->second = algebra_[algebra_.add_symbol(entry->first, sym::SymbolKind::Input)].dim;
      return entry->second;
    };
  }

  sym::Dim read(const Dim& dim) { return api::read_dim(dim, resolver()); }
  Dim write(sym::Dim dim) { return Dim::from_text(sym::to_string(sym::Facts(algebra_).present(dim))); }
  sym::Algebra& algebra() { return algebra_; }

 private:
  std::map<std::string, sym::Dim> dims_;
  sym::Algebra algebra_;
};

template <class Operation>
Dim combine(const Dim& left, const Dim& right, const Operation& operation) {
  Scratch scratch;
  const sym::Dim first = scratch.read(left);
  return scratch.write(operation(first, scratch.read(right)));
}

Condition compare(const Dim& left, std::string_view relation, const Dim& right) {
  return Condition(fmt::format("{} {} {}", left.text(), relation, right.text()));
}

}  // namespace

Dim::Dim(std::string_view formula) : Dim(from_text(std::string(formula)).substitute({})) {}

Dim Dim::from_text(std::string text) {
  Dim dim;
  dim.text_ = std::move(text);
  return dim;
}

std::optional<std::int64_t> Dim::number() const {
  std::int64_t value = 0;
  const auto [end, status] = std::from_chars(text_.data(), text_.data() + text_.size(), value);
  return status == std::errc() && end == text_.data() + text_.size() ? std::optional(value) : std::nullopt;
}

std::vector<std::string> Dim::names() const {
  Scratch scratch;
  std::vector<std::string> names;
  for (const sym::SymbolId symbol : sym::symbols_in(scratch.read(*this))) {
    names.emplace_back(scratch.algebra()[symbol].name);
  }
  std::ranges::sort(names);
  return names;
}

Dim Dim::substitute(const Sizes& sizes) const {
  Scratch scratch(sizes);
  return scratch.write(scratch.read(*this));
}

std::int64_t Dim::evaluate(const Sizes& sizes) const {
  const Dim rest = substitute(sizes);
  if (const std::optional<std::int64_t> value = rest.number()) return *value;
  if (!rest.is_known()) throw UsageError("an unknown dim has no value");
  throw UsageError(fmt::format("{} needs a size for {}", in_quotes(text_), fmt::join(rest.names(), ", ")));
}

Dim operator+(const Dim& left, const Dim& right) { return combine(left, right, std::plus()); }
Dim operator-(const Dim& left, const Dim& right) { return combine(left, right, std::minus()); }
Dim operator*(const Dim& left, const Dim& right) { return combine(left, right, std::multiplies()); }
Dim operator/(const Dim& left, const Dim& right) { return combine(left, right, sym::floor_div); }
Dim operator%(const Dim& left, const Dim& right) { return combine(left, right, sym::mod); }
Dim min(const Dim& left, const Dim& right) { return combine(left, right, sym::min); }
Dim max(const Dim& left, const Dim& right) { return combine(left, right, sym::max); }

std::optional<bool> Condition::decide(const Sizes& sizes) const {
  if (!is_known()) return std::nullopt;
  Scratch scratch(sizes);
  const std::vector<sym::Condition> conditions = api::read_conditions(*this, scratch.resolver());
  const sym::Facts facts(scratch.algebra());
  std::optional<bool> all = true;
  for (const sym::Condition& condition : conditions) {
    const sym::Truth truth = facts.decide(condition);
    if (truth == sym::Truth::False) return false;
    if (truth == sym::Truth::Unknown) all.reset();
  }
  return all;
}

Condition operator==(const Dim& left, const Dim& right) { return compare(left, "==", right); }
Condition operator!=(const Dim& left, const Dim& right) { return compare(left, "!=", right); }
Condition operator<(const Dim& left, const Dim& right) { return compare(left, "<", right); }
Condition operator<=(const Dim& left, const Dim& right) { return compare(left, "<=", right); }
Condition operator>(const Dim& left, const Dim& right) { return compare(left, ">", right); }
Condition operator>=(const Dim& left, const Dim& right) { return compare(left, ">=", right); }

Condition operator||(const Condition& either, const Condition& other) {
  return Condition(fmt::format("{} or {}", either.text(), other.text()));
}

Condition operator&&(const Condition& one, const Condition& other) {
  return Condition(fmt::format("({}) and ({})", one.text(), other.text()));
}

}  // namespace trueshape
