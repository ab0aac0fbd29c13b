// Joining tensors along an axis, and splitting one.

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "ops/tensor/elements.hpp"
#include "ops/tensor/families.hpp"
#include "ops/tensor/summary.hpp"

namespace trueshape::ops {
namespace {

// The product of the sizes that may be 0: so it is 0 just where the input is empty.
Dim fullness(Context& op, std::size_t index) {
  if (!op.has_rank(index)) return {};
  Dim result = 1;
  for (const Dim dim : op.shape(index)) {
    if (!op.proves(dim >= 1)) result = result * dim;
  }
  return result;
}

// The size of an axis along which the inputs are not joined. ONNX Runtime takes it from the first input that has
// elements, and does not look at those that have none; but it refuses to load a model in which two numbers differ.
Dim shared_size(Context& op, std::size_t first, std::size_t axis) {
  constexpr Reason kMustAgree = "the sizes must agree on every axis but the one that is joined";
  const auto size_of = [&](std::size_t index) { return op.has_rank(index) ? op.shape(index)[axis] : Dim(); };
  std::size_t index = 0;
  while (index < op.input_count() && size_of(index).is(size_of(first))) ++index;
  if (index == op.input_count()) return size_of(first);

  Dims full;
  for (index = 0; index < op.input_count(); ++index) full.push_back(fullness(op, index));
  const Dim* const filled = std::ranges::find_if(full, [](Dim dim) { return dim.is(1); });
  const std::size_t reference = filled != full.end() ? filled - full.begin() : first;
  Dim size = size_of(reference);
  bool is_settled = true;
  for (index = 0; index < op.input_count(); ++index) {
    const Dim other = size_of(index);
    const Dim both = full[index] * full[reference];
    if (both.is(1)) {
      size = op.unify(size, other, kMustAgree, {reference, axis}, {index, axis});
    } else if (!other.is(size)) {
      op.require(size == other || full[index] == 0 || full[reference] == 0, kMustAgree, {reference, axis},
                 {index, axis});
      is_settled = false;
      note_rejection(op, index, size == other);
      note_rejection(op, reference, size == other);
      if (size.is_constant() && other.is_constant()) {
        op.warn(Code::OutsideSpec,
                both.is(0)
                    ? "an empty input does not match the others; ONNX Runtime refuses to load the model if it can tell"
                    : "the inputs match only if one is empty; ONNX Runtime refuses to load the model if it can tell");
      }
    }
  }
  if (is_settled || filled != full.end()) return size;
  size = size_of(0);
  for (index = 1; index < op.input_count(); ++index) size = op.facts().select(full[index] != 0, size_of(index), size);
  return size;
}

void join_elements(Context& op, std::size_t axis) {
  const DimSpan dims = op.output(0).shape->dims;
  const auto rows = static_cast<std::size_t>(product(dims.first(axis)).value());
  const auto width = static_cast<std::size_t>(product(dims.subspan(axis)).value());
  Elements joined(rows * width, Dim::unknown());
  std::size_t column = 0;
  for (std::size_t index = 0; index < op.input_count() && !joined.empty(); ++index) {
    if (!is_small(op.input(index))) return;
    const auto length = static_cast<std::size_t>(op.count(index).value()) / rows;
    const std::optional<DimSpan> part = has_content(op, index) ? op.elements(index) : std::nullopt;
    for (std::size_t row = 0; part && row < rows; ++row) {
      std::ranges::copy(part->subspan(row * length, length), joined.begin() + row * width + column);
    }
    column += length;
  }
  if (column == width || joined.empty()) op.set_elements(0, joined);
}

// Lists of one value each, whose lengths are formulas with a fixed sum: `tensor_split` makes its sizes so.
void join_fills(Context& op) {
  Elements joined(op.output(0).shape->dims[0].value(), Dim::unknown());
  Dim start = 0;
  for (std::size_t index = 0; index < op.input_count(); start = start + op.count(index++)) {
    const Summary part = summary_of(op, index);
    if (!part.is_fill()) return;
    for (std::size_t at = 0; at < joined.size(); ++at) {
      joined[at] = index == 0 ? part.first : op.facts().select(start <= at, part.first, joined[at]);
    }
  }
  op.set_elements(0, joined);
}

// Lists that continue one another, as a position that is put before a range does.
const Content* join_ramps(Context& op) {
  Dim step;
  for (std::size_t index = 0; index < op.input_count(); ++index) {
    if (!op.count(index).is(1)) step = summary_of(op, index).step;
  }
  const Dim first = summary_of(op, 0).first;
  Dim next = first;
  for (std::size_t index = 0; index < op.input_count(); ++index) {
    const Summary part = summary_of(op, index);
    if (!part.first.is(next) || !(part.step.is(step) || op.count(index).is(1))) return nullptr;
    next = next + op.count(index) * step;
  }
  return ramp(op, first, step);
}

// Coordinates are stacked along the last axis, each with a range of its own.
const Content* join_summaries(Context& op, std::size_t axis) {
  Elements extremes;
  bool are_columns = axis + 1 == op.output(0).shape->dims.size();
  bool are_all_filled = true;
  for (std::size_t index = 0; index < op.input_count(); ++index) {
    if (!op.has_rank(index)) return nullptr;
    const auto [least, greatest] = summary_of(op, index).extremes;
    extremes.append(Dims{least, greatest});
    are_columns = are_columns && op.shape(index)[axis].is(1);
    are_all_filled = are_all_filled && op.proves(op.shape(index)[axis] >= 1);
  }
  if (std::ranges::all_of(extremes, [&](Dim one) { return one.is(extremes[0]); })) return ramp(op, extremes[0], 0);
  if (!are_columns) return are_all_filled ? between(op, extremes_of(op.facts(), extremes)) : nullptr;
  return op.store().content({.kind = Content::Kind::Columns, .elements = op.store().arena().copy(DimSpan(extremes))});
}

void concat(Context& op) {
  const std::int64_t named_axis = op.opset() < 4 ? op.int_attribute("axis", 1) : op.int_attribute("axis");
  std::size_t first = 0;
  while (first < op.input_count() && !op.has_rank(first)) ++first;
  if (first == op.input_count()) return;
  const std::size_t rank = op.rank(first);
  const std::size_t axis = op.axis(named_axis, rank);

  Dim length = 0;
  std::size_t contents = 0;
  for (std::size_t index = 0; index < op.input_count(); ++index) {
    if (op.has_rank(index) && op.rank(index) != rank) {
      op.fail(Code::RankConflict,
              fmt::format("the inputs must have one rank, but have {} and {}", rank, op.rank(index)),
              Axis::whole(first), Axis::whole(index));
    }
    length = length + (op.has_rank(index) ? op.shape(index)[axis] : Dim());
    if (op.input(index).content != nullptr) ++contents;
  }
  Dims dims;
  for (std::size_t other = 0; other < rank; ++other)
    dims.push_back(other == axis ? length : shared_size(op, first, other));
  op.set_output(0, dims);

  if (contents == 0) return;
  if (is_small(op.output(0))) {
    const bool has_fixed_parts = rank > 1 || !op.has_rank(0) || op.count(0).is_constant();
    return has_fixed_parts || !is_integer(op.element_type(0)) ? join_elements(op, axis) : join_fills(op);
  }
  if (contents != op.input_count()) return;
  const Content* joined = runs_along(dims, axis) ? join_ramps(op) : nullptr;
  op.set_content(0, joined != nullptr ? joined : join_summaries(op, axis));
}

// The sizes of the parts where the node lists them; else none.
Dims listed_parts(Context& op) {
  Dims parts;
  if (op.has_input(1)) {
    op.require_rank(1, 1, 1);
    const std::optional<DimSpan> listed = is_integer(op.element_type(1)) ? op.integers(1) : std::nullopt;
    return listed ? Dims(*listed) : Dims(op.output_count(), Dim::unknown());
  }
  if (op.opset() < 13 && op.has("split")) {
    for (const std::int64_t size : op.ints("split")) parts.push_back(size);
  }
  return parts;
}

Dims equal_parts(Context& op, Dim length, std::size_t axis) {
  if (!op.has("num_outputs")) {
    op.require(sym::mod(length, op.output_count()) == 0, "the axis must split into equal parts", {0, axis});
    return Dims(op.output_count(), op.facts().floor_div(length, op.output_count()));
  }
  const std::int64_t count = op.int_attribute("num_outputs");
  if (std::cmp_not_equal(count, op.output_count())) {
    op.fail(Code::InvalidAttribute,
            fmt::format("num_outputs is {}, but there are {} outputs", count, op.output_count()));
  }
  Dims parts(op.output_count(), op.facts().floor_div(length + count - 1, count));
  parts.back() = length - (count - 1) * parts.front();
  op.require(parts.back() >= 0, "the parts before the last must not take more than there is", {0, axis});
  return parts;
}

void split(Context& op) {
  if (!op.has_rank(0)) return;
  Dims dims(op.shape(0));
  const std::size_t axis = op.axis(op.int_attribute("axis", 0), dims.size());
  Dims parts = listed_parts(op);
  if (parts.empty()) {
    parts = equal_parts(op, dims[axis], axis);
  } else if (parts.size() != op.output_count()) {
    op.fail(Code::InvalidOperand, fmt::format("{} sizes are listed for {} outputs", parts.size(), op.output_count()));
  } else {
    Dim total = 0;
    for (const Dim part : parts) {
      op.require(part >= 0, {Code::InvalidOperand, "the size of a part cannot be negative"});
      total = total + part;
    }
    op.require(total == dims[axis], "the parts must add up to the axis that is split", {0, axis});
  }

  const bool has_elements = has_content(op, 0);
  Dim start = 0;
  for (std::size_t index = 0; index < parts.size(); start = start + parts[index++]) {
    dims[axis] = parts[index];
    op.set_output(index, dims);
    if (!has_elements) continue;
    const auto source = [&](std::size_t along, std::int64_t at) { return along == axis ? start.value() + at : at; };
    if (!start.is_constant() || !copy_elements(op, index, source)) op.set_content(index, partial_content(op));
  }
}

constexpr Rule kRules[] = {
    {"Concat", 1, "T+ -> T", concat},
    {"Split", 1, "T, tensor? -> T+", split},
    {"Split", 2, "T -> T+", split},
    {"Split", 13, "T, int64? -> T+", split},
};

}  // namespace

std::span<const Rule> concat_rules() { return kRules; }

}  // namespace trueshape::ops
