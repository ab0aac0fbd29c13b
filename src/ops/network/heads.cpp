#include "ops/network/heads.hpp"

#include "ops/network/checks.hpp"
#include "ops/tensor/summary.hpp"

namespace trueshape::ops {

Heads separate_heads(Context& op, std::size_t input) {
  const auto [batch, count, length, size] = op.dims<4>(input);
  return {batch, count, length, size, input};
}

Heads packed_heads(Context& op, std::size_t input, Dim count) {
  const auto [batch, length, width] = op.dims<3>(input);
  return {batch, count, length, equal_parts(op, width, count, "the features must divide into the heads", {input, 2}),
          input};
}

void match_heads(Context& op, Heads& query, Heads& key, Heads& value) {
  constexpr Reason kOneBatch = "queries, keys and values must have one batch size";
  query.batch = op.unify(query.batch, key.batch, kOneBatch, query.batch_mark(), key.batch_mark());
  query.batch = op.unify(query.batch, value.batch, kOneBatch, query.batch_mark(), value.batch_mark());
  key.batch = value.batch = query.batch;
  query.size = key.size = op.unify(query.size, key.size, "the heads of queries and keys must have one size",
                                   query.size_mark(), key.size_mark());
  key.length = value.length =
      op.unify(key.length, value.length, "there must be a value for each key", key.length_mark(), value.length_mark());
}

void require_grouped(Context& op, Dim query_heads, Dim key_heads) {
  if (query_heads.is(key_heads)) return;
  equal_parts(op, query_heads, key_heads, "the heads of the queries must divide among those of the keys");
}

Dim past_length(Context& op, std::size_t first, const Heads& key, const Heads& value) {
  const std::size_t second = first + 1;
  if (op.has_input(first) != op.has_input(second)) {
    op.fail(Code::InvalidOperand, "the caches of keys and values must be given together");
  }
  if (!op.has_input(first)) return 0;
  constexpr Reason kSameHeads = "a cache must have the batch and the heads of what is added to it";
  op.require_shape(first, {key.batch, key.count, Dim(), key.size}, kSameHeads);
  op.require_shape(second, {value.batch, value.count, Dim(), value.size}, kSameHeads);
  return op.unify(op.dim(first, 2), op.dim(second, 2), "there must be a past value for each past key", {first, 2},
                  {second, 2});
}

void require_positions(Context& op, std::size_t positions, std::size_t table) {
  const Dim greatest = summary_of(op, positions).extremes.greatest;
  if (!greatest.is_known()) return;
  op.require(greatest < op.dim(table, 0) || op.count(positions) == 0, kRowForEachPosition, {table, 0},
             Axis::whole(positions));
}

}  // namespace trueshape::ops
