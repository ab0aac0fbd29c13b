#include "report/costs/sizer.hpp"

#include <algorithm>

namespace trueshape::report {
namespace {

using sym::Dim;

constexpr Counted kUnknown = {0, Exactness::Unknown};

Counted known(Dim dim, Exactness exactness) { return dim.is_known() ? Counted{dim, exactness} : kUnknown; }

}  // namespace

Dim bytes_of(Dim elements, ElementType element) {
  const int bits = bit_width(element);
  if (bits == 0) return Dim::unknown();
  return bits % 8 == 0 ? elements * (bits / 8) : sym::ceil_div(elements * bits, 8);
}

Dim Sizer::replaced(Dim dim, Dim symbol, Dim value) const {
  return sym::substitute(dim, [&](sym::SymbolId id) {
    const Dim each = analysis_.algebra[id].dim;
    return each.is(symbol) ? value : each;
  });
}

bool Sizer::is_countable(sym::SymbolId symbol) const {
  const sym::Symbol& found = analysis_.algebra[symbol];
  return found.kind == sym::SymbolKind::Input ||
         std::ranges::any_of(bodies_, [&](const Body& body) { return body.trip.is(found.dim); });
}

Counted Sizer::least(Dim dim) const {
  const sym::Facts& facts = analysis_.main.facts;
  dim = facts.present(dim);
  const Dim lowered = sym::substitute(dim, [&](sym::SymbolId symbol) {
    const Dim own = analysis_.algebra[symbol].dim;
    return is_countable(symbol) ? own : Dim(std::max<std::int64_t>(facts.bounds(own).low, 0));
  });
  if (lowered.is(dim)) return {dim};
  const bool is_bound = facts.proves(lowered <= dim);
  return {is_bound ? facts.present(facts.max(lowered, 0)) : Dim(0), Exactness::AtLeast};
}

Counted Sizer::size(Dim dim) {
  if (!dim.is_formula()) return known(dim, Exactness::Exact);
  if (sym::mentions(dim, sym::SymbolKind::Varying)) return least(dim);
  const auto [place, is_new] = sizes_.try_emplace(dim.bits());
  if (is_new) place->second = least(dim);
  return place->second;
}

// A size that shrinks, or goes up and down, may be larger on another trip.
Counted Sizer::at_last_trip(Dim dim) const {
  Exactness exactness = Exactness::Exact;
  for (const Body& body : bodies_) {
    if (!body.trip.is_known() || !sym::mentions(dim, sym::SymbolKind::Varying)) continue;
    if (!analysis_.main.facts.proves(dim <= replaced(dim, body.trip, body.trip + 1))) exactness = Exactness::AtLeast;
    dim = replaced(dim, body.trip, body.runs - 1);
  }
  return known(dim, exactness);
}

Counted Sizer::product(Counted one, Counted other) const {
  return known(one.dim * other.dim, std::max(one.exactness, other.exactness));
}

Counted Sizer::bytes_in_one_run(const infer::Type& type) {
  const auto counted = [&](Dim dim) {
    const Counted any_trip = size(dim);
    return product(at_last_trip(any_trip.dim), {1, any_trip.exactness});
  };
  if (type.kind == ir::TypeKind::Omitted) return {};
  if (type.is_tensor()) {
    if (type.element == ElementType::String) return {0, Exactness::Strings};
    if (type.shape == nullptr) return kUnknown;
    Counted elements{1};
    for (const Dim dim : type.shape->dims) elements = product(elements, counted(dim));
    return known(bytes_of(elements.dim, type.element), elements.exactness);
  }
  if (type.container == nullptr || type.kind == ir::TypeKind::Map) return kUnknown;
  const infer::Container& container = *type.container;
  if (container.length.is(0)) return {};
  if (container.items.empty()) return product(bytes_in_one_run(container.item), counted(container.length));
  Counted sum;
  for (const infer::Type& item : container.items) {
    const Counted each = bytes_in_one_run(item);
    sum = known(sum.dim + each.dim, std::max(sum.exactness, each.exactness));
  }
  return sum;
}

Counted Sizer::bytes(const infer::Type& type) {
  Counted bytes = bytes_in_one_run(type);
  for (const Body& body : bodies_) bytes = product(bytes, at_last_trip(analysis_.main.facts.min(body.runs, 1)));
  return bytes;
}

// A count that grows by the same step on each trip, as attention over a cache does, is an arithmetic series.
Dim Sizer::over_all_runs(Dim count) const {
  for (const Body& body : bodies_) {
    const Dim first = replaced(count, body.trip, 0);
    const Dim step = replaced(count, body.trip, 1) - first;
    if (!step.is(0) && !count.is(first + body.trip * step)) return Dim::unknown();
    count = first * body.runs + (step.is(0) ? step : step * sym::floor_div(body.runs * (body.runs - 1), 2));
  }
  return count;
}

}  // namespace trueshape::report
