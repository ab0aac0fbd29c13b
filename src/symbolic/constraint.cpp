#include "symbolic/constraint.hpp"

#include "symbolic/factoring.hpp"

namespace trueshape::sym {

Constraint constraint_of(const Comparison& comparison) {
  const auto [left, right, relation] = comparison;
  if (left.is_constant() && right.is_constant()) {
    // Their difference may overflow, but its sign is all that counts.
    const int order = static_cast<int>(left.value() < right.value()) - static_cast<int>(left.value() > right.value());
    if (!left.is(0) || !right.is(order)) return constraint_of({0, order, relation});
  }
  switch (relation) {
    case Relation::Equal:
      return is_zero(left - right);
    case Relation::NotEqual:
      return is_nonzero(left - right);
    case Relation::AtMost:
      return is_nonnegative(right - left);
    case Relation::Below:
      break;
  }
  return is_nonnegative(right - left - 1);
}

Constraint operator!(const Constraint& constraint) {
  if (constraint.sign == Sign::NonNegative) return is_nonnegative(-1 - constraint.value);
  return {constraint.value, constraint.sign == Sign::Zero ? Sign::NonZero : Sign::Zero};
}

Constraint normalized(const Constraint& constraint) {
  const auto [value, sign] = constraint;
  if (!value.is_formula()) return constraint;
  const Wide content = content_of(value);
  if (sign == Sign::NonNegative) return {divide_coefficients(value, content), sign};
  if (content != 1 && constant_of(value) % content != 0) return {1, sign};
  return {divide_coefficients(value, terms_of(value)[0].coefficient < 0 ? -content : content), sign};
}

Dim indicator(const Constraint& constraint) {
  const Constraint test = normalized(constraint);
  if (!test.value.is_known()) return {};
  if (test.value.is_constant()) return test.accepts(test.value.value()) ? 1 : 0;
  if (const Atom* atom = terms_of(test.value)[0].lone_atom(); atom != nullptr && atom->is_indicator()) {
    const Dim if_set = replace_atom(test.value, *atom, 1);
    const Dim if_clear = replace_atom(test.value, *atom, 0);
    if (if_set.is_constant() && if_clear.is_constant()) {
      const Dim otherwise = indicator({if_clear, test.sign});
      return otherwise + (indicator({if_set, test.sign}) - otherwise) * atom->dim;
    }
  }
  if (test.sign == Sign::NonZero || terms_of(test.value)[0].coefficient < 0) return 1 - indicator(!test);
  return make_atom(test.sign == Sign::Zero ? AtomKind::IsZero : AtomKind::IsNonNegative, {&test.value, 1});
}

SmallVector<Division, 2> readings_of(const Atom& floor, Dim context) {
  const Division written{floor.args[0], floor.args[1]};
  if (!floor.is_floor_by_constant()) return {written};
  for (const Atom* finer : atoms_of(context)) {
    if (finer == &floor || !finer->is_floor_by_constant()) continue;
    const Dim ratio = exact_quotient(written.divisor, finer->args[1]);
    if (!ratio.is_known()) continue;
    const Dim shift = exact_quotient(written.dividend - finer->args[0], finer->args[1]);
    if (shift.is_constant()) return {{finer->dim + shift, ratio}, written};
  }
  return {written};
}

Extremum as_extremum(Dim dim, const Term& term) {
  const Atom& atom = *term.factors[0];
  const Dim rest = dim - dim_of(term);
  const bool is_min = (atom.kind == AtomKind::Min) == (term.coefficient > 0);
  return {is_min ? AtomKind::Min : AtomKind::Max,
          map_args(atom, [&](Dim arg) { return arg * term.coefficient + rest; })};
}

}  // namespace trueshape::sym
