#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "trueshape/dim.hpp"
#include "trueshape/graph.hpp"

namespace trueshape {

/// One node, as its rule sees it. A rule states what the operator requires and what it yields.
///
/// A method that finds a fault, or needs a rank that is not known, ends the rule by an exception that the rule must
/// let pass. The context, and the names that it makes up for sizes, are valid during one call of the rule.
class RuleContext {
 public:
  /// The version of the operator's domain that the model imports.
  int opset() const;

  /// The node as messages name it, such as `my::Pair 'pair1'`.
  std::string label() const;

  /// The node as a serialized NodeProto, which is valid during the call.
  std::string_view proto() const;

  std::size_t input_count() const;
  bool has_input(std::size_t index) const;
  ElementType element_type(std::size_t index) const;
  bool has_rank(std::size_t index) const;

  /// Ends the rule, without a fault, if the rank is not known.
  Shape shape(std::size_t index);

  /// Another rank is a fault. If the rank is not known, these are unknowns.
  Shape shape(std::size_t index, std::size_t rank);

  /// The elements of a small integer input, if their number is known. One that is only known at run time is unknown.
  std::optional<std::vector<Dim>> elements(std::size_t index);

  /// Nothing if the node lacks it. In a function, a reference gives what the caller passed.
  std::optional<Attribute::Value> attribute(std::string_view name) const;

  /// A missing attribute with no fallback is a fault, and so is one of another kind.
  std::int64_t int_attribute(std::string_view name, std::optional<std::int64_t> fallback = std::nullopt);

  /// If the condition is refuted, the node has a fault. If it is not proved, it becomes a requirement of the model,
  /// and a fact from here on. So it must be necessary: the node fails wherever it is not met.
  void require(const Condition& condition, std::string_view reason);

  /// Whether the condition follows from what is known of the model so far.
  bool proves(const Condition& condition);

  /// NumPy's broadcasting, with its requirements.
  Shape broadcast(const Shape& one, const Shape& other);

  /// A new size that depends on the data, between the bounds that are known.
  Dim size_from_data(const Dim& lowest = 0, const Dim& highest = {});

  /// Ends the rule with a fault.
  [[noreturn]] void fail(std::string message);

  std::size_t output_count() const;

  /// Makes an output a tensor; without a shape, one of unknown rank. An output that the node lacks is ignored.
  void set_output(std::size_t index, ElementType element, const std::optional<Shape>& shape);

  /// Gives an output the type of an input, which need not be a tensor.
  void set_output_like(std::size_t index, std::size_t input);

  /// States the elements of a small integer output, for the nodes that compute shapes from it.
  void set_elements(std::size_t index, const std::vector<Dim>& elements);

  /// The same for a small float or double output, such as the scales of a Resize.
  void set_reals(std::size_t index, const std::vector<double>& elements);

  struct State;
  explicit RuleContext(State& state) : state_(state) {}
  RuleContext(const RuleContext&) = delete;
  RuleContext& operator=(const RuleContext&) = delete;

 private:
  State& state_;
};

/// The rules by which operators are inferred. A copy is cheap, and does not see what is added to the original later.
class Rules {
 public:
  /// The built-in rules.
  Rules() = default;

  /// No rule at all.
  static Rules none();

  /// Adds the rule for an operator from the opset `since` on. It replaces a built-in rule, and an earlier one with
  /// the same first opset. It may be called several times for one node, and its own exceptions reach the caller.
  void add(std::string domain, std::string op_type, int since, std::function<void(RuleContext&)> rule);

  /// Adds the rules in a file of signatures, or none of them: throws FileError with the line, column and cause.
  void load(const std::string& path);

  /// The same, from text.
  void parse(std::string_view text);

  struct State;
  const State* state() const { return state_.get(); }

 private:
  std::shared_ptr<const State> state_;
};

}  // namespace trueshape
