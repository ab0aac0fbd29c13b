// Operators that make a tensor from attributes or sizes.

#include "ops/tensor/generators.hpp"

#include <utility>

#include "ops/tensor/elements.hpp"
#include "ops/tensor/elementwise.hpp"
#include "ops/tensor/families.hpp"

namespace trueshape::ops {
namespace {

constexpr Reason kNotNegative = {Code::InvalidOperand, "a size cannot be negative"};

void set_literal(Context& op, ElementType type, DimSpan elements, bool is_list) {
  op.set_element_type(0, type);
  op.set_output(0, is_list ? Dims{elements.size()} : Dims());
  if (is_small(op.output(0))) op.set_elements(0, elements);
}

void constant(Context& op) {
  if (op.has("value")) return op.set_type(0, op.tensor_attribute("value"));
  if (op.has("sparse_value")) {
    Type dense = op.tensor_attribute("sparse_value");
    dense.kind = TypeKind::Tensor;
    return op.set_type(0, dense);
  }
  Elements elements;
  const auto add_float = [&](float number) { elements.push_back(element_of(op, {Real::Kind::Number, number})); };
  if (op.has("value_int")) return set_literal(op, ElementType::Int64, Dims{op.int_attribute("value_int")}, false);
  if (op.has("value_ints")) {
    for (const std::int64_t integer : op.ints("value_ints")) elements.push_back(integer);
    return set_literal(op, ElementType::Int64, elements, true);
  }
  if (op.has("value_float")) {
    add_float(op.float_attribute("value_float", 0));
    return set_literal(op, ElementType::Float, elements, false);
  }
  if (op.has("value_floats")) {
    for (const float number : op.floats("value_floats")) add_float(number);
    return set_literal(op, ElementType::Float, elements, true);
  }
  if (!op.has("value_string") && !op.has("value_strings")) op.fail(Code::MissingAttribute, "it has no value");
  op.set_element_type(0, ElementType::String);
  op.set_output(0, op.has("value_strings") ? Dims{op.list_size("value_strings")} : Dims());
}

void constant_of_shape(Context& op) {
  const Type value = op.has("value") ? op.tensor_attribute("value") : Type();
  op.set_element_type(0, op.has("value") ? value.element : ElementType::Float);
  if (value.shape != nullptr && !value.shape->count.is(1)) {
    op.fail(Code::InvalidAttribute, "the attribute 'value' must hold one element");
  }
  op.require_rank(0, 1);
  const std::optional<DimSpan> sizes = op.integers(0);
  if (!sizes) return;
  for (const Dim size : *sizes) op.require(size >= 0, kNotNegative, Axis::whole(0));
  op.set_output(0, *sizes);
  if (!op.has("value")) return op.set_content(0, fill(op, element_of(op, {Real::Kind::Number, 0})));
  if (const std::optional<DimSpan> element = op.elements(value)) op.set_content(0, fill(op, element->front()));
}

constexpr Reason kStepIsNotZero = {Code::InvalidOperand, "the step cannot be 0"};

void integer_range(Context& op) {
  const Dim start = op.integer(0);
  const Dim distance = op.integer(1) - start;
  const Dim step = op.has_input(2) ? op.integer(2) : 1;
  op.require(step != 0, kStepIsNotZero, Axis::whole(2));
  Dim count;
  if (op.proves(step > 0)) {
    count = op.facts().floor_div(distance + step - 1, step);
  } else if (op.proves(step < 0)) {
    count = op.facts().floor_div(-distance - step - 1, -step);
  }
  op.set_output(0, {count.is_known() ? op.facts().max(count, 0) : op.size_from_data()});
  op.set_content(0, ramp(op, start, step));
}

void real_range(Context& op) {
  const auto operand = [&](std::size_t index) {
    // Where the type of the start is not known, the others may be integers.
    return is_floating(op.element_type(index)) ? op.real(sole_element(op, index)) : Real();
  };
  const Real step = op.has_input(2) ? operand(2) : Real{Real::Kind::Number, 1};
  const RealArithmetic doubles(op.facts(), ElementType::Double);
  op.require(doubles.order(step, {Real::Kind::Number, 0}) != 0, kStepIsNotZero, Axis::whole(2));
  const auto steps = [&](const RealArithmetic& reals) {
    return op.facts().max(doubles.ceil(doubles.divide(reals.subtract(operand(1), operand(0)), step)), 0);
  };
  // Runtimes differ in whether they subtract before or after widening to double.
  const Dim count = steps(doubles);
  op.set_output(0, {count.is(steps(real_arithmetic(op))) ? count : op.size_from_data()});
  op.set_content(0, ramp(op, summary_of(op, 0).first, op.has_input(2) ? summary_of(op, 2).first : 1));
}

void random_of_shape(Context& op) {
  op.set_element_type(0, op.element_attribute("dtype", ElementType::Float));
  Dims dims;
  for (const std::int64_t size : op.ints("shape")) {
    op.require(Dim(size) >= 0, kNotNegative);
    dims.push_back(size);
  }
  op.set_output(0, dims);
}

void made_like(Context& op) {
  op.set_element_type(0, op.element_attribute("dtype", op.element_type(0)));
  same_shape(op);
}

void eye_like(Context& op) {
  made_like(op);
  op.set_output(0, op.dims<2>(0));
}

void multinomial(Context& op) {
  op.set_element_type(0, op.element_attribute("dtype", ElementType::Int32));
  const auto [batch, classes] = op.dims<2>(0);
  const Dim samples = op.int_attribute("sample_size", 1);
  op.require(classes >= 1, "there must be a class to draw", {0, 1});
  op.require(samples >= 1, {Code::InvalidAttribute, "sample_size must be positive"});
  op.set_output(0, {batch, samples});
}

// PyTorch makes the counts for a Tile in this way, when it exports `repeat_interleave`.
void set_hot_elements(Context& op, std::size_t axis) {
  const std::optional<Ints> indices = op.constants(0);
  const std::optional<DimSpan> values = op.elements(2);
  if (!indices || !values) return;
  const DimSpan dims = op.output(0).shape->dims;
  const std::int64_t depth = dims[axis].value();
  const std::int64_t inner = strides_of(dims)[axis];
  Elements elements(indices->size() * depth, (*values)[0]);
  for (std::int64_t at = 0; std::cmp_less(at, indices->size()); ++at) {
    const std::int64_t index = (*indices)[at];
    if (index < 0) return;  // opsets and runtimes differ on these
    if (index < depth) elements[(at / inner * depth + index) * inner + at % inner] = (*values)[1];
  }
  op.set_elements(0, elements);
}

void one_hot(Context& op) {
  op.require(op.count(2) == 2, "the values must be a pair: off and on", Axis::whole(2));
  op.require(op.count(1) == 1, "the depth must be a single number", Axis::whole(1));
  const Dim depth = is_integer(op.element_type(1))
                        ? op.integer(1)
                        : cast_element(op, sole_element(op, 1), op.element_type(1), ElementType::Int64);
  op.require(depth >= 1, {Code::InvalidOperand, "the depth must be positive"}, Axis::whole(1));
  Dims dims(op.shape(0));
  const std::size_t axis = op.axis(op.int_attribute("axis", -1), dims.size() + 1);
  dims.insert_at(axis, depth.is_known() ? depth : op.size_from_data(1));
  op.set_output(0, dims);
  if (is_small(op.output(0)) && is_integer(op.element_type(0)) && has_content(op, 2)) set_hot_elements(op, axis);
}

constexpr Rule kRules[] = {
    {"Constant", 1, "-> tensor", constant},
    {"ConstantOfShape", 9, "int64 -> tensor", constant_of_shape},
    {"Range", 11, "T, T, T -> T", range},
    {"EyeLike", 9, "tensor -> tensor", eye_like},
    {"OneHot", 9, "tensor, tensor, T -> T", one_hot},
    {"Trilu", 14, "T, int64? -> T", trilu},
    {"RandomNormal", 1, "-> tensor", random_of_shape},
    {"RandomUniform", 1, "-> tensor", random_of_shape},
    {"RandomNormalLike", 1, "tensor -> tensor", made_like},
    {"RandomUniformLike", 1, "tensor -> tensor", made_like},
    {"Bernoulli", 15, "F -> tensor", made_like},
    {"Multinomial", 7, "F -> tensor", multinomial},
};

}  // namespace

void range(Context& op) {
  for (std::size_t index = 0; index < op.input_count(); ++index) {
    op.require_rank(index, 0, 1);
    op.require(op.count(index) == 1, "the start, the limit and the step must be single numbers", Axis::whole(index));
  }
  if (is_integer(op.element_type(0))) return integer_range(op);
  real_range(op);
}

void trilu(Context& op) {
  op.require_rank(0, 2);
  same_shape(op);
  const Content* content = partial_content(op);
  if (content == nullptr || !op.has_rank(0)) return;
  const Dim is_set = truth_of(op, content->first, op.element_type(0));
  if (is_set.is(0)) op.set_content(0, content);
  if (is_set.is(1)) op.set_content(0, triangle(op, op.has_input(1) ? op.integer(1) : 0, op.flag("upper", true)));
}

std::span<const Rule> generator_rules() { return kRules; }

}  // namespace trueshape::ops
