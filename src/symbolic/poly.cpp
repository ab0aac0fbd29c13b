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

std::uint64_t hash_of(std::span<const Term> terms) {
  std::uint64_t hash = 1;
  for (const Term& term : terms) {
    hash = mix(hash, static_cast<std::uint64_t>(term.coefficient));
    for (const Atom* atom : term.factors) hash = mix(hash, atom->id);
  }
  return hash;
}

std::uint64_t mark_of(const Term& term) {
  return std::uint64_t{1} << (term.factors[0]->id * 2 + (term.coefficient < 0 ? 1 : 0)) % 64;
}

bool same_terms(std::span<const Term> left, std::span<const Term> right) {
  if (left.data() == right.data()) return left.size() == right.size();
  return std::ranges::equal(left, right, [](const Term& first, const Term& second) {
    return first.coefficient == second.coefficient && same_monomial(first.factors, second.factors);
  });
}

// `complete` gives a new formula its own terms, and all that follows from them alone.
template <class Complete>
Dim intern(std::span<const Term> terms, std::uint64_t hash, std::int64_t constant, const Complete& complete) {
  const Atom& first = *terms[0].factors[0];
  if (constant == 0 && terms.size() == 1 && terms[0].coefficient == 1 && terms[0].factors.size() == 1) return first.dim;
  Algebra::Tables& tables = tables_of(first);
  const auto key = static_cast<std::uint32_t>(mix(hash, static_cast<std::uint64_t>(constant)));
  const auto matches = [&](const Poly* known) {
    return known->constant == constant && same_terms(known->terms, terms);
  };
  if (const Poly* found = tables.polys.find(key, matches)) return Dim(*found);
  Poly& poly = tables.arena.allocate<Poly>(1)[0];
  poly.tables = &tables;
  poly.constant = constant;
  poly.hash = hash;
  complete(poly);
  poly.summary.size += constant == 0 ? 0 : 1;
  if (poly.summary.size > kMaxSize) return {};
  poly.id = ++tables.last_id;
  tables.polys.add(key, &poly);
  return Dim(poly);
}

Dim intern(std::span<const Term> terms, std::int64_t constant) {
  if (terms.empty()) return constant;
  if (terms.size() > kMaxTerms) return {};
  return intern(terms, hash_of(terms), constant, [&](Poly& poly) {
    Wide content = 0;
    for (const Term& term : terms) {
      if (content != 1) content = common_divisor(term.coefficient, content);
      poly.marks |= mark_of(term);
      poly.summary.size += term.coefficient == 1 ? 0 : 1;
      for (const Atom* atom : term.factors) poly.summary.include(atom->summary);
    }
    poly.content = static_cast<std::uint64_t>(content);
    if (poly.summary.size <= kMaxSize) poly.terms = poly.tables->arena.copy(terms);
  });
}

// The most common operation of all. It shares the terms, and costs no more than to remember it would.
Dim shifted(const Poly& source, Wide shift) {
  const Wide constant = source.constant + shift;
  if (!fits(constant)) return {};
  return intern(source.terms, source.hash, static_cast<std::int64_t>(constant), [&](Poly& poly) {
    poly.terms = source.terms;
    poly.content = source.content;
    poly.marks = source.marks;
    poly.summary = source.summary;
    poly.summary.size -= source.constant == 0 ? 0 : 1;
  });
}

