#pragma once

// What is known of a tensor's elements. Exporters compute shapes in the graph, so values flow beside shapes.

#include <cstddef>
#include <cstdint>
#include <span>

#include "ir/model.hpp"
#include "symbolic/dim.hpp"

namespace trueshape::infer {

using sym::Dim;

// The most elements that flow through the graph one by one.
constexpr std::size_t kMaxElements = 128;

// An element is a Dim. For integers it is the value, and for booleans 0 or 1. For floating types it is the handle of
// a Real (Context::real), so that operators which only move elements need not tell the two apart. Ramps and
// extremes are integers for every type.
struct Content {
  enum class Kind : std::uint8_t {
    Stored,    // `constant`, which is decoded when a rule first asks
    Elements,  // `elements`, in row-major order; some may be unknown
    Fill,      // every element is `first`
    Ramp,      // in row-major order, element i is `first + i*second`
    Extremes,  // the least element is `first` and the greatest `second`, if there are any
    Columns,   // `elements` holds such a least and a greatest for each position of the last axis
    Triangle,  // over the last two axes, non-zero just where column - row <= `first`; where it is >= if `second` is 1
    Counted,   // `first` elements are not zero
  };

  Kind kind = Kind::Elements;
  ir::ConstantId constant;
  Dim first;
  Dim second;
  mutable std::span<const Dim> elements;
};

// A floating element: a number, or a ratio of sizes and how closely the runtime's float follows it.
struct Real {
  enum class Kind : std::uint8_t {
    Unknown,
    Number,      // `number`, already rounded to the element type
    Exact,       // the ratio, whose denominator is a power of two
    Rounded,     // near the ratio, and equal to it wherever the ratio's denominator reduces to a power of two
    NeverBelow,  // near the ratio, and not below it wherever that is a whole number: only its floor is known
    Near,        // near the ratio, on either side: its floor is known only if the ratio is never whole
  };

  Kind kind = Kind::Unknown;
  double number = 0;
  Dim numerator;
  Dim denominator;  // positive
};

}  // namespace trueshape::infer
