// Multi-head attention over padded batches, with or without the projection of its input.

#include "ops/contrib/families.hpp"
#include "ops/network/heads.hpp"

namespace trueshape::ops {
namespace {

void require_mask(Context& op, std::size_t mask, const Heads& query, Dim total) {
  if (!op.has_rank(mask)) return;
  op.require_rank(mask, 1, 4);
  const Dim rows = op.dim(mask, 0);
  if (op.rank(mask) == 1) {
    op.require(rows == query.batch || rows == 2 * query.batch || rows == 3 * query.batch + 2,
               "a mask of one axis must hold lengths or offsets for each sequence of the batch", {mask, 0});
  } else if (op.rank(mask) == 2) {
    const Dim columns = op.dim(mask, 1);
    op.require(rows == query.batch || rows == 1, "the mask must have a row for each sequence", {mask, 0});
    op.require(columns == total || columns == 1, "the mask must cover the past and the new keys", {mask, 1});
  } else if (op.rank(mask) == 3) {
    op.require_shape(mask, {query.batch, query.length, total}, "the mask must cover each query and each key");
  }
}

// `total` is unknown where the cache is a buffer of a fixed size, which does not tell how much of it is used.
void require_scores(Context& op, std::size_t mask, std::size_t bias, const Heads& query, Dim total) {
  require_mask(op, mask, query, total);
  op.require_shape(bias, {Dim(), Dim(), query.length, total}, "the bias must cover each query and each key");
  op.require_broadcasts_to(bias, {query.batch, query.count, query.length, op.dim(bias, 3)});
}

// Where an operator that projects its input to queries, keys and values has its optional inputs.
struct ProjectedInputs {
  std::size_t mask;
  std::size_t past;
  std::size_t score_bias;
};

void project_and_attend(Context& op, ProjectedInputs inputs, bool has_buffer) {
  const auto [batch, length, features] = op.dims<3>(0);
  const auto [key_width, value_width] = projected_widths(op, features, {0, 2});
  const Dim count = positive_attribute(op, "num_heads");
  const Heads query = {batch, count, length,
                       equal_parts(op, key_width, count, "the features must divide into the heads", {1, 1})};
  op.set_output(0, {batch, length, value_width});

  // Keys and values share one cache, whose heads have no agreed size if theirs differ.
  const Dim cached_size = key_width.is(value_width) ? query.size : Dim();
  op.require_shape(inputs.past, {2, batch, count, Dim(), cached_size},
                   "the cache must hold keys and values, with the batch and the heads of the new ones");
  const Dim past = op.has_input(inputs.past) ? op.dim(inputs.past, 3) : 0;
  has_buffer = has_buffer && op.has_input(inputs.past);
  require_scores(op, inputs.mask, inputs.score_bias, query, has_buffer ? Dim() : past + length);
  op.set_output(1, {2, batch, count, has_buffer ? past : past + length, cached_size});
}

void attention(Context& op) { project_and_attend(op, {3, 4, 5}, op.flag("past_present_share_buffer")); }

void quantized_attention(Context& op) {
  project_and_attend(op, {5, 8, kNoInput}, op.flag("past_present_share_buffer"));
}

void masked_self_attention(Context& op) { project_and_attend(op, {kNoInput, 4, kNoInput}, true); }

struct Triple {
  Heads query;
  Heads key;
  Heads value;
};

// One of several tensors that are interleaved as [batch, length, count, parts, size].
Heads interleaved_heads(Context& op, std::size_t input, Dim count, Dim parts) {
  op.require_shape(input, {Dim(), Dim(), count, parts, Dim()},
                   "a packed input must have num_heads heads, each in parts");
  return {op.dim(input, 0), count, op.dim(input, 1), op.dim(input, 4), input};
}

Heads key_or_value(Context& op, std::size_t input, Dim count) {
  if (!op.has_rank(input)) return {.count = count, .input = input};
  if (op.rank(input) == 5) return interleaved_heads(op, input, count, 2);
  if (op.rank(input) != 4) return packed_heads(op, input, count);
  op.require(op.dim(input, 1) == count, "keys and values must have num_heads heads", {input, 1});
  return separate_heads(op, input);
}

Triple read_heads(Context& op) {
  const Dim count = positive_attribute(op, "num_heads");
  if (!op.has_input(1)) {
    const Heads all = op.rank(0) == 3 ? packed_heads(op, 0, 3 * count) : interleaved_heads(op, 0, count, 3);
    const Heads each = {all.batch, count, all.length, all.size};
    return {each, each, each};
  }
  Triple heads = {packed_heads(op, 0, count), key_or_value(op, 1, count),
                  key_or_value(op, op.has_input(2) ? 2 : 1, count)};
  match_heads(op, heads.query, heads.key, heads.value);
  return heads;
}

// The caches are inputs `past` and `past + 1`. Returns the number of keys, old and new.
Dim attend(Context& op, const Triple& heads, std::size_t past, bool has_buffer) {
  const auto& [query, key, value] = heads;
  op.set_output(0, {query.batch, query.length, query.count * value.size});
  const Dim cached = past_length(op, past, key, value);
  has_buffer = has_buffer && op.has_input(past);
  const Dim total = has_buffer ? Dim() : cached + key.length;
  op.set_output(1, {query.batch, query.count, has_buffer ? cached : total, key.size});
  op.set_output(2, {query.batch, query.count, has_buffer ? cached : total, value.size});
  op.set_output(3, {query.batch, query.count, query.length, total});
  return total;
}

void multi_head_attention(Context& op) {
  const Triple heads = read_heads(op);
  op.require_shape(3, {heads.query.count * (2 * heads.query.size + heads.value.size)},
                   "the bias must have an element for each feature of the queries, the keys and the values");
  require_scores(op, 4, 5, heads.query, attend(op, heads, 6, op.has_input(8)));
}

void masked_multi_head_attention(Context& op) {
  const Triple heads = read_heads(op);
  op.require(heads.query.length == 1, "this operator decodes one token at a time", {0, 1});
  attend(op, heads, 5, true);
}

// How long the new caches are depends on four flags, which are inputs.
void decoder_attention(Context& op) {
  same_shape(op);
  const Dim count = positive_attribute(op, "num_heads");
  const Dim size = equal_parts(op, op.dims<3>(0)[2], count, "the features must divide into the heads", {0, 2});
  const Dims cache = {op.dim(0, 1), count, Dim(), size};
  op.set_output(1, cache);
  op.set_output(2, cache);
}

void ordered_attention(Context& op) {
  const auto [batch, length, features] = op.dims<3>(0);
  op.set_output(0, {batch, length, op.dim(7, 1)});
}

void relative_position_bias(Context& op) {
  const Dim heads = op.dims<2>(0)[1];
  const Dim queries = op.integer(1);
  const Dim keys = op.integer(2);
  for (const Dim length : {queries, keys}) op.require(length >= 0, {Code::InvalidOperand, "no length is negative"});
  op.set_output(0, {1, heads, queries, keys});
}

void gated_relative_position_bias(Context& op) {
  const std::size_t tokens = op.has_input(6) ? 6 : 0;
  const Dim length = op.dim(tokens, 1);
  op.set_output(0, {op.dim(tokens, 0), positive_attribute(op, "num_heads"), length, length});
}

constexpr Rule kRules[] = {
    {"Attention", 1, "F, F, F?, int32?, F?, F?, int32? -> F, F?", attention, past_inputs({4})},
    {"DecoderAttention", 1, "F, F, F, F, F, bool?, F?, F?, bool, bool, bool, bool -> F, F?, F?", decoder_attention,
     past_inputs({6, 7})},
    {"DecoderMaskedMultiHeadAttention", 1,
     "F, F?, F?, int32?, F?, F?, F?, int32?, int32?, int32?, F? -> F, F?, F?, tensor?", masked_multi_head_attention},
    {"DecoderMaskedSelfAttention", 1, "F, F, F, int32?, F, F?, int32, int32?, int32? -> F, F", masked_self_attention},
    {"GatedRelativePositionBias", 1, "F, F, F, F, F, F, int32? -> F", gated_relative_position_bias},
    {"LongformerAttention", 1, "F, F, F, F, F, F, int32 -> F", same_shape},
    {"MultiHeadAttention", 1, "F, F?, F?, F?, int32?, F?, F?, F?, int32?, int32? -> F, F?, F?, tensor?",
     multi_head_attention, past_inputs({6, 7})},
    {"QAttention", 1, "I, J, F, F, F, int32?, I?, J?, F? -> F, F?", quantized_attention, past_inputs({8})},
    {"QOrderedAttention", 1, "int8, float, float, float, float, int8, int8, int8, tensor* -> int8", ordered_attention},
    {"QOrderedLongformerAttention", 1, "int8, tensor+ -> int8", same_shape},
    {"RelativePositionBias", 1, "F, int64, int64 -> F", relative_position_bias},
};

}  // namespace

ProjectedWidths projected_widths(Context& op, Dim features, Axis mark) {
  const auto [rows, columns] = op.dims<2>(1);
  op.require(features == rows, "the input must have as many features as the weights expect", mark, {1, 0});
  op.require_shape(2, {columns}, "the bias must have one element for each column of the weights");
  if (op.list_size("qkv_hidden_sizes") == 0) {
    const Dim width = equal_parts(op, columns, 3, "the weights must project to queries, keys and values", {1, 1});
    return {width, width};
  }
  const Ints widths = op.ints("qkv_hidden_sizes", 3, 0);
  if (widths[0] != widths[1] || widths[0] < 0 || widths[2] < 0) {
    op.fail(Code::InvalidAttribute, "qkv_hidden_sizes must hold three sizes, of which the first two are equal");
  }
  op.require(columns == Dim(widths[0]) * 2 + widths[2], "the weights must match qkv_hidden_sizes", {1, 1});
  return {widths[0], widths[2]};
}

std::span<const Rule> fused_attention_rules() { return kRules; }

}  // namespace trueshape::ops
