// Any text as a formula and as a condition. What is printed, simplified or learnt must agree with plain evaluation.

#include <array>

#include "common.hpp"
#include "symbolic/facts.hpp"
#include "symbolic/parser.hpp"
#include "symbolic/printer.hpp"

namespace trueshape::fuzz {
namespace {

using sym::Dim;

constexpr std::array<std::string_view, 3> kNames{"a", "b", "c"};
constexpr std::array<std::array<std::int64_t, 3>, 4> kPoints{{{1, 1, 1}, {0, 2, 5}, {16, 3, 4}, {224, 1000, 7}}};

void expect_same_values(Dim one, Dim other, std::span<const std::int64_t> point, const char* promise) {
  const std::optional<std::int64_t> first = sym::evaluate(one, point);
  const std::optional<std::int64_t> second = sym::evaluate(other, point);
  expect(!first || !second || *first == *second, promise);
}

void try_formula(sym::Algebra& algebra, std::string_view text, const sym::Resolver& resolve) {
  const sym::Parsed<Dim> parsed = sym::parse_dim(text, resolve);
  if (!parsed.error.empty() || !parsed.value.is_known()) return;
  const Dim again = sym::parse_dim(sym::to_string(parsed.value), resolve).value;
  const Dim simplified = sym::Facts(algebra).present(parsed.value);
  for (const auto& point : kPoints) {
    expect_same_values(parsed.value, again, point, "a printed formula keeps its value");
    expect_same_values(parsed.value, simplified, point, "a simplified formula keeps its value");
  }
}

void try_conditions(sym::Algebra& algebra, std::string_view text, const sym::Resolver& resolve) {
  const sym::Parsed<std::vector<sym::Condition>> parsed = sym::parse_conditions(text, resolve);
  if (!parsed.error.empty()) return;
  sym::Facts facts(algebra);
  if (std::ranges::all_of(parsed.value, [&](const sym::Condition& each) { return facts.assume(each); })) return;
  for (const auto& point : kPoints) {
    const auto holds = [&](const sym::Condition& each) { return sym::evaluate(each, point).value_or(false); };
    expect(!std::ranges::all_of(parsed.value, holds), "conditions that can hold are not refuted");
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  sym::Algebra algebra;
  std::array<Dim, kNames.size()> symbols;
  std::ranges::transform(kNames, symbols.begin(), [&](std::string_view name) {
    return algebra[algebra.add_symbol(name, sym::SymbolKind::Input)].dim;
  });
  const sym::Resolver resolve = [&](std::string_view name) -> std::optional<Dim> {
    const auto* const found = std::ranges::find(kNames, name);
    return found != kNames.end() ? std::optional(symbols[found - kNames.begin()]) : std::nullopt;
  };
  try_formula(algebra, text_of(data, size), resolve);
  try_conditions(algebra, text_of(data, size), resolve);
  return 0;
}

}  // namespace trueshape::fuzz
