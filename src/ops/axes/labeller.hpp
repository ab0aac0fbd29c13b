#pragma once

// One node, as the description of its axes sees it. Every axis starts without a label.
// A method that meets something it cannot know does not return, and the flow stays unknown.

#include <span>

#include "ops/axes/flow.hpp"

namespace trueshape::ops {

using Numbers = std::vector<std::int64_t>;

class Labeller {
 public:
  Labeller(const infer::Analysis& analysis, ir::NodeId id);

  struct GiveUp {};
  [[noreturn]] static void give_up() { throw GiveUp(); }

  std::int64_t opset() const { return opset_; }  // of the default domain
  std::size_t input_count() const { return inputs_.size(); }
  std::size_t output_count() const { return outputs_.size(); }
  bool has_input(std::size_t index) const { return index < inputs_.size() && inputs_[index]; }
  bool has_output(std::size_t index) const { return index < outputs_.size() && outputs_[index]; }
  std::size_t rank(std::size_t input) const { return has_input(input) ? flow.inputs[input].size() : 0; }
  std::size_t output_rank(std::size_t output = 0) const { return has_output(output) ? flow.outputs[output].size() : 0; }
  sym::Dim dim(std::size_t input, std::size_t axis) const { return dim_of(inputs_, input, axis); }
  sym::Dim output_dim(std::size_t axis) const { return dim_of(outputs_, 0, axis); }
  bool same(sym::Dim one, sym::Dim other) const { return analysis_.main.facts.proves(one == other); }
  bool keeps_size(std::size_t axis) const { return same(dim(0, axis), output_dim(axis)); }

  // The position of an axis that may count from the back.
  static std::size_t position(std::int64_t axis, std::size_t rank);

  const ir::Attribute* attribute(std::string_view name) const;
  std::int64_t integer(std::string_view name, std::int64_t fallback) const;
  std::string_view text(std::string_view name, std::string_view fallback) const;
  std::optional<std::vector<sym::Dim>> elements(std::size_t input) const;
  std::optional<std::vector<double>> reals(std::size_t input, std::size_t count) const;

  // A list that is the attribute `name` before opset `since`, and from then on the input. It is implied if absent.
  Parameter list(Parameter::Role role, std::string_view name, std::size_t input, std::int64_t since) const;

  // The same for a list of axes of a tensor of this rank. Each entry is labelled with its position.
  Parameter axes(std::string_view name, std::size_t input, std::int64_t since, std::size_t rank) const;

  // Records an attribute that names one axis of the first input, and returns its position.
  std::size_t axis_attribute(std::string_view name, std::int64_t fallback);

  // Labelling an operand that is omitted does nothing.
  void label_input(std::size_t input, std::size_t axis, std::size_t label);
  void label_output(std::size_t output, std::size_t axis, std::size_t label);

  // Gives an axis its position as its label, in the first `inputs` inputs and in every output.
  void pass(std::size_t axis, std::size_t inputs = 1);
  void pass_all(std::size_t inputs = 1);
  void pass_all_but(std::size_t axis, std::size_t inputs = 1);

  // NumPy's broadcasting: the input's axes, but for the last `skipped`, get the labels that end before `end`.
  void align(std::size_t input, std::size_t end, std::size_t skipped = 0);

  void mix(std::size_t label) {
    flow.mixed |= std::uint64_t{1} << label;
    require(label);
  }
  void require(std::size_t label) { flow.required |= std::uint64_t{1} << label; }

  Flow flow;

 private:
  sym::Dim dim_of(std::span<const ir::ValueId> values, std::size_t index, std::size_t axis) const;

  const infer::Analysis& analysis_;
  std::span<const ir::ValueId> inputs_;
  std::span<const ir::ValueId> outputs_;
  std::span<const ir::Attribute> attributes_;
  std::int64_t opset_;
};

// One description, for operators that are separated by spaces. `ms.` and `ml.` stand for the two other domains.
struct Description {
  std::string_view operators;
  void (*describe)(Labeller&);
};

std::span<const Description> tensor_descriptions();
std::span<const Description> indexing_descriptions();
std::span<const Description> layer_descriptions();

}  // namespace trueshape::ops
