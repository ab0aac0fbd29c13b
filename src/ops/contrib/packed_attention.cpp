// Attention over the tokens of all sequences in one axis, and the selection of keys for sparse attention.

#include "ops/contrib/families.hpp"

namespace trueshape::ops {
namespace {

void remove_padding(Context& op) {
  const auto [batch, length, features] = op.dims<3>(0);
  op.set_output(0, {op.size_from_data(0, batch * length), features});
  op.set_output(1, {batch, length});
  op.set_output(2, {batch + 1});
  op.set_output(3, {1});
}

void restore_padding(Context& op) {
  const auto [batch, length] = op.dims<2>(1);
  op.set_output(0, {batch, length, op.dims<2>(0)[1]});
}

void packed_attention(Context& op) {
  const auto [tokens, features] = op.dims<2>(0);
  op.set_output(0, {tokens, projected_widths(op, features, {0, 1}).value});
}

void packed_multi_head_attention(Context& op) {
  if (op.has_input(2)) return op.set_output(0, {op.dims<2>(0)[0], op.dims<2>(2)[1]});
  const auto [tokens, heads, parts, size] = op.dims<4>(0);
  op.require(parts == 3, "a packed input must hold queries, keys and values", {0, 2});
  op.set_output(0, {tokens, heads * size});
}

void paged_attention(Context& op) {
  op.set_output_like(1, 3);
  op.set_output_like(2, 4);
  const auto [tokens, width] = op.dims<2>(0);
  const Dim heads = positive_attribute(op, "num_heads");
  const Dim parts = op.has_input(1) ? heads : heads + 2 * Dim(positive_attribute(op, "kv_num_heads"));
  const Dim size = equal_parts(op, width, parts, "the features must divide into the heads", {0, 1});
  op.set_output(0, {tokens, heads * (op.flag("v_head_size") ? positive_attribute(op, "v_head_size") : size)});
}

// How many keys an indexer selects for each query.
Dim capacity(Context& op) {
  if (choice(op, "policy_mode", {"qsa", "csa"}) == "csa") return positive_attribute(op, "index_topk");
  return Dim(positive_attribute(op, "token_budget")) + positive_attribute(op, "compress_ratio") - 1;
}

void sparse_indexer(Context& op) {
  const auto [batch, length, features] = op.dims<3>(0);
  op.set_output(0, {batch, length, capacity(op)});
  const Dim size = op.dim(7, 2);
  op.set_output(1, {batch, op.has_input(12) ? op.dim(7, 1) : Dim(), size});
  op.set_output(2, {2, batch, Dim(), 2 * size});
}

void packed_sparse_indexer(Context& op) {
  const Dim tokens = op.dims<2>(0)[0];
  const Dim batch = sequence_count(op, 6);
  op.set_output(0, {tokens, op.has("max_output_entries") ? Dim() : capacity(op)});
  op.set_output(1, {tokens});
  for (const std::size_t state : {2, 3, 4, 5}) set_output_as(op, state, state + 10);
  op.set_output(6, {batch, op.int_attribute("state_update_capacity", 0), op.dim(3, 0)});
  op.set_output(7, {tokens});
  op.set_output(8, {batch});
}

void merge_selections(Context& op) {
  const auto [queries] = op.dims<1>(2);
  op.set_output(0, {queries, positive_attribute(op, "max_output_entries")});
  op.set_output(1, {queries});
  op.set_output(2, {queries});
}

constexpr Rule kRules[] = {
    {"PackedAttention", 1, "F, F, F, int32, int32, F? -> F", packed_attention},
    {"PackedMultiHeadAttention", 1, "F, F?, F?, F?, int32, int32, F? -> F", packed_multi_head_attention},
    {"PackedSparseAttentionIndexer", 1,
     "F, tensor* -> int32, int32, tensor, tensor, tensor?, int32, F?, int32?, int32?", packed_sparse_indexer},
    {"PackedSparseAttentionIndexerMerge", 1, "int32, int32, int32, int32* -> int32, int32, int32", merge_selections},
    {"PagedAttention", 1, "F, F?, F?, T, T?, tensor* -> F, T?, T?", paged_attention},
    {"RemovePadding", 1, "F, int32 -> F, int32, int32, int32", remove_padding},
    {"RestorePadding", 1, "F, int32 -> F", restore_padding},
    {"SparseAttentionIndexer", 1, "F, tensor* -> int32, F, F?", sparse_indexer},
    {"SparsePagedAttention", 1, "F, F?, F?, T, T, tensor* -> F, T?, T?", paged_attention},
};

}  // namespace

std::span<const Rule> packed_attention_rules() { return kRules; }

}  // namespace trueshape::ops
