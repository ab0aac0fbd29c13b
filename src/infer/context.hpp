#pragma once

// One node, as its rule sees it. A rule states what the operator requires and what it yields, and nothing else.
//
// Before the rule runs, the signature is checked and gives the outputs their element types. A method that finds a
// fault, or needs a rank that is not known, does not return: the outputs keep what they have been given so far.

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "infer/analysis.hpp"

namespace trueshape::infer {

class Engine;

class Context {
 public:
  // For the engine: checks the node's inputs and outputs against the signature, and runs the rule.
  static void run(Engine& engine, ir::NodeId node, const Rule& rule, int opset);

  int opset() const { return opset_; }
  const Rule& rule() const { return rule_; }
  ir::NodeId node() const { return node_; }
  sym::Facts& facts() const { return scope_.facts; }
  TypeStore& store() const { return analysis_.store; }
  Engine& engine() const { return engine_; }

  // Inputs. One that is omitted has no element type, shape or content.

  std::size_t input_count() const { return operands_.size(); }
  bool has_input(std::size_t index) const {
    return index < operands_.size() && operands_[index].kind != TypeKind::Omitted;
  }
  const Type& input(std::size_t index) const { return index < operands_.size() ? operands_[index] : kNoType; }
  ElementType element_type(std::size_t index) const { return input(index).element; }
  bool has_rank(std::size_t index) const { return input(index).shape != nullptr; }

  // These stop the rule if the rank is not known. That is slow, so common operators ask `has_rank` first.
  DimSpan shape(std::size_t index) const {
    if (!has_rank(index)) stop();
    return input(index).shape->dims;
  }
  std::size_t rank(std::size_t index) const { return shape(index).size(); }

  // These give unknowns if the rank is not known or the input is omitted, and fail if the rank does not fit.
  Dim dim(std::size_t index, std::int64_t axis);
  Dim count(std::size_t index) const {
    const Shape* shape = input(index).shape;
    if (shape == nullptr) return Dim::unknown();
    return shape->count.is_known() ? shape->count : product(shape->dims);
  }
  Dims shape_of_rank(std::size_t index, std::size_t rank);
  template <std::size_t Rank>
  std::array<Dim, Rank> dims(std::size_t index) {
    std::array<Dim, Rank> result;
    require_rank(index, Rank, Rank);
    if (has_rank(index)) std::copy_n(shape(index).begin(), Rank, result.begin());
    return result;
  }

  // The position of an axis that may count from the back. Fails if there is none.
  std::size_t axis(std::int64_t axis, std::size_t rank) {
    const auto position = static_cast<std::size_t>(axis) + (axis < 0 ? rank : 0);
    if (position >= rank) fail_on_axis(axis, rank);
    return position;
  }

  // Elements of inputs.

  // All of them, if there are at most `limit` and the input has a content that gives them. Some may be unknown.
  std::optional<DimSpan> elements(std::size_t index, std::size_t limit = kMaxElements) {
    return elements(input(index), limit);
  }
  std::optional<DimSpan> elements(const Type& type, std::size_t limit = kMaxElements);

  // The elements of an integer input that steers a shape, if their number is known. One that is only known at run
  // time becomes a signed symbol, the same for every node that reads this input.
  std::optional<DimSpan> integers(std::size_t index);
  Dim integer(std::size_t index);  // the same for an input that must hold one element

  // The elements of an integer input, if all are numbers.
  std::optional<Ints> constants(std::size_t index);
  std::optional<std::int64_t> constant(std::size_t index);

  // The elements of an integer or floating input, if their number is known.
  std::optional<SmallVector<Real>> reals(std::size_t index);

  Real real(Dim handle) const { return store().real(handle); }

  // Lets later readers of an input that has no content share what this rule found out or named.
  void remember(std::size_t index, const Content& content);

  // Attributes. Without a fallback, one that is missing is a fault; so is one of another type.

  const ir::Attribute* attribute(std::string_view name) const { return ir::find_attribute(attributes_, name); }
  const ir::Attribute& attribute(std::string_view name, ir::AttributeKind kind);
  bool has(std::string_view name) const { return attribute(name) != nullptr; }
  std::int64_t int_attribute(std::string_view name) { return attribute(name, ir::AttributeKind::Int).integer; }
  std::int64_t int_attribute(std::string_view name, std::int64_t fallback) {
    const ir::Attribute* found = attribute(name);
    return found != nullptr ? checked(found, ir::AttributeKind::Int).integer : fallback;
  }
  bool flag(std::string_view name, bool fallback = false) { return int_attribute(name, fallback ? 1 : 0) != 0; }
  float float_attribute(std::string_view name, float fallback);
  std::string_view text(std::string_view name) { return attribute(name, ir::AttributeKind::String).text; }
  std::string_view text(std::string_view name, std::string_view fallback) { return has(name) ? text(name) : fallback; }
  Ints ints(std::string_view name);
  Ints ints(std::string_view name, std::size_t count, std::int64_t fallback);  // a list of another length is a fault
  SmallVector<float> floats(std::string_view name);
  SmallVector<std::string_view> texts(std::string_view name);
  std::size_t list_size(std::string_view name) const;  // of any kind of list; 0 if it is missing
  ElementType element_attribute(std::string_view name, ElementType fallback = ElementType::Unknown);
  Type tensor_attribute(std::string_view name);  // dense or sparse, with its content
  Type type_attribute(std::string_view name);

