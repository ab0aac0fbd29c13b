#pragma once

// Where the batch lies in a tensor.

#include <optional>
#include <vector>

#include "infer/analysis.hpp"

namespace trueshape::batch {

using sym::Dim;
using Sizes = std::vector<Dim>;

// The axis has the size `outer*batch*inner`, and its positions count through the three in that order.
struct Place {
  std::size_t axis = 0;
  Dim outer = 1;
  Dim inner = 1;

  bool is_whole_axis() const { return outer.is(1) && inner.is(1); }
  Place on_axis(std::size_t other) const { return {other, outer, inner}; }
};

// Arithmetic on places, for one size of the batch.
class Geometry {
 public:
  Geometry(const infer::Analysis& analysis, Dim size) : analysis(analysis), size(size) {}

  // In their simplest form; of a sequence, those of its items. None where the rank is not known.
  Sizes dims(ir::ValueId value) const;

  bool same(Dim one, Dim other) const { return analysis.main.facts.proves(one == other); }
  bool same(const Place& one, const Place& other) const {
    return one.axis == other.axis && same(one.outer, other.outer) && same(one.inner, other.inner);
  }

  // Unknown unless the division is proved to leave nothing.
  Dim quotient(Dim dividend, Dim divisor) const;

  // Where the batch can be once the same elements have the dims `to`. A batch of 1 may have several places: an axis of
  // its own, the start of one axis and the end of another. They come in that order.
  std::vector<Place> regrouped(const Sizes& from, const Place& place, const Sizes& to) const;

  // The start and the end of each axis that has room for the batch, in the same order.
  std::vector<Place> places_in(const Sizes& dims) const;

  // The first that is as long as the batch. For a batch that is a number, this may be chance.
  std::optional<std::size_t> axis_with_its_size(const Sizes& dims) const;

  const infer::Analysis& analysis;
  const Dim size;
};

// The product of the sizes that lie outside the batch in row-major order, and of those inside it.
Dim count_outside(const Sizes& dims, const Place& place);
Dim count_inside(const Sizes& dims, const Place& place);

}  // namespace trueshape::batch
