// The operators of ai.onnx.ml that prepare features and label results.

#include <algorithm>

#include "ops/ml/samples.hpp"
#include "ops/network/families.hpp"

namespace trueshape::ops {
namespace {

void array_feature_extractor(Context& op) {
  op.require_rank(0, 1);
  const Dim chosen = op.count(1);
  op.require(chosen >= 1, {Code::InvalidOperand, "at least one feature must be chosen"}, Axis::whole(1));
  if (const auto indices = op.constants(1); indices && !indices->empty()) {
    op.require(Dim(std::ranges::max(*indices)) < op.dim(0, -1),
               {Code::IndexOutOfRange, "the input must have every feature that is chosen"}, {0, -1}, Axis::whole(1));
  }
  if (op.rank(0) == 1) return op.set_output(0, {1, chosen});
  set_output_with_last(op, 0, 0, chosen);
}

void cast_map(Context& op) {
  const std::string_view target = choice(op, "cast_to", {"TO_FLOAT", "TO_STRING", "TO_INT64"});
  op.set_element_type(0, target == "TO_FLOAT" ? ElementType::Float : ElementType::Int64);
  if (target == "TO_STRING") op.set_element_type(0, ElementType::String);
  const bool is_dense = choice(op, "map_form", {"DENSE", "SPARSE"}) == "DENSE";
  op.set_output(0, {1, is_dense ? op.size_from_data() : positive_attribute(op, "max_map", 1)});
}

void swap_strings_and_numbers(Context& op) {
  same_shape(op);
  if (op.element_type(0) == ElementType::Unknown) return;
  op.set_element_type(0, op.element_type(0) == ElementType::String ? ElementType::Int64 : ElementType::String);
}

void dict_vectorizer(Context& op) {
  if (const Container* map = op.input(0).container) op.set_element_type(0, map->item.element);
  op.set_output(0, {1, op.list_size("string_vocabulary") + op.list_size("int64_vocabulary")});
}

void feature_vectorizer(Context& op) {
  Dim features = 0;
  for (const std::int64_t width : op.ints("inputdimensions", op.input_count(), 0)) {
    if (width < 0) op.fail(Code::InvalidAttribute, "inputdimensions must not hold a negative size");
    features = features + width;
  }
  Dim samples = sample_count(op);
  for (std::size_t input = 1; input < op.input_count(); ++input) {
    samples = op.unify(samples, sample_count(op, input), "all inputs must have as many samples", {0, 0}, {input, 0});
  }
  op.set_output(0, {samples, features});
}

ElementType encoded_type(Context& op) {
  if (op.has("values_tensor")) return op.tensor_attribute("values_tensor").element;
  if (op.has("values_strings")) return ElementType::String;
  if (op.has("values_int64s")) return ElementType::Int64;
  if (op.has("values_floats")) return ElementType::Float;
  op.fail(Code::MissingAttribute, "one of the attributes that hold the values must be given");
}

void label_encoder(Context& op) {
  op.set_element_type(0, encoded_type(op));
  same_shape(op);
}

void normalizer(Context& op) {
  same_shape(op);
  op.require_rank(0, 1, 2);
}

void one_hot_encoder(Context& op) {
  Dims dims(op.shape(0));
  dims.push_back(op.list_size("cats_int64s") + op.list_size("cats_strings"));
  op.set_output(0, dims);
}

void scaler(Context& op) {
  same_shape(op);
  op.require_rank(0, 1);
  const std::size_t scales = op.list_size("scale");
  if (scales <= 1 || !op.has_rank(0)) return;
  const int axis = op.rank(0) == 1 ? 0 : 1;
  op.require(op.dim(0, axis) == scales, "there must be one scale, or one for each feature", {0, axis});
}

void zip_map(Context& op) {
  op.require_rank(0, 1, 2);
  const std::size_t names = op.list_size("classlabels_strings");
  const Dim labels = names + op.list_size("classlabels_int64s");
  Type map = op.store().container(TypeKind::Map, {.kind = TypeKind::Tensor, .element = ElementType::Float}, Dim());
  map.element = names > 0 ? ElementType::String : ElementType::Int64;
  op.set_type(0, op.store().container(TypeKind::Sequence, map, sample_count(op)));
  op.require(op.dim(0, -1) == labels, "there must be a score for each label", {0, -1});
}

constexpr Rule kRules[] = {
    {"ArrayFeatureExtractor", 1, "T, int64 -> T", array_feature_extractor},
    {"Binarizer", 1, "T -> T", same_shape},
    {"CastMap", 1, "value -> tensor", cast_map},
    {"CategoryMapper", 1, "T -> tensor", swap_strings_and_numbers},
    {"DictVectorizer", 1, "value -> tensor", dict_vectorizer},
    {"FeatureVectorizer", 1, "T+ -> float", feature_vectorizer},
    {"Imputer", 1, "T -> T", same_shape},
    {"LabelEncoder", 1, "T -> tensor", swap_strings_and_numbers},
    {"LabelEncoder", 2, "T -> tensor", label_encoder},
    {"Normalizer", 1, "T -> float", normalizer},
    {"OneHotEncoder", 1, "T -> float", one_hot_encoder},
    {"Scaler", 1, "T -> float", scaler},
    {"ZipMap", 1, "float -> value", zip_map},
};

}  // namespace

std::span<const Rule> ml_feature_rules() { return kRules; }

}  // namespace trueshape::ops
