// ONNX Runtime's own forms of the operators that move, select or reduce elements.

#include "ops/contrib/families.hpp"
#include "ops/tensor/axes.hpp"
#include "ops/tensor/generators.hpp"
#include "ops/tensor/indexing.hpp"
#include "ops/tensor/pad.hpp"
#include "ops/tensor/reduction.hpp"

namespace trueshape::ops {
namespace {

void expand_dims(Context& op) {
  Dims dims(op.shape(0));
  const auto axis = op.constant(1);
  if (!axis) return set_rank(op, dims.size() + 1);
  dims.insert_at(op.axis(*axis, dims.size() + 1), 1);
  op.set_output(0, dims);
}

// After the scale and the zero point of the output come those of each part, behind the part.
void quantized_concat(Context& op) {
  constexpr std::size_t kFirst = 2;
  if ((op.input_count() - kFirst) % 3 != 0) op.fail(Code::WrongArity, "each part needs a scale and a zero point");
  Dims dims(op.shape(kFirst));
  const std::size_t axis = op.axis(op.int_attribute("axis"), dims.size());
  for (std::size_t part = kFirst + 3; part < op.input_count(); part += 3) {
    const Dims next = op.shape_of_rank(part, dims.size());
    for (std::size_t at = 0; at < dims.size(); ++at) {
      dims[at] = at == axis ? dims[at] + next[at]
                            : op.unify(dims[at], next[at], "the parts must agree on every other axis", {kFirst, at},
                                       {part, at});
    }
  }
  op.set_output(0, dims);
}

void reduce_sum_integer(Context& op) {
  if (op.element_type(0) == ElementType::Int8) op.set_element_type(0, ElementType::Int32);
  if (op.element_type(0) == ElementType::UInt8) op.set_element_type(0, ElementType::UInt32);
  reduce_by_attribute(op);
}

void unfold(Context& op) {
  Dims dims(op.shape(0));
  const std::size_t axis = op.axis(op.int_attribute("dim", -1), dims.size());
  const WindowAxis window = {positive_attribute(op, "size"), positive_attribute(op, "step", 1), 1, 0, 0};
  dims[axis] = window.positions(op, dims[axis], {0, axis});
  dims.push_back(window.kernel);
  op.set_output(0, dims);
}

void unique(Context& op) {
  const auto [count] = op.dims<1>(0);
  const Dim distinct = op.size_from_data(op.facts().min(count, 1), count);
  op.set_output(0, {distinct});
  op.set_output(1, {count});
  op.set_output(2, {distinct});
}

constexpr Rule kRules[] = {
    {"ExpandDims", 1, "T, int32 -> T", expand_dims},
    {"GatherND", 1, "T, I -> T", gather_nd},
    {"Pad", 1, "T, int64, T? -> T", pad},
    {"QLinearConcat", 1, "float, I, I, tensor+ -> I", quantized_concat},
    {"QLinearReduceMean", 1, "I, float, I?, float, I? -> I", reduce_by_attribute},
    {"Range", 1, "T, T, T? -> T", range},
    {"ReduceSumInteger", 1, "I -> tensor", reduce_sum_integer},
    {"Trilu", 1, "T, int64? -> T", trilu},
    {"UnfoldTensor", 1, "T -> T", unfold},
    {"Unique", 1, "T -> T, int64, int64", unique},
};

}  // namespace

std::span<const Rule> rearranging_rules() { return kRules; }

}  // namespace trueshape::ops
