#include "symbolic/simplifier.hpp"

#include "symbolic/factoring.hpp"
#include "symbolic/periodic.hpp"
#include "symbolic/prover.hpp"
#include "symbolic/tables.hpp"

namespace trueshape::sym {
namespace {

constexpr int kMaxNesting = 64;
constexpr std::size_t kMaxArgumentsToCompare = 8;

bool is_lone_extremum(const Term& term) { return term.lone_atom() != nullptr && term.lone_atom()->is_extremum(); }

// Two extrema that switch at the same place differ by a polynomial: `min(n, 4) + max(n - 4, 0)` is `n`.
Dim in_terms_of(const Atom& atom, const Atom& twin) {
  if (atom.args.size() != 2 || twin.args.size() != 2) return {};
  const Dim gap = atom.args[0] - atom.args[1];
  for (std::size_t first = 0; first < 2; ++first) {
    if (!gap.is(twin.args[first] - twin.args[1 - first])) continue;
    return atom.kind == twin.kind ? twin.dim + atom.args[0] - twin.args[first]
                                  : atom.args[0] + twin.args[1 - first] - twin.dim;
  }
  return {};
}

// An equal formula that is shorter, by moving terms into an extremum or by merging two, else the same.
Dim shorten_extrema(Dim dim) {
  const auto terms = terms_of(dim);
  if (!summary_of(dim).has_cases || terms.size() > kMaxArgumentsToCompare || as_atom(dim) != nullptr) return dim;
  for (const Term& term : terms) {
    if (!is_lone_extremum(term)) continue;
    for (const Term& other : terms) {
      if (&other == &term || !is_lone_extremum(other)) continue;
      const Dim merged = replace_atom(dim, *term.lone_atom(), in_terms_of(*term.lone_atom(), *other.lone_atom()));
      if (is_plainer(merged, dim)) return merged;
    }
    const auto [kind, args] = as_extremum(dim, term);
    if (const Dim absorbed = construct(kind, args); is_plainer(absorbed, dim)) return absorbed;
  }
  return dim;
}

Dim find_shorter(Dim dim) {
  Dim floor = as_one_floor(dim);
  if (const Wide scale = floor.is_known() ? 1 : full_content_of(dim); scale > 1) {
    floor = narrow(scale) * as_one_floor(divide_coefficients(dim, scale));
  }
  return is_plainer(floor, dim) ? floor : shorten_extrema(dim);
}

Dim shorten(Dim dim) {
  if (summary_of(dim).depth == 0) return dim;
  Dim& shortened = dim.poly().shortened;
  if (!shortened.is_known()) shortened = find_shorter(dim);
  return shortened;
}

// Drops each argument that `beats(other, it)`, the more complex ones first.
template <class Beats>
Dims survivors(std::span<const Dim> all, const Beats& beats) {
  if (all.size() > kMaxArgumentsToCompare) return Dims(all);
  Dims args = sorted_by(all, intricacy);
  for (std::size_t index = args.size(); index-- > 0;) {
    const auto wins = [&](const Dim& other) { return &other != &args[index] && beats(other, args[index]); };
    if (std::ranges::any_of(args, wins)) args.erase_at(index);
  }
  return args;
}

Dim prune_extremum(const Knowledge& known, const Atom& atom) {
  return construct(atom.kind, survivors(atom.args, [&](Dim first, Dim second) {
                     return follows(known, is_nonnegative(lead_of(atom.kind, first, second)));
                   }));
}

Dim prune_broadcast(const Knowledge& known, const Atom& atom) {
  return construct(
      atom.kind, survivors(atom.args, [&](Dim first, Dim second) {
        return follows(known, is_nonzero(first - 1)) || follows(known, is_zero(second - 1)) ||
               (follows(known, is_nonnegative(first - second)) && follows(known, is_nonnegative(second - 1)));
      }));
}

struct Merger {
  const Atom* finer = nullptr;
  Dim replacement;

