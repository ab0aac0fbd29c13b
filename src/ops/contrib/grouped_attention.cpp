// Attention in which several heads of queries share one of keys, and rotary positions.

#include "ops/contrib/families.hpp"
#include "ops/network/heads.hpp"

namespace trueshape::ops {
namespace {

// The queries. Without an input of keys, the first input holds queries, keys and values side by side.
Heads grouped_queries(Context& op) {
  const Dim count = positive_attribute(op, "num_heads");
  const Dim key_count = positive_attribute(op, "kv_num_heads");
  require_grouped(op, count, key_count);
  Heads query = packed_heads(op, 0, op.has_input(1) ? count : count + 2 * key_count);
  query.count = count;
  op.set_output(0, {query.batch, query.length, count * query.size});
  return query;
}

void require_keys_and_values(Context& op, const Heads& query, Dim key_count) {
  if (!op.has_input(1)) return;
  const Dims dims = {query.batch, op.dim(1, 1), key_count * query.size};
  for (const std::size_t index : {1, 2}) {
    op.require_shape(index, dims, "keys and values must have kv_num_heads heads as large as those of the queries");
  }
  op.require(dims[1] == query.length || dims[1] == 0, "there must be a new key for each query", {0, 1}, {1, 1});
}

void require_rotary_tables(Context& op, std::size_t cosines) {
  op.require_shape(cosines + 1, op.shape_of_rank(cosines, 2), "the tables of sines and cosines must have one shape");
}

void require_total(Context& op, const Heads& query, Dim total) {
  op.require(total >= 1, {Code::InvalidOperand, "total_sequence_length must be at least 1"}, Axis::whole(6));
  constexpr std::size_t kQueryLengths = 16;
  if (op.has_input(kQueryLengths)) return;
  op.require(query.batch == 1 || query.length == 1 || query.length == total,
             "several new tokens can follow a past only in a batch of 1", {0, 0}, {0, 1});
  if (!op.has_input(7) || op.flag("sliding_window_cache")) return;
  require_rotary_tables(op, 7);
  op.require(total <= op.dim(7, 0), kRowForEachPosition, {7, 0}, Axis::whole(6));
}

// The cache grows to the total length, which is an input, unless it is a larger buffer already.
void group_query_attention(Context& op) {
  const bool has_past = op.has_input(3);
  for (const std::size_t output : {1, 2}) op.set_element_type(output, op.element_type(has_past ? 3 : 0));
  const Heads query = grouped_queries(op);
  const Dim key_count = op.int_attribute("kv_num_heads");
  require_keys_and_values(op, query, key_count);
  require_count(op, 5, query.batch, "there must be one length for each sequence of the batch");
  const Dim total = op.integer(6);
  require_total(op, query, total);

  const Dim stored_size = op.int_attribute("kv_cache_bit_width", 0) == 4 ? op.dim(3, 3) : query.size;
  const Heads cache = {query.batch, key_count, Dim(), stored_size};
  const Dim past = past_length(op, 3, cache, cache);
  const Dim present = op.flag("sliding_window_cache") ? past : op.facts().max(past, total);
  for (const std::size_t output : {1, 2}) op.set_output(output, {query.batch, key_count, present, stored_size});
  op.set_output(3, {query.batch, query.count, query.length, total});
}

void sparse_attention(Context& op) {
  op.set_output_like(1, 3);
  op.set_output_like(2, 4);
  grouped_queries(op);
}

void dynamic_sparse_attention(Context& op) {
  op.set_element_type(0, op.flag("output_bf16") ? ElementType::BFloat16 : op.element_type(0));
  for (const std::size_t output : {1, 2}) op.set_element_type(output, op.element_type(output + 2));
  const Heads query = grouped_queries(op);
  for (const std::size_t output : {1, 2}) {
    op.set_output(output, {query.batch, op.int_attribute("kv_num_heads"), Dim(), op.dim(output + 2, 3)});
  }
}

void rotary_embedding(Context& op) {
  same_shape(op);
  op.require_rank(0, 3, 4);
  require_rotary_tables(op, 2);
  if (!op.has_rank(0) || op.flag("is_packed_batching")) return;
  const Dim length = op.dim(0, -2);
  if (op.has_rank(1) && op.rank(1) < 2) {
    return op.require(length + op.facts().max(op.integer(1), 0) <= op.dim(2, 0), kRowForEachPosition, {2, 0}, {0, -2});
  }
  op.require(length <= op.dim(2, 0), kRowForEachPosition, {2, 0}, {0, -2});
  if (!op.has_rank(1) || op.count(1).is(1)) return;
  op.require_shape(1, {op.dim(0, 0), length}, "there must be a position for each token");
  require_positions(op, 1, 2);
}

void normalized_rotary_embedding(Context& op) {
  op.set_element_type(0, op.flag("output_fp16") ? ElementType::Float16 : ElementType::BFloat16);
  const auto [batch, length, heads, stride] = op.dims<4>(0);
  const Dim width = op.flag("input_width") ? positive_attribute(op, "input_width") : stride;
  if (op.flag("flatten_batch")) return op.set_output(0, {1, batch * length, heads * width});
  op.set_output(0, {batch, length, heads * width});
  op.set_output(1, {batch, length, heads, width});
}

constexpr Rule kRules[] = {
    {"DynamicSparseAttention", 1, "F, tensor* -> tensor, tensor?, tensor?, int32?", dynamic_sparse_attention,
     past_inputs({3, 4})},
    {"GemmaRotaryEmbedding", 1, "F, G, G, G, G -> G, G", shapes_of<1, 3>},
    {"GroupQueryAttention", 1, "F, F?, F?, T?, T?, int32, int32, F?, F?, int64?, tensor* -> F, tensor?, tensor?, F?",
     group_query_attention, past_inputs({3, 4})},
    {"MRotaryEmbedding", 1, "F, int64, F, F -> F", same_shape},
    {"RMSNormRotary", 1, "F, float, int64, G, G, int32? -> tensor, float?", normalized_rotary_embedding},
    {"RotaryEmbedding", 1, "F, int64, F, F -> F", rotary_embedding},
    {"SparseAttention", 1, "F, F?, F?, F, F, int32, int32, int32, int32, F?, F? -> F, F, F", sparse_attention},
};

}  // namespace

std::span<const Rule> grouped_attention_rules() { return kRules; }

}  // namespace trueshape::ops
