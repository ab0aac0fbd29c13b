// Attention, and the layers that stand around it in a transformer.

#include "ops/network/families.hpp"
#include "ops/network/heads.hpp"
#include "ops/tensor/elementwise.hpp"

namespace trueshape::ops {
namespace {

// The rank that queries, keys and values share, or 0 if none of them has one.
std::size_t shared_rank(Context& op) {
  for (std::size_t index = 0; index < 3; ++index) {
    op.require_rank(index, 3, 4);
    if (op.has_rank(index)) return op.rank(index);
  }
  return 0;
}

void match_grouped_heads(Context& op, Heads& query, Heads& key, Heads& value) {
  match_heads(op, query, key, value);
  key.count = value.count = op.unify(key.count, value.count, "keys and values must have as many heads", {1, 1}, {2, 1});
  require_grouped(op, query.count, key.count);
}

void require_mask(Context& op, const Heads& query, Dim total) {
  constexpr std::size_t kMask = 3;
  if (!op.has_rank(kMask)) return;
  op.require_rank(kMask, 1, 4);
  const Dim covered = op.dim(kMask, -1);
  op.require_broadcasts_to(kMask, {query.batch, query.count, query.length, covered});
  op.require(covered <= total, "the mask must not be longer than the past and the new keys together", {kMask, -1});
}

void attention(Context& op) {
  const std::size_t rank = shared_rank(op);
  if (rank == 0) return;
  const auto heads = [&](std::size_t input, std::string_view count) {
    return rank == 4 ? separate_heads(op, input) : packed_heads(op, input, positive_attribute(op, count));
  };
  Heads query = heads(0, "q_num_heads");
  Heads key = heads(1, "kv_num_heads");
  Heads value = heads(2, "kv_num_heads");
  match_grouped_heads(op, query, key, value);

  const Dim total = past_length(op, 4, key, value) + key.length;
  require_mask(op, query, total);
  op.require_shape(6, {query.batch}, "there must be one length for each sequence of the batch");

  op.set_output(0, rank == 4 ? Dims{query.batch, query.count, query.length, value.size}
                             : Dims{query.batch, query.length, query.count * value.size});
  op.set_output(1, {key.batch, key.count, total, key.size});
  op.set_output(2, {value.batch, value.count, total, value.size});
  op.set_output(3, {query.batch, query.count, query.length, total});
}

void flex_attention(Context& op) {
  Heads query = separate_heads(op, 0);
  Heads key = separate_heads(op, 1);
  Heads value = separate_heads(op, 2);
  match_grouped_heads(op, query, key, value);
  op.set_output(0, {query.batch, query.count, query.length, value.size});
}

void rotary_embedding(Context& op) {
  same_shape(op);
  if (!op.has_rank(0)) return;
  op.require_rank(0, 3, 4);
  const Heads heads =
      op.rank(0) == 4 ? separate_heads(op, 0) : packed_heads(op, 0, positive_attribute(op, "num_heads"));
  const std::int64_t stated = op.int_attribute("rotary_embedding_dim", 0);
  const Dim rotated = stated > 0 ? stated : heads.size;
  op.require(rotated <= heads.size, "rotary_embedding_dim must not exceed the size of a head", heads.size_mark());

  const Dim angles = floor_div(rotated, 2);
  const Dims table = op.has_input(3) ? Dims{op.dim(1, 0), angles} : Dims{heads.batch, heads.length, angles};
  for (const std::size_t index : {1, 2}) {
    op.require_shape(index, table, "the tables must have an angle for each position and each pair that is rotated");
  }
  if (!op.has_input(3)) return;
  op.require_shape(3, {heads.batch, heads.length}, "there must be a position for each token");
  op.require(heads.length <= table[0], kRowForEachPosition, {1, 0}, heads.length_mark());
  require_positions(op, 3, 1);
}

constexpr Rule kRules[] = {
    {"Attention", 23, "F, F, G, tensor?, F?, G? -> F, F?, G?, F?", attention, past_inputs({4, 5})},
    {"Attention", 24, "F, F, G, tensor?, F?, G?, int64? -> F, F?, G?, F?", attention, past_inputs({4, 5})},
    {"GeGLU", 29, "F, F -> F", same_shapes},
    {"RotaryEmbedding", 23, "F, F, F, int64? -> F", rotary_embedding},
    {"SwiGLU", 28, "F, F -> F", same_shapes},
};

constexpr Rule kPreviewRules[] = {{"FlexAttention", 1, "F, F, F -> F", flex_attention}};

}  // namespace

std::span<const Rule> attention_rules() { return kRules; }
std::span<const Rule> preview_rules() { return kPreviewRules; }

}  // namespace trueshape::ops
