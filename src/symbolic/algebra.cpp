#include "symbolic/algebra.hpp"

#include "symbolic/evaluation.hpp"
#include "symbolic/tables.hpp"

namespace trueshape::sym {
namespace {

void collect_symbols(Dim dim, SmallVector<SymbolId>& symbols) {
  for (const Atom* atom : atoms_of(dim)) {
    if (atom->kind == AtomKind::Symbol) {
      symbols.push_back(atom->symbol);
    } else {
      for (const Dim arg : atom->args) collect_symbols(arg, symbols);
    }
  }
}

Number look_up(const Atom& symbol, std::span<const std::int64_t> values) {
  if (is_internal(symbol)) {
    const Congruence congruence = congruence_of(symbol);
    return evaluate(floor_div(congruence.whole, congruence.modulus), values);
  }
  return symbol.symbol.index < values.size() ? Number(values[symbol.symbol.index]) : std::nullopt;
}

// Moves the coefficient into the internal symbols, a prime at a time and in turns, so that with `h == 16*p` and
// `w == 16*q` the term `64*p*q` becomes `(h//2)*(w//2)`. Gives how much of it each factor takes.
SmallVector<std::int64_t> share_coefficient(const Term& term) {
  SmallVector<std::int64_t> shares(term.factors.size(), 1);
  std::int64_t left = term.coefficient;
  for (bool has_moved = true; has_moved;) {
    has_moved = false;
    for (std::size_t index = 0; index < shares.size(); ++index) {
      if (!is_internal(*term.factors[index])) continue;
      const Wide common = common_divisor(left, congruence_of(*term.factors[index]).modulus / shares[index]);
      if (common == 1) continue;
      const std::int64_t step = common % 2 == 0 ? 2 : common % 3 == 0 ? 3 : static_cast<std::int64_t>(common);
      shares[index] *= step;
      left /= step;
      has_moved = true;
    }
  }
  return shares;
}

// `share*atom`
Dim without_internal_symbols(const Atom& atom, std::int64_t share) {
  if (is_internal(atom)) {
    const auto [whole, modulus, remainder] = congruence_of(atom);
    return floor_div(whole, modulus / share) - remainder / (modulus / share);
  }
  if (!mentions(atom.dim, SymbolKind::Internal)) return atom.dim;
  return construct(atom.kind, map_args(atom, [](Dim arg) { return sym::without_internal_symbols(arg); }));
}

}  // namespace

SymbolId Algebra::Tables::add_symbol(const Symbol& symbol, std::span<const Dim> congruence) {
  const SymbolId id{static_cast<std::uint32_t>(symbols.size())};
  Atom atom{.is_signed = symbol.is_signed, .symbol = id, .args = congruence};
  atom.summary =
      congruence.empty() ? Summary{.symbols = 1ULL << (id.index % 64), .size = 1} : summary_of(congruence[0]);
  atom.summary.kinds |= bit_of(symbol.kind);
  symbols.push_back(symbol);
  symbols.back().dim = keep(atom).dim;
  return id;
}

Algebra::Algebra() : tables_(new Tables) {}
Algebra::~Algebra() = default;

SymbolId Algebra::add_symbol(std::string_view name, SymbolKind kind, bool is_signed) {
  return tables_->add_symbol({name, kind, is_signed, {}}, {});
}

const Symbol& Algebra::operator[](SymbolId id) const { return tables_->symbols[id.index]; }
std::uint32_t Algebra::symbol_count() const { return static_cast<std::uint32_t>(tables_->symbols.size()); }
std::uint32_t Algebra::formula_count() const { return tables_->last_id + 1; }
void Algebra::rename(SymbolId id, std::string_view name) { tables_->symbols[id.index].name = name; }

Dim quotient_symbol(const Atom& symbol, std::int64_t modulus, std::int64_t remainder) {
  const Congruence outer = is_internal(symbol) ? congruence_of(symbol) : Congruence{symbol.dim, 1, 0};
  const Dims args{outer.whole, Dim(outer.modulus) * modulus, Dim(outer.modulus) * remainder + outer.remainder};
  return remembered(Operation::Quotient, args[0] + args[2], args[1], [&] {
    Algebra::Tables& tables = tables_of(symbol);
    const SymbolId id = tables.add_symbol({{}, SymbolKind::Internal, symbol.is_signed, {}}, args);
    return tables.symbols[id.index].dim;
  });
}

SymbolId as_symbol(Dim dim) {
  const Atom* atom = as_atom(dim);
  return atom != nullptr ? atom->symbol : SymbolId();
}

std::uint32_t number_of(Dim formula) { return formula.poly().id; }

bool mentions(Dim dim, SymbolKind kind) { return (summary_of(dim).kinds & bit_of(kind)) != 0; }

SmallVector<SymbolId> symbols_in(Dim dim) { return symbols_in(dim == 0); }

SmallVector<SymbolId> symbols_in(const Condition& condition) {
  SmallVector<SymbolId> symbols;
  for (const Comparison& alternative : condition.alternatives()) {
    collect_symbols(alternative.left, symbols);
    collect_symbols(alternative.right, symbols);
  }
  std::sort(symbols.begin(), symbols.end());
  symbols.resize(static_cast<std::size_t>(std::unique(symbols.begin(), symbols.end()) - symbols.begin()));
  return symbols;
}

Dim substitute(Dim dim, const std::function<Dim(SymbolId)>& replacement) {
  return map_atoms(dim, [&](const Atom& atom) {
    if (atom.kind == AtomKind::Symbol) return replacement(atom.symbol);
    return construct(atom.kind, map_args(atom, [&](Dim arg) { return substitute(arg, replacement); }));
  });
}

Dim without_internal_symbols(Dim dim) {
  if (!mentions(dim, SymbolKind::Internal)) return dim;
  Sum sum;
  sum.add(constant_of(dim));
  for (const Term& term : terms_of(dim)) {
    const auto shares = share_coefficient(term);
    std::int64_t coefficient = term.coefficient;
    Dim product = 1;
    for (std::size_t index = 0; index < shares.size(); ++index) {
      coefficient /= shares[index];
      product = product * without_internal_symbols(*term.factors[index], shares[index]);
    }
    sum.add(product, coefficient);
  }
  return sum.finish();
}

std::optional<std::int64_t> evaluate(Dim dim, std::span<const std::int64_t> values) {
  return evaluate_with(dim, [&](const Atom& symbol) { return look_up(symbol, values); });
}

std::optional<bool> evaluate(const Condition& condition, std::span<const std::int64_t> values) {
  std::optional<bool> result = false;
  for (const Comparison& alternative : condition.alternatives()) {
    const Number left = evaluate(alternative.left, values);
    const Number right = evaluate(alternative.right, values);
    const Constraint test = left && right ? constraint_of({*left, *right, alternative.relation}) : Constraint();
    if (!test.value.is_known()) {
      result = std::nullopt;
    } else if (test.accepts(test.value.value())) {
      return true;
    }
  }
  return result;
}

}  // namespace trueshape::sym
