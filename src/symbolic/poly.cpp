#include "symbolic/poly.hpp"

#include <algorithm>

#include "symbolic/tables.hpp"

namespace trueshape::sym {
namespace {

// Past these a formula is unknown. They bound the cost and the recursion of everything that walks one.
constexpr std::size_t kMaxTerms = 256;
constexpr std::size_t kMaxDegree = 16;
constexpr std::uint32_t kMaxSize = 1024;
constexpr std::uint8_t kMaxDepth = 16;

bool is_later(const Atom* left, const Atom* right) { return left->id > right->id; }

bool leads(const Term& left, const Term& right) {
  if (left.factors.size() != right.factors.size()) return left.factors.size() > right.factors.size();
  return std::ranges::lexicographical_compare(left.factors, right.factors, is_later);
}

Dim intern(std::span<const Term> terms, std::int64_t constant) {
  if (terms.empty()) return constant;
  if (terms.size() == 1 && constant == 0 && terms[0].coefficient == 1 && terms[0].lone_atom() != nullptr) {
    return terms[0].factors[0]->dim;
  }
  Algebra::Tables& tables = tables_of(*terms[0].factors[0]);
  Poly poly{.tables = &tables, .terms = terms, .constant = constant};
  poly.hash = mix(1, static_cast<std::uint64_t>(constant));
  poly.summary.size = constant == 0 ? 0 : 1;
  for (const Term& term : terms) {
    poly.hash = mix(poly.hash, static_cast<std::uint64_t>(term.coefficient));
    poly.summary.size += term.coefficient == 1 ? 0 : 1;
    for (const Atom* atom : term.factors) {
      poly.hash = mix(poly.hash, atom->id);
      poly.summary.include(atom->summary);
    }
  }
  if (terms.size() > kMaxTerms || poly.summary.size > kMaxSize) return {};
  if (const auto found = tables.polys.find(&poly); found != tables.polys.end()) return Dim(**found);
  poly.terms = tables.arena.copy(terms);
  poly.id = ++tables.last_id;
  return Dim(**with_room(tables.polys).insert(tables.arena.make(poly)).first);
}

Dim combine(Dim left, Dim right, std::int64_t scale) {
  if (right.is_constant()) {
    const Wide constant = constant_of(left) + Wide{right.value()} * scale;
    return fits(constant) ? intern(terms_of(left), static_cast<std::int64_t>(constant)) : Dim();
  }
  Sum sum;
  sum.add(left);
  sum.add(right, scale);
  return sum.finish();
}

Dim expand_product(const Poly& left, Dim right) {
  if (left.terms.size() * terms_of(right).size() > kMaxTerms) return {};
  Sum sum;
  sum.add(right, left.constant);
  for (const Term& first : left.terms) {
    sum.add(Wide{first.coefficient} * constant_of(right), first.factors);
    for (const Term& second : terms_of(right)) {
      const std::size_t degree = first.factors.size() + second.factors.size();
      if (degree > kMaxDegree) return {};
      const auto factors = left.tables->arena.allocate<const Atom*>(degree);
      std::ranges::merge(first.factors, second.factors, factors.begin(), is_later);
      sum.add(Wide{first.coefficient} * second.coefficient, factors);
    }
  }
  return sum.finish();
}

}  // namespace

bool Algebra::Tables::Same::operator()(const Poly* left, const Poly* right) const {
  return left->hash == right->hash && left->constant == right->constant &&
         std::ranges::equal(left->terms, right->terms, [](const Term& first, const Term& second) {
           return first.coefficient == second.coefficient && same_monomial(first.factors, second.factors);
         });
}

bool Algebra::Tables::Same::operator()(const Atom* left, const Atom* right) const {
  return left->kind == right->kind && std::ranges::equal(left->args, right->args, &Dim::is);
}

const Atom& Algebra::Tables::keep(const Atom& atom) {
  Atom* kept = arena.make(atom);
  kept->id = ++last_id;
  if (!atom.args.empty()) kept->args = arena.copy(atom.args);
  const Term* term = arena.make(Term{1, {arena.make<const Atom*>(kept), 1}});
  kept->dim = Dim(*arena.make(Poly{.tables = this, .terms = {term, 1}, .id = kept->id, .summary = atom.summary}));
  return *kept;
}

void Sum::add(Wide coefficient, Monomial factors) {
  if (!fits(coefficient)) {
    is_lost_ = true;
  } else if (factors.empty()) {
    constant_ += coefficient;
  } else if (coefficient != 0) {
    terms_.push_back({static_cast<std::int64_t>(coefficient), factors});
  }
}

void Sum::add(Dim dim, std::int64_t scale) {
  is_lost_ |= !dim.is_known();
  for (const Term& term : terms_of(dim)) add(Wide{term.coefficient} * scale, term.factors);
  add(Wide{constant_of(dim)} * scale, {});
}

Dim Sum::finish() {
  if (is_lost_ || !fits(constant_)) return {};
  if (!std::is_sorted(terms_.begin(), terms_.end(), leads)) std::sort(terms_.begin(), terms_.end(), leads);
  std::size_t kept = 0;
  for (std::size_t next = 0; next < terms_.size();) {
    const Monomial factors = terms_[next].factors;
    Wide total = 0;
    for (; next < terms_.size() && same_monomial(terms_[next].factors, factors); ++next) {
      total += terms_[next].coefficient;
    }
    if (!fits(total)) return {};
    if (total != 0) terms_[kept++] = {static_cast<std::int64_t>(total), factors};
  }
  terms_.resize(kept);
  return intern(terms_, static_cast<std::int64_t>(constant_));
}

Dim dim_of(const Term& term) { return term.factors.empty() ? Dim(term.coefficient) : intern({&term, 1}, 0); }

Dim make_atom(AtomKind kind, std::span<const Dim> args) {
  Atom atom{.kind = kind, .args = args, .hash = static_cast<std::uint64_t>(kind)};
  Algebra::Tables* tables = nullptr;
  for (const Dim arg : args) {
    if (!arg.is_known()) return {};
    if (arg.is_formula()) tables = arg.poly().tables;
    atom.hash = mix(atom.hash, arg.bits());
    atom.summary.include(summary_of(arg));
  }
  atom.summary.has_cases |= kind != AtomKind::FloorDiv;
  const bool prints_twice = kind == AtomKind::Broadcast || kind == AtomKind::IsZero;
  atom.summary.size = atom.summary.size * (prints_twice ? 2 : 1) + (kind == AtomKind::FloorDiv ? 0 : 2);
  if (tables == nullptr || ++atom.summary.depth > kMaxDepth || atom.summary.size > kMaxSize) return {};
  if (const auto found = tables->atoms.find(&atom); found != tables->atoms.end()) return (*found)->dim;
  return (*with_room(tables->atoms).insert(&tables->keep(atom)).first)->dim;
}

SmallVector<const Atom*> atoms_of(Dim dim) {
  SmallVector<const Atom*> atoms;
  for (const Term& term : terms_of(dim)) atoms.append(term.factors);
  std::ranges::sort(atoms, std::greater(), &Atom::id);
  atoms.resize(static_cast<std::size_t>(std::unique(atoms.begin(), atoms.end()) - atoms.begin()));
  return atoms;
}

bool contains(Dim dim, const Atom& atom) {
  if (!may_share_symbols(dim, atom.dim)) return false;
  return std::ranges::any_of(atoms_of(dim), [&](const Atom* each) {
    return each == &atom || (each->kind != AtomKind::Symbol &&
                             std::ranges::any_of(each->args, [&](Dim arg) { return contains(arg, atom); }));
  });
}

Dim add_formulas(Dim left, Dim right) {
  if (left.is(0)) return right;
  if (right.is(0)) return left;
  return remembered(Operation::Add, left, right, [&] { return combine(left, right, 1); });
}

Dim subtract_formulas(Dim left, Dim right) {
  if (right.is(0)) return left;
  return remembered(Operation::Subtract, left, right, [&] { return combine(left, right, -1); });
}

Dim multiply_formulas(Dim left, Dim right) {
  if (left.is(1)) return right;
  if (right.is(1)) return left;
  return remembered(Operation::Multiply, left, right, [&] {
    return left.is_formula() ? expand_product(left.poly(), right) : expand_product(right.poly(), left);
  });
}

}  // namespace trueshape::sym
