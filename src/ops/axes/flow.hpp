#pragma once

// How the axes of a node's inputs reach its outputs, written as in an einsum: axes with one label are one axis.
//
// A label promises that the node works on each position along it alone, and in the same way: position i of the outputs
// comes from position i of the inputs that have the label, and from the whole of those that do not.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "infer/analysis.hpp"

namespace trueshape::ops {

using Label = int;
using Labels = std::vector<Label>;  // one for each axis

constexpr Label kNoLabel = -1;  // the node reads across this axis, or makes it
constexpr Label kMaxLabels = 64;

// An attribute or an input that has to change when an axis goes or grows.
struct Parameter {
  enum class Role : std::uint8_t {
    Axes,      // `numbers` name axes of the first input
    NewAxes,   // `numbers` name axes of the first output
    PerAxis,   // a list with entries for some axes
    Sizes,     // the sizes of the first output along the axes in `numbers`
    Equation,  // `text`, in which `numbers[label]` is the letter of a label, or 0
  };

  Role role = Role::Axes;
  std::string_view attribute;  // empty for an input
  std::size_t input = 0;
  std::vector<std::int64_t> numbers;  // of a PerAxis, none unless all are constants
  Labels labels;                      // the axis that each entry is about
  std::size_t entry_axis = 0;  // of the input, along which the entries lie once an axis with such a label has gone
  std::string_view text;
  bool is_list = true;
  bool is_implied = false;  // the node leaves it out, and the default follows from the shapes
};

struct Flow {
  enum class Kind : std::uint8_t {
    Unknown,
    Labelled,
    Regrouping,  // also, the first output holds the elements of the first input in their order
    Slicing,     // also, its lists hold bounds, which are right for one size of an axis only
    Joining,     // also, it joins or parts whole stretches along `index_axis`
    Measuring,   // it reads the shape of its input alone
    Gathering,   // also, the second input indexes the first
    Scattering,  // also, the second input says where in the first the third goes
  };

  Kind kind = Kind::Unknown;
  std::vector<Labels> inputs;
  std::vector<Labels> outputs;
  std::vector<Parameter> parameters;

  std::uint64_t mixed = 0;       // a bit for each label that breaks the promise: it only says where the axis goes
  std::uint64_t required = 0;    // a bit for each label without whose axis the operator is not defined
  std::uint64_t unread = 0;      // a bit for each input whose elements do not matter
  std::vector<bool> broadcasts;  // by input: a labelled axis of size 1 serves every position
  std::size_t index_axis = 0;    // the first axis that a Gathering or a Scattering indexes
  std::size_t index_rank = 0;    // the axes of the indices, without one that lists the coordinates
  std::vector<sym::Dim> starts;  // of a Slicing, by axis: where an unbroken stretch begins, or unknown
  bool joins_inputs = false;     // of a Joining; else it cuts its first input by sizes
  bool is_random = false;
  bool is_product = false;  // of matrices

  bool mixes(Label label) const { return has_bit(mixed, label); }
  bool needs(Label label) const { return has_bit(required, label); }
  bool reads(std::size_t input) const { return input >= kMaxLabels || !has_bit(unread, static_cast<int>(input)); }

 private:
  static bool has_bit(std::uint64_t bits, int position) { return (bits >> position & 1) != 0; }
};

constexpr std::uint64_t kEveryLabel = ~std::uint64_t{0};

// The first axis with this label.
std::optional<std::size_t> axis_of(const Labels& labels, Label label);

// Unknown for an operator that has no description, for control flow, and where a rank or an axis is not known.
// Inference must have found no fault in the node.
Flow flow_of(const infer::Analysis& analysis, ir::NodeId node);

// The shape to which the labels of a value refer: of a sequence, that of every item. None where it is not known.
const infer::Shape* labelled_shape(const infer::Type& type);

// The stored tensor that a value is in every run, if any.
ir::ConstantId stored_constant(const infer::Analysis& analysis, ir::ValueId value);

// The elements of a small integer tensor, in any scope. Some may be formulas, or unknown.
std::optional<std::vector<sym::Dim>> known_integers(const infer::Analysis& analysis, ir::ValueId value);

}  // namespace trueshape::ops
