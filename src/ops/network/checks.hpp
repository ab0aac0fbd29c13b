#pragma once

// Checks that the layers of a network have in common.

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "ops/rules.hpp"

namespace trueshape::ops {

// The index of an input that an operator does not have. The context treats it as omitted.
constexpr std::size_t kNoInput = INT16_MAX;

// An integer attribute that counts something, so that less than 1 is a fault.
std::int64_t positive_attribute(Context& op, std::string_view name);
std::int64_t positive_attribute(Context& op, std::string_view name, std::int64_t fallback);

// A text attribute that must be one of `choices`, of which the first is the default.
std::string_view choice(Context& op, std::string_view name, std::initializer_list<std::string_view> choices);

// The size of each of `parts` equal parts of `whole`, which must divide.
Dim equal_parts(Context& op, Dim whole, Dim parts, Reason reason, Axis mark = {});

// The number of elements of an input, in any shape. Like `require_shape`, these pass an input that is omitted.
void require_count(Context& op, std::size_t index, Dim count, Reason reason);
void require_single(Context& op, std::size_t index, Reason reason);
void require_single_or(Context& op, std::size_t index, Dim count, Reason reason);

// The shape of an input with another last axis, as the shape of an output.
void set_output_with_last(Context& op, std::size_t output, std::size_t input, Dim last);

}  // namespace trueshape::ops
