// Operators that split, hash and embed tokens.

#include "ops/contrib/families.hpp"
#include "ops/network/heads.hpp"
#include "ops/tensor/indexing.hpp"

namespace trueshape::ops {
namespace {

// `positions` is the input that holds them, if they do not just count from 0.
void embed_and_normalize(Context& op, std::size_t positions) {
  const auto [batch, length] = op.dims<2>(0);
  const Dim features = op.dims<2>(2)[1];
  for (const std::size_t index : {1, 7}) {
    op.require_shape(index, {batch, length}, "the segments and the mask must have an element for each token");
  }
  for (const std::size_t index : {3, 4}) op.require_shape(index, {Dim(), features}, "all tables must be as wide");
  for (const std::size_t index : {5, 6}) {
    op.require_shape(index, {features}, "each parameter must have one element for each feature");
  }
  if (op.has_input(positions)) {
    require_positions(op, positions, 3);
  } else {
    op.require(length <= op.dim(3, 0) || batch == 0, kRowForEachPosition, {0, 1}, {3, 0});
  }
  op.set_output(0, {batch, length, features});
  op.set_output(1, {batch});
  op.set_output(2, {batch, length, features});
}

void embed_layer(Context& op) { embed_and_normalize(op, 8); }

void quantized_embed_layer(Context& op) { embed_and_normalize(op, kNoInput); }

void set_embedded(Context& op, Dim features) {
  Dims dims(op.shape(1));
  dims.push_back(features);
  op.set_output(0, dims);
}

void torch_embedding(Context& op) { set_embedded(op, op.dims<2>(0)[1]); }

void gather_packed(Context& op) {
  op.set_element_type(0, op.element_attribute("output_dtype", ElementType::BFloat16));
  set_embedded(op, positive_attribute(op, "K"));
}

// Bytes hold several codes each, along the last axis. Newer runtimes let an index be out of range.
void gather_block_quantized(Context& op) {
  if (op.element_type(0) == ElementType::Unknown) return;
  if (!set_gathered(op, op.int_attribute("gather_axis", 0), /*checks_range=*/false)) return;
  const infer::Shape* gathered = op.output(0).shape;
  if (op.element_type(0) != ElementType::UInt8 || gathered == nullptr || gathered->dims.empty()) return;
  Dims dims(gathered->dims);
  dims.back() = dims.back() * (8 / positive_attribute(op, "bits", 4));
  op.set_output(0, dims);
}

void word_conv_embedding(Context& op) { op.set_output(0, {op.dim(0, 0), op.dim(1, 0)}); }

// An empty input gets no axis of tokens.
void tokenizer(Context& op) {
  op.require_rank(0, 1, 2);
  Dims dims(op.shape(0));
  if (!op.proves(op.count(0) >= 1)) return;
  dims.push_back(op.size_from_data());
  op.set_output(0, dims);
}

void murmur_hash(Context& op) {
  op.set_element_type(0, op.flag("positive", true) ? ElementType::UInt32 : ElementType::Int32);
  same_shape(op);
}

void hash_n_grams(Context& op, Dims tokens, Dim batch) {
  const Dim history = positive_attribute(op, "max_ngram_size") - 1;
  tokens.push_back(history * positive_attribute(op, "n_head_per_ngram"));
  op.set_output(0, tokens);
  op.set_output(1, {batch, history});
  op.set_output(2, {batch, history});
  op.set_output(3, {batch, op.int_attribute("state_update_capacity", 0), history});
}

void n_gram_hashes(Context& op) { hash_n_grams(op, op.shape_of_rank(0, 2), op.dim(0, 0)); }

void packed_n_gram_hashes(Context& op) { hash_n_grams(op, op.shape_of_rank(0, 1), sequence_count(op, 3)); }

constexpr Rule kRules[] = {
    {"EmbedLayerNormalization", 1, "int32, int32?, F, F, F?, F, F, int32?, int32? -> F, int32?, F?", embed_layer},
    {"GatherBlockQuantized", 1, "T, I, F, T? -> F", gather_block_quantized},
    {"GatherPacked", 1, "uint8, I -> tensor", gather_packed},
    {"MurmurHash3", 1, "T -> tensor", murmur_hash},
    {"NGramHashMapping", 1, "I, I, I, I?, I?, I?, int32? -> I, I?", n_gram_hashes},
    {"QEmbedLayerNormalization", 1,
     "int32, int32?, I, I, I?, I, I, int32?, float, float, float?, float, float, I, I, I?, I, I -> float, int32",
     quantized_embed_layer},
    {"Tokenizer", 1, "string -> string", tokenizer},
    {"TorchEmbedding", 1, "T, int64, int64?, bool? -> T", torch_embedding},
    {"VarlenNGramHashMapping", 1, "I, I, I, int32, I?, I?, I?, int32* -> I, I?, int32?, I?", packed_n_gram_hashes},
    {"WordConvEmbedding", 1, "int32, float, float, float -> float", word_conv_embedding},
};

}  // namespace

std::span<const Rule> token_rules() { return kRules; }

}  // namespace trueshape::ops
