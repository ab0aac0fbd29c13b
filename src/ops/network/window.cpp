#include "ops/network/window.hpp"

#include <string>

#include "ops/network/checks.hpp"

namespace trueshape::ops {
namespace {

Padding padding_of(Context& op) {
  const std::string_view mode = op.text("auto_pad", "");
  if (mode.empty() || mode == "NOTSET") return Padding::Explicit;
  return choice(op, "auto_pad", {"NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"}) == "VALID" ? Padding::Valid
                                                                                            : Padding::Same;
}

void require_positive(Context& op, std::string_view name, const Ints& values) {
  for (const std::int64_t value : values) {
    if (value >= 1) continue;
    op.fail(Code::InvalidAttribute,
            std::string(name) + " holds " + std::to_string(value) + ", but each must be at least 1");
  }
}

}  // namespace

Dim WindowAxis::positions(Context& op, Dim size, Axis mark) const {
  op.require(size >= extent() - before - after, kMustFit, mark);
  return positions(size);
}

Dim WindowAxis::positions(Dim size) const {
  const Dim least = extent() - before - after;
  return stride.is(1) ? size + (1 - least) : floor_div(size + (stride - least), stride);
}

Window::Window(Context& op, DimSpan kernel) : padding(padding_of(op)) {
  const std::size_t rank = kernel.size();
  const Ints strides = op.ints("strides", rank, 1);
  const Ints dilations = op.ints("dilations", rank, 1);
  const Ints pads = padding == Padding::Explicit ? op.ints("pads", 2 * rank, 0) : Ints(2 * rank, 0);
  require_positive(op, "strides", strides);
  require_positive(op, "dilations", dilations);
  for (std::size_t axis = 0; axis < rank; ++axis) {
    axes.push_back({kernel[axis], strides[axis], dilations[axis], pads[axis], pads[rank + axis]});
  }
}

Dims sizes_attribute(Context& op, std::string_view name) {
  const Ints values = op.ints(name);
  require_positive(op, name, values);
  Dims sizes;
  for (const std::int64_t value : values) sizes.push_back(value);
  return sizes;
}

}  // namespace trueshape::ops
