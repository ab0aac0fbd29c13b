#include "symbolic/periodic.hpp"

#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "symbolic/tables.hpp"

namespace trueshape::sym {
namespace {

std::optional<Wave> checked_wave(const Atom* symbol, Wide period, Wide rise, Wide reach) {
  if (period > kMaxPeriod || magnitude(rise) > INT32_MAX || !fits(reach)) return std::nullopt;
  return Wave{symbol, static_cast<std::int64_t>(period), static_cast<std::int64_t>(rise),
              static_cast<std::int64_t>(reach)};
}

std::optional<Wave> wave_of(const Atom& atom) {
  if (atom.kind == AtomKind::Symbol) return Wave{&atom, 1, 1, std::int64_t{1} << 32};
  const Wave* inner = atom.is_floor_by_constant() ? sym::wave_of(atom.args[0]) : nullptr;
  if (inner == nullptr) return std::nullopt;
  const std::int64_t divisor = atom.args[1].value();
  const std::int64_t common = std::gcd(inner->rise, divisor);
  return checked_wave(inner->symbol, Wide{inner->period} * (divisor / common), inner->rise / common,
                      inner->reach / divisor + 1);
}

std::optional<Wave> sum_of_waves(Dim dim) {
  std::optional<Wave> sum;
  for (const Term& term : terms_of(dim)) {
    const auto wave = term.lone_atom() != nullptr ? wave_of(*term.lone_atom()) : std::nullopt;
    if (!wave || (sum && sum->symbol != wave->symbol)) return std::nullopt;
    const Wave before = sum.value_or(Wave());
    const std::int64_t period = std::lcm(before.period, wave->period);
    const Wide rise =
        Wide{before.rise} * (period / before.period) + Wide{wave->rise} * (period / wave->period) * term.coefficient;
    const Wide reach = (sum ? sum->reach : magnitude(constant_of(dim))) + wave->reach * magnitude(term.coefficient);
    sum = checked_wave(wave->symbol, period, rise, reach);
    if (!sum) break;
  }
  return sum;
}

// A period is walked in runs of points, so that a formula is taken apart once for each run.
constexpr std::int64_t kRunLength = 32;

template <class T>
using Run = std::array<T, kRunLength>;

// The values of a formula from `start` on. It has a wave, so they cannot overflow.
void evaluate_run(Dim dim, std::int64_t start, std::span<std::int64_t> values) {
  std::ranges::fill(values, constant_of(dim));
  for (const auto [coefficient, factors] : terms_of(dim)) {
    const auto add = [values, scale = coefficient](const auto& part_at) {
      for (std::size_t at = 0; at < values.size(); ++at) values[at] += scale * part_at(at);
    };
    const Atom& atom = *factors[0];
    if (atom.kind == AtomKind::Symbol) {
      add([=](std::size_t at) { return start + static_cast<std::int64_t>(at); });
      continue;
    }
    Run<std::int64_t> dividends;
    evaluate_run(atom.args[0], start, {dividends.data(), values.size()});
    const std::int64_t divisor = atom.args[1].value();
    if (const int shift = std::countr_zero(atom.args[1].bits()); divisor >> shift == 1) {
      add([&](std::size_t at) { return dividends[at] >> shift; });
    } else {
      add([&](std::size_t at) { return dividends[at] / divisor - (dividends[at] % divisor < 0 ? 1 : 0); });
    }
  }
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
    const Wave* wave = sym::wave_of(constraint.value);
    const bool is_alike = wave != nullptr && wave->symbol == filters[0].wave.symbol;
    const std::int64_t joint_period = is_alike ? std::lcm(period, wave->period) : 0;
    if (!is_alike || joint_period > kMaxPeriod) {
      is_complete = false;
      return;
    }
    period = joint_period;
    filters.push_back({constraint, *wave});
  }
};

bool is_empty(Interval laps) { return laps.low > laps.high; }

// Narrows `laps` to those after which a formula that starts at `value`, and rises with each, meets the constraint.
Interval accepted_laps(const Constraint& constraint, std::int64_t value, Wide rise, Interval laps) {
  if (constraint.sign == Sign::NonZero) return {laps.low + (value + rise * laps.low == 0 ? 1 : 0), laps.high};
  if (constraint.sign == Sign::NonNegative && value >= 0 && rise > 0) return laps;
  laps = intersection(laps, solve_linear(rise, value));
  return constraint.sign == Sign::Zero ? intersection(laps, solve_linear(-rise, -Wide{value})) : laps;
}

// Narrows the `laps` of each point from `start` on to those numbers of periods after which the filters may hold.
void apply_filters(const System& system, std::int64_t start, std::span<Interval> laps) {
  for (const auto [constraint, wave] : system.filters) {
    while (!laps.empty() && is_empty(laps.back())) laps = laps.first(laps.size() - 1);
    for (; !laps.empty() && is_empty(laps.front()); ++start) laps = laps.subspan(1);
    if (laps.empty()) return;
    Run<std::int64_t> values;
    evaluate_run(constraint.value, start, {values.data(), laps.size()});
    if (wave.rise == 0) {
      for (std::size_t at = 0; at < laps.size(); ++at)
        laps[at].high = constraint.accepts(values[at]) ? laps[at].high : -1;
      continue;
    }
    const Wide rise = Wide{wave.rise} * (system.period / wave.period);
    for (std::size_t at = 0; at < laps.size(); ++at) {
      if (!is_empty(laps[at])) laps[at] = accepted_laps(constraint, values[at], rise, laps[at]);
    }
  }
}

// Returns false where the solutions start too far out.
bool add_solutions(Solutions& solutions, std::int64_t start, Interval laps, std::int64_t period) {
  const Interval found{saturated(start + Wide{laps.low} * period),
                       has_high(laps) ? saturated(start + Wide{laps.high} * period) : Interval::kNoHigh};
  if (found.low > INT32_MAX) return false;
  if (!solutions.exist) solutions.range = found;
  solutions.exist = true;
  if (solutions.stride != 1) {
    const Wide stride = common_divisor(found.low - solutions.range.low, laps.low < laps.high ? period : 0);
    solutions.stride = static_cast<std::int64_t>(common_divisor(solutions.stride, stride));
  }
  solutions.range = {std::min(solutions.range.low, found.low), std::max(solutions.range.high, found.high)};
  return true;
}

}  // namespace

