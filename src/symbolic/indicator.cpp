#include "symbolic/indicator.hpp"

#include "symbolic/poly.hpp"

namespace trueshape::sym {
namespace {

Comparison test_of(const Atom& indicator) {
  return indicator.kind == AtomKind::IsZero ? indicator.args[0] == 0 : indicator.args[0] >= 0;
}

}  // namespace

Comparison is_true(Dim boolean) {
  if (const Atom* atom = as_atom(boolean); atom != nullptr && atom->is_indicator()) return test_of(*atom);
  if (const Atom* atom = as_atom(1 - boolean); atom != nullptr && atom->is_indicator()) return !test_of(*atom);
  return boolean != 0;
}

}  // namespace trueshape::sym
