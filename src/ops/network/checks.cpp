#include "ops/network/checks.hpp"

#include <algorithm>
#include <string>

namespace trueshape::ops {
namespace {

std::int64_t positive(Context& op, std::string_view name, std::int64_t value) {
  if (value < 1) {
    op.fail(Code::InvalidAttribute, std::string(name) + " is " + std::to_string(value) + ", but must be at least 1");
  }
  return value;
}

}  // namespace

std::int64_t positive_attribute(Context& op, std::string_view name) {
  return positive(op, name, op.int_attribute(name));
}

std::int64_t positive_attribute(Context& op, std::string_view name, std::int64_t fallback) {
  return positive(op, name, op.int_attribute(name, fallback));
}

std::string_view choice(Context& op, std::string_view name, std::initializer_list<std::string_view> choices) {
  const std::string_view chosen = op.text(name, *choices.begin());
  if (std::ranges::find(choices, chosen) != choices.end()) return chosen;
  std::string message = std::string(name) + " is '" + std::string(chosen) + "', but must be one of";
  for (const std::string_view allowed : choices) message.append(" ").append(allowed).append(",");
  message.pop_back();
  op.fail(Code::InvalidAttribute, std::move(message));
}

Dim equal_parts(Context& op, Dim whole, Dim parts, Reason reason, Axis mark) {
  if (parts.is(1)) return whole;
  op.require(parts >= 1, reason, mark);
  op.require(mod(whole, parts) == 0, reason, mark);
  return op.facts().floor_div(whole, parts);
}

void require_count(Context& op, std::size_t index, Dim count, Reason reason) {
  if (op.has_rank(index)) op.require(op.count(index) == count, reason, Axis::whole(index));
}

void require_single(Context& op, std::size_t index, Reason reason) { require_count(op, index, 1, reason); }

void require_single_or(Context& op, std::size_t index, Dim count, Reason reason) {
  if (!op.has_rank(index)) return;
  const Dim actual = op.count(index);
  if (!actual.is(1) && !actual.is(count)) op.require(actual == 1 || actual == count, reason, Axis::whole(index));
}

void set_output_with_last(Context& op, std::size_t output, std::size_t input, Dim last) {
  if (!op.has_rank(input)) return;
  op.require_rank(input, 1);
  Dims dims(op.shape(input));
  dims.back() = last;
  op.set_output(output, dims);
}

}  // namespace trueshape::ops
