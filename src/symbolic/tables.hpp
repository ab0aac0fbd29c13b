#pragma once

// The interned formulas of an algebra, and the results of the operations on them.

#include "support/arena.hpp"
#include "support/intern_table.hpp"
#include "symbolic/poly.hpp"
#include "symbolic/samples.hpp"

namespace trueshape::sym {

enum class Operation : std::uint8_t {
  Add,
  Subtract,
  Multiply,
  FloorDiv,
  Min,
  Max,
  Broadcast,
  Quotient,
  Prove,
  Present
};

struct Call {
  std::uint64_t left;
  std::uint64_t right;
  Operation operation;
  std::uint32_t epoch;  // of the facts that it uses, else 0

  bool operator==(const Call&) const = default;
  std::uint32_t hash() const {
    return static_cast<std::uint32_t>(mix(mix((epoch * 16ULL + static_cast<unsigned>(operation)) << 28, left), right));
  }
};

struct Result {
  Call call;
  Dim dim;
};

struct Algebra::Tables {
  // Gives the atom its id and its dim.
  const Atom& keep(const Atom& atom);
  SymbolId add_symbol(const Symbol& symbol, std::span<const Dim> congruence);

  Arena arena;
  SmallVector<Symbol> symbols;
  InternTable<const Poly*> polys{arena, 15};  // but for those that are one atom
  InternTable<const Atom*> atoms{arena, 7};   // but for symbols
  InternTable<const Result*> results{arena, 15};
  Samples samples;
  std::uint32_t last_id = 0;
  std::uint32_t last_epoch = 0;
  int nesting = 0;  // of the calls to `simplify` that are under way
};

inline Algebra::Tables& tables_of(const Atom& atom) { return *atom.dim.poly().tables; }

// At least one operand is a formula.
template <class Compute>
Dim remembered(Operation operation, Dim left, Dim right, const Compute& compute, std::uint32_t epoch = 0) {
  if (!left.is_known() || !right.is_known()) return {};
  Algebra::Tables& tables = *(left.is_formula() ? left : right).poly().tables;
  const Call call{left.bits(), right.bits(), operation, epoch};
  const std::uint32_t hash = call.hash();
  if (const Result* found = tables.results.find(hash, [&](const Result* known) { return known->call == call; })) {
    return found->dim;
  }
  const Dim result = compute();
  tables.results.add(hash, tables.arena.make(Result{call, result}));
  return result;
}

}  // namespace trueshape::sym
