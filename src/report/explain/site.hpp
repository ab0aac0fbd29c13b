#pragma once

// The places in which a size can stand: an axis of a tensor, or an element of a small integer tensor.

#include <optional>
#include <string>

#include "infer/analysis.hpp"

namespace trueshape::report {

struct Site {
  ir::ValueId value;
  bool is_element = false;
  int index = 0;

  auto operator<=>(const Site&) const = default;
};

// Whether the model holds the value's elements: it is an initializer, or comes from a Constant.
bool is_constant(const ir::Model& model, ir::ValueId value);

// Those of a small integer tensor, where they are known one by one. `type` may have lost its content.
infer::Dims integers_of(const infer::Analysis& analysis, ir::ValueId value, const infer::Type& type);
inline infer::Dims integers_of(const infer::Analysis& analysis, ir::ValueId value) {
  return integers_of(analysis, value, analysis.types[value]);
}

// `[1, -1]`, in brackets for each axis. Empty if the elements are many, or not known.
std::string integers_text(const infer::Analysis& analysis, ir::ValueId value, const infer::Type& type);

// The axis that a mark on a node's inputs points at, if it points at one.
std::optional<int> marked_axis(const infer::Type& type, infer::Axis mark);
std::optional<Site> marked_site(const infer::Analysis& analysis, std::span<const ir::ValueId> inputs, infer::Axis mark);

sym::Dim size_at(const infer::Analysis& analysis, const Site& site);

// `axis 2` or `element 0`.
std::string place_text(const Site& site);

// `the input 'x'`, `the constant 'w'`, or just `'y'`.
std::string value_text(const ir::Model& model, ir::ValueId value);

// `axis 2 of the input 'x'`.
std::string site_text(const ir::Model& model, const Site& site);

}  // namespace trueshape::report