// `left + scale*right`, by merging their terms.
Dim combine(Dim left, Dim right, std::int64_t scale) {
  std::span<const Term> ours = terms_of(left);
  SmallVector<Term, 16> terms;
  for (const Term& theirs : terms_of(right)) {
    for (; !ours.empty() && leads(ours[0], theirs); ours = ours.subspan(1)) terms.push_back(ours[0]);
    Wide coefficient = Wide{theirs.coefficient} * scale;
    if (!ours.empty() && same_monomial(ours[0].factors, theirs.factors)) {
      coefficient += ours[0].coefficient;
      ours = ours.subspan(1);
    }
    if (!fits(coefficient)) return {};
    if (coefficient != 0) terms.push_back({static_cast<std::int64_t>(coefficient), theirs.factors});
  }
  terms.append(ours);
  const Wide constant = constant_of(left) + Wide{constant_of(right)} * scale;
  return fits(constant) ? intern(terms, static_cast<std::int64_t>(constant)) : Dim();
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

const Atom& Algebra::Tables::keep(const Atom& atom) {
  Atom* kept = arena.make(atom);
  kept->id = ++last_id;
  if (!atom.args.empty()) kept->args = arena.copy(atom.args);
  const Term* term = arena.make(Term{1, {arena.make<const Atom*>(kept), 1}});
  kept->dim = Dim(*arena.make(Poly{.tables = this,
                                   .terms = {term, 1},
                                   .id = kept->id,
                                   .summary = atom.summary,
                                   .hash = hash_of({term, 1}),
                                   .marks = mark_of(*term)}));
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
  const auto by_rank = [](const Term& left, const Term& right) { return leads(left, right); };
  if (!std::ranges::is_sorted(terms_, by_rank)) std::sort(terms_.begin(), terms_.end(), by_rank);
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

Dim with_factors(const Poly& poly, std::span<const Dim> factors) {
  if (poly.terms.size() == 1 && factors.size() == 1) return factors[0] * poly.terms[0].coefficient + poly.constant;
  Sum sum;
  for (const Term& term : poly.terms) {
    Dim product = 1;
    for (const Dim factor : factors.first(term.factors.size())) product = product * factor;
    factors = factors.subspan(term.factors.size());
    sum.add(product, term.coefficient);
  }
  sum.add(poly.constant);
  return sum.finish();
}

Dim make_atom(AtomKind kind, std::span<const Dim> args) {
  Atom atom{.kind = kind, .args = args};
  auto hash = static_cast<std::uint64_t>(kind);
  Algebra::Tables* tables = nullptr;
  for (const Dim arg : args) {
    if (!arg.is_known()) return {};
    if (arg.is_formula()) tables = arg.poly().tables;
    hash = mix(hash, arg.bits());
    atom.summary.include(summary_of(arg));
  }
  atom.summary.has_cases |= kind != AtomKind::FloorDiv;
  const bool prints_twice = kind == AtomKind::Broadcast || kind == AtomKind::IsZero;
  atom.summary.size = atom.summary.size * (prints_twice ? 2 : 1) + (kind == AtomKind::FloorDiv ? 0 : 2);
  if (tables == nullptr || ++atom.summary.depth > kMaxDepth || atom.summary.size > kMaxSize) return {};
  const auto matches = [&](const Atom* known) {
    return known->kind == kind && std::ranges::equal(known->args, args, &Dim::is);
  };
  return tables->atoms.find_or_add(static_cast<std::uint32_t>(hash), matches, [&] { return &tables->keep(atom); })->dim;
}

SmallVector<const Atom*> atoms_of(Dim dim) {
  SmallVector<const Atom*> atoms;
  for (const Term& term : terms_of(dim)) atoms.append(term.factors);
  if (atoms.size() == terms_of(dim).size()) return atoms;  // one in each term, and so in order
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
  if (left.is_formula() && right.is_constant()) return shifted(left.poly(), right.value());
  if (left.is_constant() && right.is_formula()) return shifted(right.poly(), left.value());
  return remembered(Operation::Add, left, right, [&] { return combine(left, right, 1); });
}

Dim subtract_formulas(Dim left, Dim right) {
  if (right.is(0)) return left;
  if (left.is_formula() && right.is_constant()) return shifted(left.poly(), -Wide{right.value()});
  return remembered(Operation::Subtract, left, right, [&] { return combine(left, right, -1); });
}

Dim multiply_formulas(Dim left, Dim right) {
  if (left.is(1)) return right;
  if (right.is(1)) return left;
  return remembered(Operation::Multiply, left, right, [&] {
    if (left.is_constant()) return combine(0, right, left.value());
    return right.is_constant() ? combine(0, left, right.value()) : expand_product(left.poly(), right);
  });
}

}  // namespace trueshape::sym
