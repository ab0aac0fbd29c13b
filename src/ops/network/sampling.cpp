// Operators that sample an image in regions or on a grid.

#include "ops/network/families.hpp"

namespace trueshape::ops {
namespace {

void roi_align(Context& op) {
  const Dim channels = op.dims<4>(0)[1];
  const Dim regions = region_count(op);
  op.set_output(
      0, {regions, channels, positive_attribute(op, "output_height", 1), positive_attribute(op, "output_width", 1)});
}

void max_roi_pool(Context& op) {
  const Dim channels = op.dims<4>(0)[1];
  op.require_shape(1, {Dim(), 5}, "a region is a batch index and 4 coordinates");
  const Dims pooled = sizes_attribute(op, "pooled_shape");
  if (pooled.size() != 2) op.fail(Code::InvalidAttribute, "pooled_shape must be a height and a width");
  op.set_output(0, {op.dim(1, 0), channels, pooled[0], pooled[1]});
}

void affine_grid(Context& op) {
  const auto [batch, rows, columns] = op.dims<3>(0);
  op.require_rank(1, 1, 1);
  const auto sizes = op.integers(1);
  if (!sizes) return;
  if (sizes->size() != 4 && sizes->size() != 5) {
    op.fail(Code::InvalidOperand, "the size must be that of a 2-D or a 3-D image, with batch and channels",
            Axis::whole(1));
  }
  const DimSpan spatial = sizes->subspan(2);
  op.require(rows == spatial.size(), "a transform must have a row for each spatial axis", {0, 1});
  op.require(columns == spatial.size() + 1, "a transform must have a column for each spatial axis, and one more",
             {0, 2});
  Dims dims = {op.unify(batch, sizes->front(), "there must be a transform for each image", {0, 0}, Axis::whole(1))};
  for (const Dim size : spatial) op.require(size >= 0, {Code::InvalidOperand, "no size is negative"}, Axis::whole(1));
  dims.append(spatial);
  dims.push_back(spatial.size());
  op.set_output(0, dims);
}

void sample_on_grid(Context& op) { grid_sample(op, Layout::ChannelsFirst); }

constexpr Rule kRules[] = {
    {"AffineGrid", 20, "F, int64 -> F", affine_grid},
    {"GridSample", 16, "T, F -> T", sample_on_grid},
    {"MaxRoiPool", 1, "F, F -> F", max_roi_pool},
    {"RoiAlign", 10, "F, F, int64 -> F", roi_align},
};

}  // namespace

Dim region_count(Context& op) {
  op.require_shape(1, {Dim(), 4}, "a region is 4 coordinates");
  op.require_rank(2, 1, 1);
  return op.unify(op.dim(1, 0), op.dim(2, 0), "each region must have a batch index", {1, 0}, {2, 0});
}

void grid_sample(Context& op, Layout layout) {
  op.require_rank(0, 3);
  op.require_rank(1, 3);
  const std::size_t rank = op.rank(op.has_rank(0) ? 0 : 1);
  Image image(op, 0, rank, layout);
  Image grid(op, 1, rank, Layout::ChannelsLast);
  op.require(grid.channels() == image.spatial_rank(),
             "a point of the grid must have a coordinate for each spatial axis", grid.channel_mark());
  image.batch() = op.unify(image.batch(), grid.batch(), "there must be a grid for each image", {0, 0}, {1, 0});
  for (std::size_t axis = 0; axis < image.spatial_rank(); ++axis) image.size(axis) = grid.size(axis);
  op.set_output(0, image.dims());
}

std::span<const Rule> sampling_rules() { return kRules; }

}  // namespace trueshape::ops
