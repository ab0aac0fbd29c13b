#pragma once

#include <gtest/gtest.h>

#include <map>
#include <string>

#include "symbolic/facts.hpp"
#include "symbolic/parser.hpp"
#include "symbolic/printer.hpp"

namespace trueshape::sym {

// Lets a test speak in text. A new name is an input size; `fresh...` is a fresh one and `int...` has a sign.
class Scope {
 public:
  Dim dim(std::string_view text) { return checked(parse_dim(text, resolver), text); }
  std::vector<Condition> conditions(std::string_view text) { return checked(parse_conditions(text, resolver), text); }
  Comparison comparison(std::string_view text) { return conditions(text).at(0).alternatives()[0]; }

  bool assume(std::string_view text) {
    return std::ranges::all_of(conditions(text), [&](const Condition& each) { return facts.assume(each); });
  }

  Truth decide(std::string_view text) { return facts.decide(conditions(text).at(0)); }
  std::string present(std::string_view text) { return to_string(facts.present(dim(text))); }

  Algebra algebra;
  Facts facts{algebra};
  Resolver resolver = [this](std::string_view name) {
    const auto [entry, is_new] = symbols_.try_emplace(std::string(name));
    const SymbolKind kind = name.starts_with("fresh") ? SymbolKind::Fresh : SymbolKind::Input;
    if (is_new) entry->second = algebra.add_symbol(entry->first, kind, name.starts_with("int"));
    return std::optional(algebra[entry->second].dim);
  };

 private:
  template <class T>
  static T checked(const Parsed<T>& parsed, std::string_view text) {
    EXPECT_EQ(parsed.error, "") << text;
    return parsed.value;
  }

  std::map<std::string, SymbolId> symbols_;
};

}  // namespace trueshape::sym
