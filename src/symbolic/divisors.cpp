#include "symbolic/divisors.hpp"

#include <algorithm>

#include "symbolic/poly.hpp"

namespace trueshape::sym {

Dim with_nonzero_divisors(Dim dim, const Facts& facts) {
  return map_atoms(dim, [&](const Atom& atom) {
    if (atom.kind == AtomKind::Symbol) return atom.dim;
    Dims args = map_args(atom, [&](Dim arg) { return with_nonzero_divisors(arg, facts); });
    if (atom.kind == AtomKind::FloorDiv && args[1].is_formula() && !facts.proves(args[1] != 0)) {
      const Dim divisor = args[1];
      args[1] = facts.proves(divisor >= 0) ? max(divisor, 1) : divisor + select(divisor == 0, 1, 0);
    }
    return std::ranges::equal(args, atom.args, &Dim::is) ? atom.dim : construct(atom.kind, args);
  });
}

}  // namespace trueshape::sym
