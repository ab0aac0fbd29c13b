#include "symbolic/periodic.hpp"

#include "symbolic/evaluation.hpp"
#include "symbolic/tables.hpp"

namespace trueshape::sym {
namespace {

std::optional<Wave> checked_wave(const Atom* symbol, Wide period, Wide rise) {
  if (period > kMaxPeriod || magnitude(rise) > INT32_MAX) return std::nullopt;
  return Wave{symbol, static_cast<std::int64_t>(period), static_cast<std::int64_t>(rise)};
}

std::optional<Wave> wave_of(const Atom& atom) {
  if (atom.kind == AtomKind::Symbol) return Wave{&atom, 1, 1};
  const auto inner = atom.is_floor_by_constant() ? sym::wave_of(atom.args[0]) : std::nullopt;
  if (!inner) return std::nullopt;
  const Wide common = common_divisor(inner->rise, atom.args[1].value());
  return checked_wave(inner->symbol, inner->period * (atom.args[1].value() / common), inner->rise / common);
}

std::optional<Wave> sum_of_waves(Dim dim) {
  std::optional<Wave> sum;
  for (const Term& term : terms_of(dim)) {
    const auto wave = term.lone_atom() != nullptr ? wave_of(*term.lone_atom()) : std::nullopt;
    if (!wave || (sum && sum->symbol != wave->symbol)) return std::nullopt;
    const Wave before = sum.value_or(Wave());
    const Wide period = common_multiple(before.period, wave->period);
    sum =
        checked_wave(wave->symbol, period,
                     before.rise * (period / before.period) + wave->rise * (period / wave->period) * term.coefficient);
    if (!sum) break;
  }
  return sum;
}

struct Filter {
  Constraint constraint;
  Wave wave;
};

struct System {
  SmallVector<Filter> filters;
  std::int64_t period = 1;
  bool is_complete = true;

  void add_if_related(const Constraint& constraint) {
    if (!may_share_symbols(constraint.value, filters[0].constraint.value)) return;
    const auto wave = sym::wave_of(constraint.value);
    if (!wave || wave->symbol != filters[0].wave.symbol || common_multiple(period, wave->period) > kMaxPeriod) {
      is_complete = false;
      return;
    }
    period = static_cast<std::int64_t>(common_multiple(period, wave->period));
    filters.push_back({constraint, *wave});
  }
};

// Narrows `laps` to those numbers of periods after `start` at which the filters may hold.
Interval accepted_laps(const System& system, std::int64_t start, Interval laps) {
  constexpr Interval kNone{1, 0};
  for (const auto& [constraint, wave] : system.filters) {
    const Number value = evaluate_at(constraint.value, start);
    if (!value) continue;
    const Wide rise = Wide{wave.rise} * (system.period / wave.period);
    if (rise == 0) {
      if (!constraint.accepts(*value)) return kNone;
    } else if (constraint.sign == Sign::NonZero) {
      if (*value + rise * laps.low == 0) ++laps.low;
    } else {
      laps = intersection(laps, solve_linear(rise, *value));
      if (constraint.sign == Sign::Zero) laps = intersection(laps, solve_linear(-rise, -Wide{*value}));
    }
    if (laps.low > laps.high) return kNone;
  }
  return laps;
}

}  // namespace

std::optional<Wave> wave_of(Dim dim) {
  if (!dim.is_formula()) return std::nullopt;
  const Poly& poly = dim.poly();
  if (poly.wave == nullptr) poly.wave = poly.tables->arena.make(sum_of_waves(dim));
  return *poly.wave;
}

Dim as_one_floor(Dim dim) {
  const auto wave = terms_of(dim).size() > 1 ? wave_of(dim) : std::nullopt;
  if (!wave) return {};
  // It is `(rise*x + most)//period` if it strays from that line by less than 1.
  Wide least = kLargest;
  Wide most = kSmallest;
  for (std::int64_t point = 0; point < wave->period; ++point) {
    const Number value = evaluate_at(dim, point);
    if (!value) return {};
    const Wide offset = Wide{*value} * wave->period - Wide{wave->rise} * point;
    least = std::min(least, offset);
    most = std::max(most, offset);
    if (most - least >= wave->period) return {};
  }
  return floor_div(wave->symbol->dim * wave->rise + narrow(most), wave->period);
}

std::optional<Solutions> solve_periodic(const Knowledge& known, const Constraint& constraint, Extent extent) {
  const auto wave = wave_of(constraint.value);
  if (!wave) return std::nullopt;
  const Interval domain = known.range_of(*wave->symbol);
  if (magnitude(domain.low) > INT32_MAX) return std::nullopt;
  System system{{{constraint, *wave}}, wave->period};
  for (const Constraint& fact : known.constraints) system.add_if_related(fact);
  for (const Rewrite& rewrite : known.rewrites) system.add_if_related(is_zero(rewrite.difference));

  Solutions solutions{.symbol = wave->symbol, .is_exact = system.is_complete};
  for (std::int64_t start = domain.low; start < domain.low + system.period && start <= domain.high; ++start) {
    const Interval within = has_high(domain) ? solve_linear(-system.period, Wide{domain.high} - start) : Interval();
    const Interval laps = accepted_laps(system, start, {0, within.high});
    if (laps.low > laps.high) continue;
    const Interval found = Interval{start, start} + laps * Interval{system.period, system.period};
    if (found.low > INT32_MAX) return std::nullopt;
    if (!solutions.exist) solutions.range = found;
    solutions.exist = true;
    if (extent == Extent::First) break;
    const Wide stride = common_divisor(found.low - solutions.range.low, laps.low < laps.high ? system.period : 0);
    solutions.stride = static_cast<std::int64_t>(common_divisor(solutions.stride, stride));
    solutions.range = {std::min(solutions.range.low, found.low), std::max(solutions.range.high, found.high)};
  }
  return solutions;
}

}  // namespace trueshape::sym
