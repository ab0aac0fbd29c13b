#pragma once

// The window that convolutions and pools slide over the spatial axes of an image.

#include <cstddef>
#include <cstdint>

#include "ops/rules.hpp"

namespace trueshape::ops {

enum class Layout : std::uint8_t { ChannelsFirst, ChannelsLast };

// The layout that ONNX Runtime's own operators name in `channels_last`.
inline Layout layout_of(Context& op) { return op.flag("channels_last") ? Layout::ChannelsLast : Layout::ChannelsFirst; }

// A batch, channels and any number of spatial axes. A rule reads one from its input and edits it into its output.
class Image {
 public:
  Image(Context& op, std::size_t input, std::size_t rank, Layout layout = Layout::ChannelsFirst)
      : dims_(op.shape_of_rank(input, rank)),
        input_(input),
        channel_axis_(layout == Layout::ChannelsFirst ? 1 : rank - 1),
        first_spatial_axis_(layout == Layout::ChannelsFirst ? 2 : 1) {}

  std::size_t spatial_rank() const { return dims_.size() - 2; }
  DimSpan dims() const { return dims_; }
  Dim& batch() { return dims_[0]; }
  Dim& channels() { return dims_[channel_axis_]; }
  Dim& size(std::size_t axis) { return dims_[first_spatial_axis_ + axis]; }

  Dims in_layout(Layout layout) const {
    Dims dims = dims_;
    dims.erase_at(channel_axis_);
    dims.insert_at(layout == Layout::ChannelsFirst ? 1 : dims.size(), dims_[channel_axis_]);
    return dims;
  }

  Axis channel_mark() const { return {input_, channel_axis_}; }
  Axis mark(std::size_t axis) const { return {input_, first_spatial_axis_ + axis}; }

 private:
  Dims dims_;
  std::size_t input_;
  std::size_t channel_axis_;
  std::size_t first_spatial_axis_;
};

enum class Padding : std::uint8_t { Explicit, Valid, Same };

constexpr Reason kMustFit = {Code::WindowTooLarge, "the window must fit into the padded input"};

// A window along one axis.
struct WindowAxis {
  Dim kernel;
  Dim stride;
  Dim dilation;
  Dim before;  // padding
  Dim after;

  // From its first element to its last.
  Dim extent() const { return dilation * (kernel - 1) + 1; }

  // How many times it fits into `size` and the padding, which it must at least once.
  Dim positions(Context& op, Dim size, Axis mark) const;
  Dim positions(Dim size) const;  // without requiring it

  // The inverse: the least size at which it has that many positions.
  Dim covered(Dim positions) const { return stride * (positions - 1) + extent() - before - after; }
};

struct Window {
  // Reads `auto_pad`, `pads`, `strides` and `dilations`.
  Window(Context& op, DimSpan kernel);

  Padding padding;
  SmallVector<WindowAxis, 4> axes;
};

// A list attribute of sizes, such as `kernel_shape`.
Dims sizes_attribute(Context& op, std::string_view name);

}  // namespace trueshape::ops