  Dim applied_to(Dim dim) const { return finer != nullptr ? replace_atom(dim, *finer, replacement) : dim; }
};

// Where `h % 28 <= 3`, a formula with `h//28` or `(h + 24)//28` needs no `h//4`.
Merger merger_of_floors(const Knowledge& known, Dim dim) {
  const std::span<const Term> terms = terms_of(dim);
  if (known.has_only_ranges() || summary_of(dim).depth == 0 || terms.size() > kMaxArgumentsToCompare) return {};
  if (terms.size() == 1 && terms[0].lone_atom() != nullptr) return {};
  for (const Atom* atom : atoms_of(dim)) {
    if (!atom->is_floor_by_constant()) continue;
    const auto readings = readings_of(*atom, dim);
    if (readings.size() == 1) continue;
    const auto [finer, ratio] = readings[0];
    for (const Dim remainder : {Dim(0), ratio - 1}) {
      const Dim whole = ratio * atom->dim + remainder;
      if (prove(known, is_zero(finer - whole))) return {atoms_of(finer)[0], whole - constant_of(finer)};
    }
  }
  return {};
}

Dim prune_floor(const Knowledge& known, const Atom& atom) {
  const Dim dividend = atom.args[0];
  const Dim divisor = atom.args[1];
  if (divisor.is_constant()) return atom.dim;
  const Merger merger = merger_of_floors(known, dividend + divisor);
  const Dim merged = floor_div(merger.applied_to(dividend), merger.applied_to(divisor));
  if (is_plainer(merged, atom.dim)) return merged;
  const bool is_fraction =
      follows(known, is_nonnegative(divisor - dividend - 1)) && follows(known, is_nonnegative(dividend));
  return is_fraction ? 0 : atom.dim;
}

// The atom without the cases that cannot occur. Its arguments are left as they are.
Dim prune(const Knowledge& known, const Atom& atom) {
  if (const Interval range = known.range_of(atom); is_point(range)) return range.low;
  if (atom.is_extremum()) return prune_extremum(known, atom);
  if (atom.kind == AtomKind::Broadcast) return prune_broadcast(known, atom);
  if (atom.kind == AtomKind::FloorDiv) return prune_floor(known, atom);
  if (!atom.is_indicator()) return atom.dim;
  if (follows(known, test_of(atom))) return 1;
  return follows(known, !test_of(atom)) ? 0 : atom.dim;
}

Dim simplify_atom(const Knowledge& known, const Atom& atom) {
  if (atom.kind == AtomKind::Symbol) {
    const Dim replacement = known.replacement_of(atom);
    return replacement.is_known() ? replacement : atom.dim;
  }
  const Dims args = map_args(atom, [&](Dim arg) { return simplify(known, arg); });
  return std::ranges::equal(args, atom.args, &Dim::is) ? prune(known, atom) : construct(atom.kind, args);
}

// One step, or the same formula if it is as simple as it gets.
Dim simplify_once(const Knowledge& known, Dim dim) {
  const Atom* atom = as_atom(dim);
  const Dim mapped = atom != nullptr ? simplify_atom(known, *atom)
                                     : map_atoms(dim, [&](const Atom& each) { return simplify(known, each.dim); });
  if (!mapped.is(dim)) return mapped;
  for (const Rewrite& rewrite : known.rewrites) {
    if (!may_share_symbols(dim, rewrite.pattern.factors[0]->dim)) continue;
    const auto [multiplier, rest] = split(dim, rewrite.pattern);
    if (!multiplier.is(0)) return multiplier * rewrite.replacement + rest;
  }
  return shorten(merger_of_floors(known, dim).applied_to(dim));
}

// The atom in the language of the printer, where that allows more to be dropped.
Dim spell_out(const Knowledge& known, const Atom& atom) {
  const auto extremum = [&](AtomKind kind, Dim left, Dim right) { return construct(known, kind, Dims{left, right}); };
  if (atom.kind == AtomKind::IsNonNegative) {
    return extremum(AtomKind::Min, extremum(AtomKind::Max, atom.args[0] + 1, 0), 1);
  }
  if (atom.kind == AtomKind::IsZero) {
    return 1 - extremum(AtomKind::Min, extremum(AtomKind::Max, atom.args[0], -atom.args[0]), 1);
  }
  const auto is_positive = [&](Dim arg) { return follows(known, is_nonnegative(arg - 1)); };
  const bool is_max = atom.kind == AtomKind::Broadcast && std::ranges::all_of(atom.args, is_positive);
  return is_max ? construct(known, AtomKind::Max, atom.args) : atom.dim;
}

// Like `simplify`, but a symbol gives way only to a number, so that the formula keeps the names that it has.
Dim polish(const Knowledge& known, Dim dim) {
  const Dim polished = map_atoms(dim, [&](const Atom& atom) {
    if (const Dim simplified = simplify(known, atom.dim); simplified.is_constant()) return simplified;
    if (atom.kind == AtomKind::Symbol) return atom.dim;
    const Dim rebuilt = construct(known, atom.kind, map_args(atom, [&](Dim arg) { return polish(known, arg); }));
    return map_atoms(rebuilt, [&](const Atom& each) { return spell_out(known, each); });
  });
  return polished.is_known() ? shorten(polished) : dim;
}

}  // namespace

Dim simplify_anew(const Knowledge& known, Dim dim) {
  Stamped<Dim>& cached = dim.poly().simplified;
  int& nesting = known.tables->nesting;
  if (nesting == kMaxNesting) return dim;
  cached = {known.epoch, dim};  // which also ends a cycle of rewrites
  ++nesting;
  const Dim result = simplify(known, simplify_once(known, dim));
  --nesting;
  if (result.is_known()) cached.value = result;
  return cached.value;
}

Constraint simplify(const Knowledge& known, const Constraint& constraint) {
  return normalized({simplify(known, constraint.value), constraint.sign});
}

bool follows(const Knowledge& known, const Constraint& constraint) {
  return prove(known, {simplify(known, constraint.value), constraint.sign});
}

Dim construct(const Knowledge& known, AtomKind kind, std::span<const Dim> args) {
  if (kind == AtomKind::Min || kind == AtomKind::Max) {
    // Before they are flattened, as one may win only as a whole.
    const Dims left = survivors(
        args, [&](Dim first, Dim second) { return follows(known, is_nonnegative(lead_of(kind, first, second))); });
    if (left.size() == 1) return left[0];
  }
  return map_atoms(construct(kind, args), [&](const Atom& atom) { return prune(known, atom); });
}

Dim present(const Knowledge& known, Dim dim) {
  const Dim simplified = simplify(known, dim);
  if (!simplified.is_formula()) return simplified;
  if (const Interval range = tight_range(known, simplified); is_point(range)) return range.low;
  if (simplified.is(dim) && !summary_of(dim).has_cases && !mentions(dim, SymbolKind::Internal)) return dim;
  const Dim given = without_internal_symbols(dim);
  const Dim other = without_internal_symbols(simplified);
  const Dim as_given = polish(known, given);
  const Dim as_simplified = other.is(given) ? as_given : polish(known, other);
  return is_plainer(as_simplified, as_given) ? as_simplified : as_given;
}

}  // namespace trueshape::sym
