// Operators on strings, tokens and encoded images.

#include <algorithm>

#include "ops/network/families.hpp"
#include "ops/tensor/elementwise.hpp"

namespace trueshape::ops {
namespace {

// Where every word is a stop word, one empty string is left.
void string_normalizer(Context& op) {
  op.require_rank(0, 1, 2);
  if (op.rank(0) == 2) op.require(op.dim(0, 0) == 1, "the words must be a single row", {0, 0});
  const Dim words = op.dim(0, -1);
  op.require(words >= 1, "there must be at least one word", {0, -1});
  set_output_with_last(op, 0, 0, op.list_size("stopwords") == 0 ? words : op.size_from_data(1, words));
}

void string_split(Context& op) {
  op.set_output_like(1, 0);
  Dims dims(op.shape(0));
  const std::int64_t splits = op.int_attribute("maxsplit", -1);
  dims.push_back(op.size_from_data(0, splits > 0 ? Dim(splits) + 1 : Dim()));
  op.set_output(0, dims);
}

void tf_idf_vectorizer(Context& op) {
  op.require_rank(0, 0, 2);
  const Ints places = op.ints("ngram_indexes");
  if (places.empty() || std::ranges::min(places) < 0) {
    op.fail(Code::InvalidAttribute, "ngram_indexes must hold at least one index, and none that is negative");
  }
  if (op.rank(0) == 2) op.require(op.dim(0, 0) >= 1, "there must be at least one row", {0, 0});
  const Dim features = Dim(std::ranges::max(places)) + 1;
  op.set_output(0, op.rank(0) == 2 ? Dims{op.dim(0, 0), features} : Dims{features});
}

void image_decoder(Context& op) {
  op.require_rank(0, 1, 1);
  const Dim channels = choice(op, "pixel_format", {"RGB", "BGR", "Grayscale"}) == "Grayscale" ? 1 : 3;
  op.set_output(0, {op.size_from_data(), op.size_from_data(), channels});
}

constexpr Rule kRules[] = {
    {"ImageDecoder", 20, "uint8 -> uint8", image_decoder},
    {"RegexFullMatch", 20, "string -> bool", same_shape},
    {"StringConcat", 20, "string, string -> string", broadcast_inputs},
    {"StringNormalizer", 10, "string -> string", string_normalizer},
    {"StringSplit", 20, "string -> string, int64", string_split},
    {"TfIdfVectorizer", 9, "T -> float", tf_idf_vectorizer},
};

}  // namespace

std::span<const Rule> text_rules() { return kRules; }

}  // namespace trueshape::ops
