#pragma once

// The queries, keys and values of attention, whose heads have an axis of their own or share the last one.

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "ops/rules.hpp"

namespace trueshape::ops {

// For Rule::pasts.
constexpr std::uint32_t past_inputs(std::initializer_list<int> inputs) {
  std::uint32_t bits = 0;
  for (const int input : inputs) bits |= 1U << input;
  return bits;
}

struct Heads {
  Dim batch;
  Dim count;
  Dim length;
  Dim size;
  std::size_t input = 0;

  Axis batch_mark() const { return {input, 0}; }
  Axis length_mark() const { return {input, -2}; }
  Axis size_mark() const { return {input, -1}; }
};

// An input of the shape [batch, count, length, size].
Heads separate_heads(Context& op, std::size_t input);

// An input of the shape [batch, length, count*size].
Heads packed_heads(Context& op, std::size_t input, Dim count);

// Requires that the three belong together, and gives each what the others tell of it.
void match_heads(Context& op, Heads& query, Heads& key, Heads& value);

// Each head of the keys serves the same number of heads of the queries.
void require_grouped(Context& op, Dim query_heads, Dim key_heads);

// The length of the caches of keys and values, which are the inputs from `first`; 0 if they are omitted.
Dim past_length(Context& op, std::size_t first, const Heads& key, const Heads& value);

constexpr Reason kRowForEachPosition = {Code::IndexOutOfRange, "the table must have a row for each position"};

// For when the input `positions` follows from sizes, and selects rows of the input `table`.
void require_positions(Context& op, std::size_t positions, std::size_t table);

}  // namespace trueshape::ops
