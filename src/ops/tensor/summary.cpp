#include "ops/tensor/summary.hpp"

#include <algorithm>

#include "ops/tensor/elements.hpp"
#include "ops/tensor/scalars.hpp"

namespace trueshape::ops {
namespace {

using Kind = Content::Kind;

Summary fill_summary(Dim element) { return element.is_known() ? Summary{{element, element}, element, 0} : Summary(); }

Summary ramp_summary(Context& op, Dim first, Dim step, Dim count) {
  const Dim last = first + (count - 1) * step;
  if (op.proves(step >= 0)) return {{first, last}, first, step};
  return {op.proves(step <= 0) ? Extremes{last, first} : Extremes(), first, step};
}

Summary listed_summary(Context& op, DimSpan elements, ElementType type) {
  if (is_floating(type)) {
    Elements integers(elements);
    for (Dim& element : integers) element = whole_number(op, element, type);
    return listed_summary(op, integers, ElementType::Int64);
  }
  if (elements.empty()) return {};
  if (elements.size() == 1) return fill_summary(elements[0]);
  const Dim step = elements[1] - elements[0];
  const auto breaks_step = [&](Dim one, Dim next) { return !(next - one).is(step); };
  if (std::ranges::adjacent_find(elements, breaks_step) != elements.end()) return {extremes_of(op.facts(), elements)};
  return ramp_summary(op, elements[0], step, elements.size());
}

// Whether the first output's type holds the integer, with no wrapping or rounding.
bool fits_output(Context& op, Dim integer) {
  const ElementType type = op.output(0).element;
  if (!is_summarized(type) || !integer.is_known()) return false;
  if (type == ElementType::Int64 || type == ElementType::Bool || integer.is_formula()) return true;
  const std::int64_t limit = type == ElementType::Float ? 1 << 24 : INT32_MAX;
  return -limit <= integer.value() && integer.value() <= limit;
}

bool share_last_axes(const Type& one, const Type& other, std::size_t count) {
  if (one.shape == nullptr || other.shape == nullptr) return false;
  if (one.shape->dims.size() < count || other.shape->dims.size() < count) return false;
  return std::ranges::equal(one.shape->dims.last(count), other.shape->dims.last(count), &Dim::is);
}

// The number of positions of a matrix at which column - row <= diagonal.
Dim lower_triangle_size(const sym::Facts& facts, Dim rows, Dim columns, Dim diagonal) {
  const auto twice_triangular = [&](Dim side) {
    const Dim length = facts.proves(side >= -1) ? side : facts.max(side, 0);
    return length * (length + 1);
  };
  return facts.floor_div(twice_triangular(rows + diagonal) - twice_triangular(diagonal) -
                             twice_triangular(rows + diagonal - columns) + twice_triangular(diagonal - columns),
                         2);
}

Dim triangle_size(const sym::Facts& facts, DimSpan dims, const Content& triangle) {
  const Dim rows = dims[dims.size() - 2];
  const Dim columns = dims.back();
  const Dim each = triangle.second.is(1) ? lower_triangle_size(facts, columns, rows, -triangle.first)
                                         : lower_triangle_size(facts, rows, columns, triangle.first);
  return product(dims.first(dims.size() - 2)) * each;
}

}  // namespace

Extremes extremes_of(const sym::Facts& facts, DimSpan integers) {
  if (integers.empty()) return {};
  Extremes extremes = {integers[0], integers[0]};
  for (const Dim integer : integers.subspan(1)) {
    if (integer.is_constant() && extremes.least.is_constant() && extremes.greatest.is_constant()) {
      extremes = {std::min(extremes.least.value(), integer.value()),
                  std::max(extremes.greatest.value(), integer.value())};
    } else {
      extremes = {facts.min(extremes.least, integer), facts.max(extremes.greatest, integer)};
    }
  }
  return extremes;
}

Summary summary_of(Context& op, std::size_t index) {
  const Content* content = op.input(index).content;
  if (content == nullptr) return {};
  switch (content->kind) {
    case Kind::Stored:
    case Kind::Elements:
      return listed_summary(op, source_elements(op, index).value_or(DimSpan()), op.element_type(index));
    case Kind::Fill:
      return fill_summary(whole_number(op, content->first, op.element_type(index)));
    case Kind::Ramp:
      return ramp_summary(op, content->first, content->second, op.count(index));
    case Kind::Extremes:
      return {{content->first, content->second}};
    case Kind::Columns:
      return {extremes_of(op.facts(), content->elements)};
    case Kind::Triangle:
    case Kind::Counted:
      break;
  }
  return {};
}

Dim sole_element(Context& op, std::size_t index) {
  const Content* content = op.input(index).content;
  if (content == nullptr) return {};
  if (content->kind == Kind::Fill) return content->first;
  const std::optional<DimSpan> elements = op.elements(index, 1);
  return elements && !elements->empty() ? elements->front() : Dim();
}

Extremes column_extremes(Context& op, std::size_t index, std::size_t column) {
  const Content* content = op.input(index).content;
  if (content == nullptr) return {};
  if (content->kind == Kind::Columns) return {content->elements[2 * column], content->elements[2 * column + 1]};
  const Dim width = op.dim(index, -1);
  if (width.is(1) || content->kind == Kind::Fill) return summary_of(op, index).extremes;
  const DimSpan elements = source_elements(op, index).value_or(DimSpan());
  Elements picked;
  for (std::size_t at = column; at < elements.size(); at += width.value()) picked.push_back(elements[at]);
  return extremes_of(op.facts(), picked);
}

const Content* fill(Context& op, Dim element) {
  return element.is_known() ? op.store().content({.kind = Kind::Fill, .first = element}) : nullptr;
}

const Content* ramp(Context& op, Dim first, Dim step) {
  if (step.is(0)) return between(op, {first, first});
  if (!fits_output(op, first) || !fits_output(op, step)) return nullptr;
  return op.store().content({.kind = Kind::Ramp, .first = first, .second = step});
}

const Content* between(Context& op, const Extremes& extremes) {
  const auto [least, greatest] = extremes;
  if (least.is(greatest)) return fill(op, cast_element(op, least, ElementType::Int64, op.output(0).element));
  if (!fits_output(op, least) || !fits_output(op, greatest)) return nullptr;
  return op.store().content({.kind = Kind::Extremes, .first = least, .second = greatest});
}

const Content* counted(Context& op, Dim non_zeros) {
  return non_zeros.is_known() ? op.store().content({.kind = Kind::Counted, .first = non_zeros}) : nullptr;
}

const Content* triangle(Context& op, Dim diagonal, bool is_upper) {
  if (!diagonal.is_known()) return nullptr;
  return op.store().content({.kind = Kind::Triangle, .first = diagonal, .second = is_upper ? 1 : 0});
}

const Content* reshaped_content(Context& op) {
  if (!has_content(op, 0) || op.output(0).shape == nullptr) return nullptr;
  const Content* content = op.input(0).content;
  if (content->kind == Kind::Triangle && !share_last_axes(op.input(0), op.output(0), 2)) {
    return counted(op, count_non_zeros(op, 0));
  }
  if (content->kind == Kind::Columns && !share_last_axes(op.input(0), op.output(0), 1)) return scattered_content(op, 0);
  const bool is_listed = content->kind == Kind::Stored || content->kind == Kind::Elements;
  return is_listed && op.output(0).shape->has_formula ? scattered_content(op, 0) : content;
}

const Content* scattered_content(Context& op, std::size_t index) {
  const Content* content = fill(op, sole_element(op, index));
  return content != nullptr ? content : between(op, summary_of(op, index).extremes);
}

const Content* partial_content(Context& op) {
  const Content* content = op.input(0).content;
  return content != nullptr && content->kind == Kind::Fill ? content : nullptr;
}

void broadcast_content(Context& op, std::size_t index) {
  const Type& input = op.input(index);
  if (input.content == nullptr || op.output(0).shape == nullptr) return;
  const Kind kind = input.content->kind;
  if (input.shape == op.output(0).shape || kind == Kind::Fill ||
      (kind == Kind::Triangle && share_last_axes(input, op.output(0), 2)) ||
      (kind == Kind::Columns && share_last_axes(input, op.output(0), 1))) {
    return op.set_content(0, input.content);
  }
  if (const auto elements = is_small(op.output(0)) ? broadcast_elements(op, index) : std::nullopt) {
    return op.set_elements(0, *elements);
  }
  const bool adds_only_ones = kind == Kind::Ramp && op.count(index).is(product(op.output(0).shape->dims));
  op.set_content(0, adds_only_ones ? input.content : scattered_content(op, index));
}

Dim count_non_zeros(Context& op, std::size_t index) {
  const Content* content = op.input(index).content;
  if (content == nullptr) return {};
  const ElementType type = op.element_type(index);
  if (content->kind == Kind::Counted) return content->first;
  if (content->kind == Kind::Triangle) return triangle_size(op.facts(), op.shape(index), *content);
  if (content->kind == Kind::Fill) return truth_of(op, content->first, type) * op.count(index);
  constexpr std::size_t kMaxMask = std::size_t{1} << 16;
  const bool is_stored = content->kind == Kind::Stored;
  if (const auto elements = op.elements(index, is_stored ? kMaxMask : infer::kMaxElements)) {
    Dim count = 0;
    for (const Dim element : *elements) count = count + truth_of(op, element, type);
    return count;
  }
  const auto [least, greatest] = summary_of(op, index).extremes;
  return op.proves(least > 0) || op.proves(greatest < 0) ? op.count(index) : Dim();
}

bool runs_along(DimSpan dims, std::size_t axis) {
  for (std::size_t other = 0; other < dims.size(); ++other) {
    if (other != axis && !dims[other].is(1)) return false;
  }
  return true;
}

}  // namespace trueshape::ops
