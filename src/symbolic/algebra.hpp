#pragma once

// The symbols of one analysis, and the store in which its formulas are interned.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "support/id.hpp"
#include "support/small_vector.hpp"
#include "symbolic/condition.hpp"
#include "symbolic/dim.hpp"

namespace trueshape::sym {

enum class SymbolKind : std::uint8_t {
  Input,     // a dim of the model's inputs
  Fresh,     // a size or a value that is one number in a run, but does not follow from the inputs' dims
  Varying,   // one that changes between the trips of a loop, so that no annotation may name it
  Internal,  // made by Facts to express a congruence; `Facts::present` removes it
};

struct Symbol {
  std::string_view name;  // must outlive the algebra; may be given later
  SymbolKind kind = SymbolKind::Input;
  bool is_signed = false;  // else it is a size, which is never negative
  Dim dim;
};

using SymbolId = Id<Symbol>;

// Dims point into their algebra, so it neither moves nor is shared between threads.
class Algebra {
 public:
  Algebra();
  Algebra(const Algebra&) = delete;
  Algebra& operator=(const Algebra&) = delete;
  ~Algebra();

  SymbolId add_symbol(std::string_view name, SymbolKind kind, bool is_signed = false);
  const Symbol& operator[](SymbolId id) const;
  std::uint32_t symbol_count() const;
  std::uint32_t formula_count() const;
  void rename(SymbolId id, std::string_view name);

  struct Tables;
  Tables& tables() { return *tables_; }

 private:
  std::unique_ptr<Tables> tables_;
};

// The symbol that `dim` is, if it is nothing else.
SymbolId as_symbol(Dim dim);

// Its own number, below the algebra's `formula_count`.
std::uint32_t number_of(Dim formula);

// In constant time.
bool mentions(Dim dim, SymbolKind kind);

// Each once, in the order of their ids.
SmallVector<SymbolId> symbols_in(Dim dim);
SmallVector<SymbolId> symbols_in(const Condition& condition);

Dim substitute(Dim dim, const std::function<Dim(SymbolId)>& replacement);

// With `values` indexed by symbol. Nothing for an unknown, on overflow, or on a division by zero.
std::optional<std::int64_t> evaluate(Dim dim, std::span<const std::int64_t> values);
std::optional<bool> evaluate(const Condition& condition, std::span<const std::int64_t> values);

}  // namespace trueshape::sym
