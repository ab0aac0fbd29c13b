#pragma once

// The interned formulas of an algebra, and the results of the operations on them.

#include <tsl/robin_map.h>
#include <tsl/robin_set.h>

#include "support/arena.hpp"
#include "symbolic/poly.hpp"
#include "symbolic/samples.hpp"

namespace trueshape::sym {

constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15;
  return hash ^ (hash >> 32);
}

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
};

struct Algebra::Tables {
  struct Hash {
    std::size_t operator()(const Poly* poly) const { return poly->hash; }
    std::size_t operator()(const Atom* atom) const { return atom->hash; }
    std::size_t operator()(const Call& call) const {
      return mix(mix(mix(call.epoch * 16ULL + static_cast<unsigned>(call.operation), 0), call.left), call.right);
    }
  };

  struct Same {
    bool operator()(const Poly* left, const Poly* right) const;
    bool operator()(const Atom* left, const Atom* right) const;
  };

  // Gives the atom its id and its dim.
  const Atom& keep(const Atom& atom);
  SymbolId add_symbol(const Symbol& symbol, std::span<const Dim> congruence);

  Arena arena;
  SmallVector<Symbol> symbols;
  tsl::robin_set<const Poly*, Hash, Same> polys;  // but for those that are one atom
  tsl::robin_set<const Atom*, Hash, Same> atoms;  // but for symbols
  tsl::robin_map<Call, Dim, Hash> results;
  Samples samples;
  std::uint32_t last_id = 0;
  std::uint32_t last_epoch = 0;
  int nesting = 0;  // of the calls to `simplify` that are under way
};

inline Algebra::Tables& tables_of(const Atom& atom) { return *atom.dim.poly().tables; }

// Skips the first few doublings, and costs nothing for a table that is never used.
template <class Table>
Table& with_room(Table& table) {
  if (table.empty()) table.reserve(64);
  return table;
}

// At least one operand is a formula.
template <class Compute>
Dim remembered(Operation operation, Dim left, Dim right, const Compute& compute, std::uint32_t epoch = 0) {
  if (!left.is_known() || !right.is_known()) return {};
  auto& results = (left.is_formula() ? left : right).poly().tables->results;
  const Call call{left.bits(), right.bits(), operation, epoch};
  if (const auto found = results.find(call); found != results.end()) return found->second;
  const Dim result = compute();
  with_room(results).emplace(call, result);
  return result;
}

}  // namespace trueshape::sym
