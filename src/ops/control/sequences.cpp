// The operators that make, read and change sequences of tensors.

#include <fmt/format.h>

#include <algorithm>

#include "ops/control/control.hpp"

namespace trueshape::ops {
namespace {

constexpr Reason kPositionExists = {Code::IndexOutOfRange, "the position must lie within the sequence"};

Container sequence_in(Context& op, std::size_t index) {
  const Type& type = op.input(index);
  if (type.kind != TypeKind::Sequence && type.kind != TypeKind::Unknown) {
    op.fail(Code::ElementTypeConflict, fmt::format("input {} must be a sequence", index), Axis::whole(index));
  }
  return type.container != nullptr ? *type.container : Container{{TypeKind::Tensor}};
}

bool knows_each_item(const Container& sequence) { return sequence.length.is(sequence.items.size()); }

// The position that an input gives, counted from the front; `last` if it is omitted.
Dim position_in(Context& op, std::size_t index, Dim length, Dim last) {
  const Dim given = op.has_input(index) ? op.integer(index) : last;
  op.require(given >= -length, kPositionExists, Axis::whole(index));
  op.require(given <= last, kPositionExists, Axis::whole(index));
  if (!op.has_input(index)) op.require(last >= 0, kPositionExists, Axis::whole(0));
  return op.facts().select(given < 0, given + length, given);
}

void set_sequence(Context& op, const Type& item, Dim length) {
  op.set_type(0, op.store().container(TypeKind::Sequence, item, length));
}

void sequence_empty(Context& op) {
  set_sequence(op, {TypeKind::Tensor, op.element_attribute("dtype", ElementType::Float)}, 0);
}

void sequence_construct(Context& op) {
  Types items;
  for (std::size_t index = 0; index < op.input_count(); ++index) items.push_back(op.input(index));
  op.set_type(0, op.store().sequence(items));
}

void sequence_length(Context& op) {
  const Dim length = sequence_in(op, 0).length;
  op.set_type(0, op.store().scalar(ElementType::Int64, length));
}

void sequence_insert(Context& op) {
  const Container sequence = sequence_in(op, 0);
  const Type& item = op.input(1);
  const ElementType element = sequence.item.element;
  if (element != item.element && element != ElementType::Unknown && item.element != ElementType::Unknown) {
    op.fail(Code::ElementTypeConflict,
            fmt::format("the sequence holds {}, but the tensor is {}", name_of(element), name_of(item.element)),
            Axis::whole(1));
  }
  const Dim position = position_in(op, 2, sequence.length, sequence.length);
  if (knows_each_item(sequence) && position.is_constant()) {
    Types items(sequence.items);
    items.insert_at(static_cast<std::size_t>(position.value()), item);
    return op.set_type(0, op.store().sequence(items));
  }
  set_sequence(op, sequence.length.is(0) ? item : op.store().join(sequence.item, item), sequence.length + 1);
}

void sequence_erase(Context& op) {
  const Container sequence = sequence_in(op, 0);
  const Dim position = position_in(op, 1, sequence.length, sequence.length - 1);
  if (sequence.items.size() > 1 && position.is_constant()) {
    Types items(sequence.items);
    items.erase_at(static_cast<std::size_t>(position.value()));
    return op.set_type(0, op.store().sequence(items));
  }
  set_sequence(op, sequence.item, sequence.length - 1);
}

Type with_size(Context& op, const Type& tensor, std::size_t axis, Dim size) {
  Dims dims(tensor.shape->dims);
  dims[axis] = size;
  return op.store().tensor(tensor.element, dims);
}

void sequence_at(Context& op) {
  const Container sequence = sequence_in(op, 0);
  const Dim position = position_in(op, 1, sequence.length, sequence.length - 1);
  if (!sequence.items.empty() && position.is_constant()) {
    op.set_type(0, sequence.items[static_cast<std::size_t>(position.value())]);
  } else if (sequence.piece.is_known()) {
    const Dim size = op.facts().min(sequence.piece, sequence.total - position * sequence.piece);
    op.set_type(0, with_size(op, sequence.item, sequence.axis, size));
  } else {
    op.set_type(0, sequence.item);
  }
}

void split_by_sizes(Context& op, std::size_t axis) {
  const std::optional<DimSpan> sizes = op.integers(1);
  if (!sizes || sizes->empty()) return set_sequence(op, with_size(op, op.input(0), axis, Dim::unknown()), op.dim(1, 0));
  Types items;
  Dim sum = 0;
  for (const Dim size : *sizes) {
    op.require(size >= 0, {Code::InvalidOperand, "the size of a part cannot be negative"}, Axis::whole(1));
    items.push_back(with_size(op, op.input(0), axis, size));
    sum = sum + size;
  }
  op.require(sum == op.shape(0)[axis], "the sizes of the parts must add up to the whole", {0, axis}, Axis::whole(1));
  op.set_type(0, op.store().sequence(items));
}

void split_into_pieces(Context& op, std::size_t axis, Dim piece) {
  op.require(piece >= 1, {Code::InvalidOperand, "the size of a piece must be at least 1"}, Axis::whole(1));
  const Dim total = op.shape(0)[axis];
  const Dim size = op.proves(sym::mod(total, piece) == 0) ? piece : op.proves(total <= piece) ? total : Dim::unknown();
  Container pieces{
      with_size(op, op.input(0), axis, size), op.facts().floor_div(total + piece - 1, piece), {}, piece, total, axis};
  if (!size.is_known() && pieces.length.is_constant() &&
      static_cast<std::size_t>(pieces.length.value()) <= infer::kMaxElements) {
    const std::span<Type> items = op.store().arena().allocate<Type>(static_cast<std::size_t>(pieces.length.value()));
    std::fill(items.begin(), items.end(), with_size(op, op.input(0), axis, piece));
    if (!items.empty()) items.back() = with_size(op, op.input(0), axis, total - (pieces.length - 1) * piece);
    pieces.items = items;
  }
  op.set_type(0, {.kind = TypeKind::Sequence, .container = op.store().arena().make(pieces)});
}

void split_to_sequence(Context& op) {
  const Type any_shape{TypeKind::Tensor, op.element_type(0)};
  if (!op.has_rank(0) || (op.has_input(1) && !op.has_rank(1))) return set_sequence(op, any_shape, Dim::unknown());
  const std::size_t axis = op.axis(op.int_attribute("axis", 0), op.rank(0));
  op.require_rank(1, 0, 1);
  if (op.has_input(1) && op.rank(1) == 1) return split_by_sizes(op, axis);
  const Dim piece = op.has_input(1) ? op.integer(1) : Dim(1);
  if (op.flag("keepdims", true) || op.proves(piece != 1)) return split_into_pieces(op, axis, piece);
  if (!op.proves(piece == 1)) return set_sequence(op, any_shape, Dim::unknown());
  if (op.has_input(1)) {
    op.warn(Code::RuntimesDiffer, "ONNX Runtime drops the axis here, but by the spec 'split' makes 'keepdims' void");
  }
  Dims dims(op.shape(0));
  dims.erase_at(axis);
  set_sequence(op, op.store().tensor(op.element_type(0), dims), op.shape(0)[axis]);
}

// The sizes that the items share, and their sum along `joined`, which may lie past the last axis.
Dims merge_items(Context& op, const Container& sequence, std::size_t joined) {
  Dims dims(sequence.item.shape->dims);
  if (sequence.items.empty()) {
    const bool was_cut_there = sequence.piece.is_known() && sequence.axis == joined;
    if (joined < dims.size()) dims[joined] = was_cut_there ? sequence.total : dims[joined] * sequence.length;
    return dims;
  }
  dims = Dims(sequence.items.front().shape->dims);
  for (const Type& item : sequence.items.subspan(1)) {
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
      const Dim size = item.shape->dims[axis];
      // ONNX Runtime skips an empty tensor before it compares sizes, so none is required here.
      const bool is_sure = dims[axis].is(size) || op.proves(dims[axis] == size);
      dims[axis] = axis == joined ? dims[axis] + size : is_sure ? size : Dim::unknown();
    }
  }
  return dims;
}

void concat_from_sequence(Context& op) {
  const Container sequence = sequence_in(op, 0);
  op.set_element_type(0, sequence.item.element);
  op.require(sequence.length >= 1, {Code::InvalidOperand, "the sequence may not be empty"}, Axis::whole(0));
  if (sequence.item.shape == nullptr) return;
  const bool stacks = op.flag("new_axis");
  const std::size_t rank = sequence.item.shape->dims.size();
  const std::size_t axis = op.axis(op.int_attribute("axis"), stacks ? rank + 1 : rank);
  Dims dims = merge_items(op, sequence, stacks ? rank : axis);
  if (stacks) dims.insert_at(axis, sequence.length);
  op.set_output(0, dims);
}

constexpr Rule kRules[] = {
    {"SequenceEmpty", 11, " -> value", sequence_empty},
    {"SequenceConstruct", 11, "T+ -> value", sequence_construct},
    {"SequenceLength", 11, "value -> int64", sequence_length},
    {"SequenceInsert", 11, "value, tensor, I? -> value", sequence_insert},
    {"SequenceErase", 11, "value, I? -> value", sequence_erase},
    {"SequenceAt", 11, "value, I -> tensor", sequence_at},
    {"SplitToSequence", 11, "tensor, I? -> value", split_to_sequence},
    {"ConcatFromSequence", 11, "value -> tensor", concat_from_sequence},
};

}  // namespace

void add_sequence_rules(Registry& registry) { registry.add(kOnnx, kRules); }

}  // namespace trueshape::ops
