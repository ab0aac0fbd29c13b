#include "batch/place.hpp"

#include <algorithm>

#include "ops/axes/flow.hpp"

namespace trueshape::batch {
namespace {

void put_plainest_first(std::vector<Place>& places) {
  std::ranges::stable_sort(places, {}, [](const Place& place) {
    return place.is_whole_axis() ? 0 : place.outer.is(1) ? 1 : 2;
  });
}

}  // namespace

Sizes Geometry::dims(ir::ValueId value) const {
  Sizes sizes;
  const infer::Shape* shape = ops::labelled_shape(analysis.types[value]);
  if (shape == nullptr) return sizes;
  sizes.reserve(shape->dims.size());
  for (const Dim dim : shape->dims) sizes.push_back(analysis.main.facts.simplify(dim));
  return sizes;
}

Dim Geometry::quotient(Dim dividend, Dim divisor) const {
  if (divisor.is(1)) return dividend;
  if (divisor.is(0)) return Dim::unknown();
  const Dim result = analysis.main.facts.floor_div(dividend, divisor);
  return same(result * divisor, dividend) ? result : Dim::unknown();
}

std::vector<Place> Geometry::regrouped(const Sizes& from, const Place& place, const Sizes& to) const {
  const Dim outside = count_outside(from, place);
  const Dim inside = count_inside(from, place);
  std::vector<Place> places;
  for (std::size_t axis = 0; axis < to.size(); ++axis) {
    const Dim rest = quotient(to[axis], size);
    if (!rest.is_known()) continue;
    Place found{axis, quotient(outside, count_outside(to, {axis}))};
    found.inner = quotient(rest, found.outer);
    if (!found.inner.is_known()) {
      found.inner = quotient(inside, count_inside(to, {axis}));
      found.outer = quotient(rest, found.inner);
    }
    if (found.outer.is_known() && found.inner.is_known()) places.push_back(found);
  }
  put_plainest_first(places);
  return places;
}

std::vector<Place> Geometry::places_in(const Sizes& dims) const {
  std::vector<Place> places;
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    const Dim rest = quotient(dims[axis], size);
    if (rest.is_known()) places.push_back({axis, 1, rest});
    if (rest.is_known() && !rest.is(1)) places.push_back({axis, rest, 1});
  }
  put_plainest_first(places);
  return places;
}

std::optional<std::size_t> Geometry::axis_with_its_size(const Sizes& dims) const {
  const auto found = std::ranges::find_if(dims, [&](Dim dim) { return dim.is(size); });
  return found != dims.end() ? std::optional<std::size_t>(found - dims.begin()) : std::nullopt;
}

Dim count_outside(const Sizes& dims, const Place& place) {
  return infer::product(std::span(dims).first(place.axis)) * place.outer;
}

Dim count_inside(const Sizes& dims, const Place& place) {
  return place.inner * infer::product(std::span(dims).subspan(place.axis + 1));
}

}  // namespace trueshape::batch