const Wave* find_wave(const Poly& poly) {
  const std::optional<Wave> wave = sum_of_waves(Dim(poly));
  return wave ? poly.tables->arena.make(*wave) : nullptr;
}

Dim as_one_floor(Dim dim) {
  const Wave* wave = terms_of(dim).size() > 1 ? wave_of(dim) : nullptr;
  if (wave == nullptr) return {};
  // It is `(rise*x + most)//period` if it strays from that line by less than 1.
  Wide least = kLargest;
  Wide most = kSmallest;
  Run<std::int64_t> values;
  for (std::int64_t point = 0; point < wave->period; ++point) {
    const auto count = static_cast<std::size_t>(std::min(kRunLength, wave->period - point));
    if (point % kRunLength == 0) evaluate_run(dim, point, {values.data(), count});
    const Wide offset = Wide{values[point % kRunLength]} * wave->period - Wide{wave->rise} * point;
    least = std::min(least, offset);
    most = std::max(most, offset);
    if (most - least >= wave->period) return {};
  }
  return floor_div(wave->symbol->dim * wave->rise + narrow(most), wave->period);
}

std::optional<Solutions> solve_periodic(const Knowledge& known, const Constraint& constraint, Extent extent) {
  const Wave* wave = wave_of(constraint.value);
  if (wave == nullptr) return std::nullopt;
  const Interval domain = known.range_of(*wave->symbol);
  if (magnitude(domain.low) > INT32_MAX) return std::nullopt;
  System system{{{constraint, *wave}}, wave->period};
  for (const Constraint& fact : known.constraints) system.add_if_related(fact);
  for (const Rewrite& rewrite : known.rewrites) system.add_if_related(is_zero(rewrite.difference));

  Solutions solutions{.symbol = wave->symbol, .is_exact = system.is_complete};
  const std::int64_t last = std::min(domain.low + system.period - 1, domain.high);
  // Most searches for a first solution end at once.
  std::int64_t length = extent == Extent::First ? kRunLength / 4 : kRunLength;
  for (std::int64_t start = domain.low; start <= last; start += std::exchange(length, kRunLength)) {
    const auto count = static_cast<std::size_t>(std::min(length, last - start + 1));
    SmallVector<Interval, kRunLength> laps(count, {0, Interval::kNoHigh});
    for (std::size_t at = 0; at < count && has_high(domain); ++at) {
      laps[at].high = solve_linear(-system.period, Wide{domain.high} - start - at).high;
    }
    apply_filters(system, start, laps);
    for (std::size_t at = 0; at < laps.size(); ++at) {
      if (is_empty(laps[at])) continue;
      if (!add_solutions(solutions, start + static_cast<std::int64_t>(at), laps[at], system.period))
        return std::nullopt;
      if (extent == Extent::First) return solutions;
    }
  }
  return solutions;
}

}  // namespace trueshape::sym
