#pragma once

// What a formula is made of: a polynomial over atoms. Only src/symbolic looks inside.

#include <cstdint>
#include <optional>
#include <span>

#include "symbolic/algebra.hpp"
#include "symbolic/facts.hpp"
#include "symbolic/integers.hpp"

namespace trueshape::sym {

using Dims = SmallVector<Dim>;

// What is asked about a formula often enough to be worked out when it is made.
struct Summary {
  std::uint64_t symbols = 0;  // a bit for each symbol, modulo 64
  std::uint32_t size = 0;     // about the number of operands and operators in print
  std::uint8_t depth = 0;
  std::uint8_t kinds = 0;  // a bit for each SymbolKind
  bool has_cases = false;  // an atom other than a symbol or a floor

  void include(const Summary& part) {
    symbols |= part.symbols;
    size += part.size;
    depth = std::max(depth, part.depth);
    kinds |= part.kinds;
    has_cases |= part.has_cases;
  }
};

constexpr std::uint8_t bit_of(SymbolKind kind) { return static_cast<std::uint8_t>(1U << static_cast<unsigned>(kind)); }

// The last two are 1 where their argument is as they say, else 0. `select` multiplies by them.
enum class AtomKind : std::uint8_t { Symbol, FloorDiv, Min, Max, Broadcast, IsZero, IsNonNegative };

struct Atom {
  AtomKind kind = AtomKind::Symbol;
  bool is_signed = false;
  SymbolId symbol;
  std::uint32_t id = 0;  // in the order of creation, so above that of every atom inside
  std::span<const Dim> args;
  Summary summary;
  Dim dim;

  bool is_extremum() const { return kind == AtomKind::Min || kind == AtomKind::Max; }
  bool is_indicator() const { return kind == AtomKind::IsZero || kind == AtomKind::IsNonNegative; }
  bool is_floor_by_constant() const { return kind == AtomKind::FloorDiv && args[1].is_constant(); }
};

// An internal symbol `q` is made where `whole == modulus*q + remainder`. These are the arguments of its atom.
struct Congruence {
  Dim whole;
  std::int64_t modulus;
  std::int64_t remainder;
};

inline bool is_internal(const Atom& atom) { return atom.kind == AtomKind::Symbol && !atom.args.empty(); }
inline Congruence congruence_of(const Atom& atom) { return {atom.args[0], atom.args[1].value(), atom.args[2].value()}; }

// The internal symbol for `symbol == modulus*q + remainder`.
Dim quotient_symbol(const Atom& symbol, std::int64_t modulus, std::int64_t remainder);

// A product of atoms, the latest first, with repeats for powers.
using Monomial = std::span<const Atom* const>;

struct Term {
  std::int64_t coefficient = 0;
  Monomial factors;

  const Atom* lone_atom() const { return factors.size() == 1 ? factors[0] : nullptr; }
  bool is_unit() const { return coefficient == 1 || coefficient == -1; }
};

template <class T>
struct Stamped {
  std::uint32_t epoch = 0;
  T value;
};

// `f(x + period) == f(x) + rise` for every `x`.
struct Wave {
  const Atom* symbol = nullptr;
  std::int64_t period = 1;
  std::int64_t rise = 0;
  std::int64_t reach = 0;  // no sum of its terms is further from 0 than this while `x` fits into 33 bits
};

struct alignas(16) Poly {
  Algebra::Tables* tables = nullptr;
  std::span<const Term> terms;  // at least one; by falling degree, then by falling atoms
  std::int64_t constant = 0;
  std::uint32_t id = 0;
  mutable bool was_asked_for_wave = false;
  Summary summary;
  std::uint64_t hash = 0;     // of the terms
  std::uint64_t content = 1;  // the greatest common divisor of their coefficients
  std::uint64_t marks = 0;    // a bit for each term's first atom and sign, so that few others have one in common