  // Requirements. One that is proved costs nothing; one that is refuted is a fault; any other becomes a fact and a
  // requirement of the model. So each must be necessary: the node fails in ONNX Runtime wherever it is not met.

  void require(const sym::Comparison& comparison, Reason reason, Axis one = {}, Axis other = {}) {
    if (!plainly_holds(comparison)) require(sym::Condition(comparison), reason, one, other);
  }
  void require(const sym::Condition& condition, Reason reason, Axis one = {}, Axis other = {});
  void require_rank(std::size_t index, std::size_t lowest, std::size_t highest = SIZE_MAX) {
    if (has_rank(index) && (rank(index) < lowest || rank(index) > highest)) fail_on_rank(index, lowest, highest);
  }

  // These do nothing for an input that is omitted or has an unknown rank. An unknown among `dims` matches any size.
  void require_shape(std::size_t index, const Dims& dims, Reason reason);
  void require_broadcasts_to(std::size_t index, const Dims& dims);

  // Requires that the two are equal, and returns the one that says more.
  Dim unify(Dim one, Dim other, Reason reason, Axis first = {}, Axis second = {});

  // NumPy's broadcasting. The shapes are the leading axes of the two inputs that are named, if any are.
  Dim broadcast(Dim one, Dim other, Axis first = {}, Axis second = {});
  Dims broadcast(DimSpan one, DimSpan other, int first_input = -1, int second_input = -1);

  bool proves(const sym::Comparison& comparison) const {
    return plainly_holds(comparison) || facts().proves(comparison);
  }

  [[noreturn]] void fail(Code code, std::string message, Axis one = {}, Axis other = {});
  void warn(Code code, std::string message);
  [[noreturn]] static void stop();  // without a fault: the rest is not known

  // Outputs. Setting one that the node does not have does nothing. An unknown dim becomes a fresh symbol.

  std::size_t output_count() const { return outputs_.size(); }
  bool has_output(std::size_t index) const { return index < outputs_.size() && outputs_[index]; }
  const Type& output(std::size_t index) const { return has_output(index) ? analysis_.types[outputs_[index]] : kNoType; }
  void set_output(std::size_t index, DimSpan dims);
  void set_output(std::size_t index, std::initializer_list<Dim> dims) { set_output(index, {dims.begin(), dims.end()}); }
  void set_output_like(std::size_t index, std::size_t input_index) {  // the shape alone, known or not
    if (has_output(index)) analysis_.types[outputs_[index]].shape = input(input_index).shape;
  }
  void set_element_type(std::size_t index, ElementType element) {
    if (has_output(index)) analysis_.types[outputs_[index]].element = element;
  }
  void set_type(std::size_t index, const Type& type);
  void set_content(std::size_t index, const Content* content) {
    if (has_output(index)) analysis_.types[outputs_[index]].content = content;
  }
  void set_elements(std::size_t index, DimSpan elements) { set_content(index, store().elements(elements)); }

  // A new size that depends on the data, between the bounds that are known.
  Dim size_from_data(Dim lowest = 0, Dim highest = Dim::unknown());

 private:
  static constexpr Type kNoType = {};

  Context(Engine& engine, ir::NodeId node, const Rule& rule, int opset);

  static bool plainly_holds(const sym::Comparison& comparison) {
    const auto [left, right, relation] = comparison;
    if (left.is(right)) return relation == sym::Relation::Equal || relation == sym::Relation::AtMost;
    if (!left.is_constant() || !right.is_constant() || relation == sym::Relation::Equal) return false;
    return relation == sym::Relation::NotEqual || left.value() < right.value();
  }

  const ir::Attribute& checked(const ir::Attribute* attribute, ir::AttributeKind kind) {
    if (attribute->kind != kind) fail_on_attribute(*attribute, kind);
    return *attribute;
  }

  void apply_signature();
  [[gnu::cold]] void check_other_kind(std::size_t index);
  [[gnu::cold]] void refuse_negative(std::size_t index, DimSpan dims);
  Diagnostic diagnostic(Code code, std::string message, Axis one, Axis other) const;
  [[noreturn]] void fail(Diagnostic fault);
  [[noreturn]] void fail_on_axis(std::int64_t axis, std::size_t rank);
  [[noreturn]] void fail_on_rank(std::size_t index, std::size_t lowest, std::size_t highest);
  [[noreturn]] void fail_on_attribute(const ir::Attribute& attribute, ir::AttributeKind expected);
  [[noreturn]] void fail_on_arity(std::string_view what, std::size_t count, std::size_t fewest, std::size_t most);
  [[noreturn]] void fail_on_binding(std::size_t index, ElementType bound);
  [[noreturn]] void fail_on_element(std::size_t index);
  [[noreturn]] void fail_on_type(std::size_t index, std::string_view expected, Axis other = {});

  Engine& engine_;
  Analysis& analysis_;
  Scope& scope_;
  const Rule& rule_;
  ir::NodeId node_;
  int opset_;
  std::span<const ir::ValueId> inputs_;
  std::span<const ir::ValueId> outputs_;
  std::span<const ir::Attribute> attributes_;
  SmallVector<Type> operands_;
};

}  // namespace trueshape::infer
