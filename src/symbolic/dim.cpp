// The constructors of everything but sums and products, with the rewrites that hold whatever the symbols are.

#include "symbolic/dim.hpp"

#include "symbolic/constraint.hpp"
#include "symbolic/factoring.hpp"
#include "symbolic/tables.hpp"

namespace trueshape::sym {
namespace {

constexpr std::size_t kMaxArguments = 32;

Dim floor_atom(Dim dividend, Dim divisor) { return make_atom(AtomKind::FloorDiv, Dims{dividend, divisor}); }

// The dividend has a positive first coefficient, and nothing in it can be divided out.
Dim floor_of_reduced(Dim dividend, Dim divisor) {
  const auto terms = terms_of(dividend);
  const Atom* inner = terms.size() == 1 && terms[0].coefficient == 1 ? terms[0].lone_atom() : nullptr;
  Dim merged;
  if (inner != nullptr && inner->is_floor_by_constant()) {
    merged = floor_div(inner->args[0] + inner->args[1] * constant_of(dividend), inner->args[1] * divisor);
  } else if (inner != nullptr && inner->is_extremum()) {
    const auto divided = [&](Dim arg) { return floor_div(arg + constant_of(dividend), divisor); };
    merged = construct(inner->kind, map_args(*inner, divided));
  }
  return merged.is_known() ? merged : floor_atom(dividend, divisor);
}

Dim floor_by_constant(Dim dividend, std::int64_t divisor) {
  if (divisor < 0) return floor_div(-dividend, -Dim(divisor));
  Sum whole;
  Sum part;
  for (const Term& term : terms_of(dividend)) {
    if (term.coefficient % divisor == 0) {
      whole.add(term.coefficient / divisor, term.factors);
    } else {
      part.add(term);
    }
  }
  whole.add(floor_quotient(constant_of(dividend), divisor), {});
  part.add(floor_remainder(constant_of(dividend), divisor), {});
  const Dim rest = part.finish();
  if (!rest.is_formula()) return rest.is_known() ? whole.finish() : Dim();
  if (terms_of(rest)[0].coefficient < 0) return whole.finish() - floor_div(divisor - 1 - rest, divisor);
  const Wide common = common_divisor(content_of(rest), divisor);
  return whole.finish() + floor_of_reduced(divide_coefficients(rest, common), narrow(divisor / common));
}

Dim floor_by_formula(Dim dividend, Dim divisor) {
  if (const Dim quotient = exact_quotient(dividend, divisor); quotient.is_known()) return quotient;
  const Factors factors = factorize(divisor);
  Dims candidates = factors.parts;
  candidates.push_back(narrow(common_divisor(full_content_of(dividend), factors.scale)));
  for (const Dim factor : candidates) {
    const Dim reduced = factor.is(1) ? Dim() : exact_quotient(dividend, factor);
    if (reduced.is_known()) return floor_div(reduced, exact_quotient(divisor, factor));
  }
  return floor_atom(dividend, divisor);
}

// Constants last, as people write them.
Dim make_symmetric_atom(AtomKind kind, Dims& args) {
  if (args.size() == 1) return args[0];
  if (args.size() > kMaxArguments) return {};
  std::ranges::sort(args, {}, [](Dim arg) { return arg.is_formula() ? arg.poly().id : UINT32_MAX; });
  return make_atom(kind, args);
}

// The arguments that `dim` brings to an extremum of this kind.
Dims contenders(AtomKind kind, Dim dim) {
  const auto terms = terms_of(dim);
  if (terms.size() == 1 && terms[0].lone_atom() != nullptr && terms[0].lone_atom()->is_extremum()) {
    const Extremum inner = as_extremum(dim, terms[0]);
    if (inner.kind == kind && std::ranges::all_of(inner.args, &Dim::is_known)) return inner.args;
  }
  return {dim};
}

Dim extremum(AtomKind kind, Dim left, Dim right) {
  Dims args = contenders(kind, left);
  for (const Dim candidate : contenders(kind, right)) {
    Dim* rival = std::ranges::find_if(
        args, [&](Dim arg) { return (arg - constant_of(arg)).is(candidate - constant_of(candidate)); });
    if (rival == args.end()) {
      args.push_back(candidate);
    } else if ((constant_of(candidate) > constant_of(*rival)) == (kind == AtomKind::Max)) {
      *rival = candidate;
    }
  }
  return make_symmetric_atom(kind, args);
}

Dim broadcast_formulas(Dim left, Dim right) {
  Dims members;
  for (const Dim side : {left, right}) {
    const Atom* atom = as_atom(side);
    for (const Dim member : atom != nullptr && atom->kind == AtomKind::Broadcast ? atom->args : std::span(&side, 1)) {
      if (std::ranges::none_of(members, [&](Dim other) { return other.is(member); })) members.push_back(member);
    }
  }
  return make_symmetric_atom(AtomKind::Broadcast, members);
}

}  // namespace

Dim floor_div(Dim dividend, Dim divisor) {
  if (divisor.is(1)) return dividend;
  if (divisor.is(0)) return {};
  if (dividend.is_constant() && divisor.is_constant()) return narrow(floor_quotient(dividend.value(), divisor.value()));
  return remembered(Operation::FloorDiv, dividend, divisor, [&] {
    return divisor.is_constant() ? floor_by_constant(dividend, divisor.value()) : floor_by_formula(dividend, divisor);
  });
}

Dim ceil_div(Dim dividend, Dim divisor) { return -floor_div(-dividend, divisor); }

Dim mod(Dim dividend, Dim divisor) {
  if (dividend.is_constant() && divisor.is_constant() && !divisor.is(0)) {
    return narrow(floor_remainder(dividend.value(), divisor.value()));
  }
  return dividend - divisor * floor_div(dividend, divisor);
}

Dim min(Dim left, Dim right) {
  if (left.is_constant() && right.is_constant()) return std::min(left.value(), right.value());
  if (left.is(right) || right.is(Interval::kNoHigh)) return left;
  if (left.is(Interval::kNoHigh)) return right;
  return remembered(Operation::Min, left, right, [&] { return extremum(AtomKind::Min, left, right); });
}

Dim max(Dim left, Dim right) {
  if (left.is_constant() && right.is_constant()) return std::max(left.value(), right.value());
  if (left.is(right) || right.is(Interval::kNoLow)) return left;
  if (left.is(Interval::kNoLow)) return right;
  return remembered(Operation::Max, left, right, [&] { return extremum(AtomKind::Max, left, right); });
}

Dim broadcast(Dim left, Dim right) {
  if (left.is(1)) return right;
  if (left.is_constant() || right.is(1) || left.is(right)) return left;
  if (right.is_constant()) return right;
  return remembered(Operation::Broadcast, left, right, [&] { return broadcast_formulas(left, right); });
}

Dim select(const Comparison& test, Dim then, Dim otherwise) {
  if (then.is(otherwise)) return then;
  const Dim flag = indicator(constraint_of(test));
  if (flag.is_constant()) return flag.is(1) ? then : otherwise;
  if (test.relation == Relation::AtMost || test.relation == Relation::Below) {
    const Dim gap = test.right - test.left;
    if (gap.is(otherwise - then)) return min(then, otherwise);
    if (gap.is(then - otherwise)) return max(then, otherwise);
  }
  return otherwise + (then - otherwise) * flag;
}

Dim construct(AtomKind kind, std::span<const Dim> args) {
  if (kind == AtomKind::FloorDiv) return floor_div(args[0], args[1]);
  if (kind == AtomKind::IsZero) return indicator(is_zero(args[0]));
  if (kind == AtomKind::IsNonNegative) return indicator(is_nonnegative(args[0]));
  Dim result = args[0];
  for (const Dim arg : args.subspan(1)) {
    result = kind == AtomKind::Broadcast ? broadcast(result, arg)
             : kind == AtomKind::Min     ? min(result, arg)
                                         : max(result, arg);
  }
  return result;
}

}  // namespace trueshape::sym