  mutable Dim shortened;  // once someone has asked
  mutable Stamped<Dim> simplified;
  mutable Stamped<Interval> range;
  mutable const Wave* wave = nullptr;
};

inline std::span<const Term> terms_of(Dim dim) { return dim.is_formula() ? dim.poly().terms : std::span<const Term>(); }
inline std::int64_t constant_of(Dim dim) { return dim.is_formula() ? dim.poly().constant : dim.value(); }
inline Summary summary_of(Dim dim) { return dim.is_formula() ? dim.poly().summary : Summary{.size = 1}; }
inline std::uint32_t size_of(Dim dim) { return summary_of(dim).size; }
inline bool may_share_symbols(Dim left, Dim right) {
  return (summary_of(left).symbols & summary_of(right).symbols) != 0;
}
inline Dim narrow(Wide value) { return fits(value) ? Dim(static_cast<std::int64_t>(value)) : Dim(); }
inline bool same_monomial(Monomial left, Monomial right) {
  // With a predicate it is a loop, which beats a call to memcmp on one or two factors.
  return std::equal(left.begin(), left.end(), right.begin(), right.end(), std::equal_to());
}

inline bool subtracts(Dim dim) {
  return constant_of(dim) < 0 ||
         std::ranges::any_of(terms_of(dim), [](const Term& term) { return term.coefficient < 0; });
}

// How far a formula is from the inputs: 0 with none but their symbols, 1 with fresh ones, 2 with varying ones.
inline int remoteness(const Summary& summary) {
  if ((summary.kinds & bit_of(SymbolKind::Varying)) != 0) return 2;
  return (summary.kinds & bit_of(SymbolKind::Fresh)) != 0 ? 1 : 0;
}

// Of two equal dims, the one with less is the better to show or to keep.
inline std::uint64_t intricacy(Dim dim) {
  if (!dim.is_formula()) return dim.is_known() ? 0 : UINT64_MAX;
  return (std::uint64_t{1} + remoteness(dim.poly().summary)) << 32 | dim.poly().summary.size;
}

inline bool is_plainer(Dim left, Dim right) { return intricacy(left) < intricacy(right); }

// The atom that `dim` is, if it is nothing else.
inline const Atom* as_atom(Dim dim) {
  const auto terms = terms_of(dim);
  return terms.size() == 1 && terms[0].coefficient == 1 && constant_of(dim) == 0 ? terms[0].lone_atom() : nullptr;
}

// Collects terms in any order.
class Sum {
 public:
  void add(Wide coefficient, Monomial factors);
  void add(const Term& term) { add(term.coefficient, term.factors); }
  void add(Dim dim, std::int64_t scale = 1);
  Dim finish();

 private:
  SmallVector<Term, 16> terms_;
  Wide constant_ = 0;
  bool is_lost_ = false;
};

Dim dim_of(const Term& term);

// Interns the atom as it is given. At least one argument is a formula.
Dim make_atom(AtomKind kind, std::span<const Dim> args);

// The constructor of the kind, with all its simplifications.
Dim construct(AtomKind kind, std::span<const Dim> args);

// The formula with other factors, given in the order of its own.
Dim with_factors(const Poly& poly, std::span<const Dim> factors);

// `dim` with each atom of its terms replaced by `replacement(atom)`.
template <class Replacement>
Dim map_atoms(Dim dim, const Replacement& replacement) {
  if (!dim.is_formula()) return dim;
  Dims replaced;
  bool has_changed = false;
  for (const Term& term : dim.poly().terms) {
    for (const Atom* atom : term.factors) {
      replaced.push_back(replacement(*atom));
      has_changed |= !replaced.back().is(atom->dim);
    }
  }
  return has_changed ? with_factors(dim.poly(), replaced) : dim;
}

template <class Mapping>
Dims map_args(const Atom& atom, const Mapping& mapping) {
  Dims args;
  for (const Dim arg : atom.args) args.push_back(mapping(arg));
  return args;
}

// Leaves the atom inside other atoms as it is.
inline Dim replace_atom(Dim dim, const Atom& atom, Dim value) {
  return map_atoms(dim, [&](const Atom& each) { return &each == &atom ? value : each.dim; });
}

// Keeps the order of dims with equal keys, like std::stable_sort, but takes no memory from the heap.
template <class Key>
Dims sorted_by(std::span<const Dim> dims, const Key& key_of) {
  if (dims.size() < 2) return Dims(dims);
  struct Keyed {
    decltype(key_of(Dim())) key;
    std::size_t position;
    auto operator<=>(const Keyed&) const = default;
  };
  SmallVector<Keyed> order;
  for (const Dim dim : dims) order.push_back({key_of(dim), order.size()});
  std::sort(order.begin(), order.end());
  Dims sorted;
  for (const Keyed& each : order) sorted.push_back(dims[each.position]);
  return sorted;
}

// The atoms of the terms, each once, the latest first.
SmallVector<const Atom*> atoms_of(Dim dim);

// At any depth.
bool contains(Dim dim, const Atom& atom);

}  // namespace trueshape::sym
