#pragma once

// Proofs about a tensor that comes from no sample, but has a slice for each: a class token, a mask, an index.

#include <set>
#include <span>
#include <tuple>

#include "batch/place.hpp"
#include "batch/steps.hpp"

namespace trueshape::batch {

class Slices {
 public:
  Slices(const Geometry& geometry, std::span<const Step> steps);

  // Whether every sample has the same slice.
  bool are_equal(ir::ValueId value, const Place& place);

  // Whether the indices of each sample are those of the first, which are not negative, plus `stride` for each sample
  // before it. With `has_columns`, that is asked of the first column only, and the others must be equal.
  bool count_up(ir::ValueId indices, const Place& place, Dim stride, bool has_columns);

 private:
  struct Claim {
    ir::ValueId value;
    Place place;
  };

  std::optional<std::vector<Claim>> sources_of(const Claim& claim) const;
  std::optional<std::vector<Claim>> indexed_sources_of(const Claim& claim);
  bool is_tiled(const Claim& claim) const;
  bool is_stored_with_equal_slices(const Claim& claim) const;
  std::optional<bool> numbers_count_up(const Claim& claim, Dim stride, bool has_columns) const;
  bool counts_up(const Claim& claim, Dim stride, int depth);
  bool is_never_negative(ir::ValueId value) const;
  std::string_view operator_of(ir::ValueId value) const;

  using Key = std::tuple<ir::ValueId, std::size_t, std::uint64_t>;

  const Geometry& geometry_;
  const infer::Analysis& analysis_;
  Store<ir::Value, const Step*> makers_;
  std::set<Key> proved_equal_;
  int nesting_ = 0;  // of proofs about indices
};

}  // namespace trueshape::batch
