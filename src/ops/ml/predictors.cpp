// The classifiers and regressors of ai.onnx.ml.

#include <algorithm>

#include "ops/ml/samples.hpp"
#include "ops/network/families.hpp"

namespace trueshape::ops {
namespace {

// Gives the first output, a label for each sample, and returns the number of classes.
std::size_t set_labels(Context& op, std::string_view numbers) {
  const std::size_t names = op.list_size("classlabels_strings");
  op.set_element_type(0, names > 0 ? ElementType::String : ElementType::Int64);
  op.set_output(0, {sample_count(op)});
  return names > 0 ? names : op.list_size(numbers);
}

// `attribute` holds a number for each feature, `rows` times.
void require_features(Context& op, std::string_view attribute, std::size_t rows) {
  op.require_rank(0, 1, 2);

  op.require(op.dim(0, -1) == op.list_size(attribute) / rows, "the input must have the features that the model has",
             {0, -1});
}

// ONNX Runtime runs a linear model on fewer features too, and mixes up its rows of coefficients.
void require_coefficients(Context& op, std::size_t rows) {
  op.require_rank(0, 1, 2);
  const Dim features = op.list_size("coefficients") / rows;
  op.require(op.dim(0, -1) <= features, "there must be a coefficient for each feature", {0, -1});
  if (op.proves(op.dim(0, -1) < features)) op.warn(Code::OutsideSpec, "the input has fewer features than the model");
}

// ONNX Runtime makes two scores of a single one.
void linear_classifier(Context& op) {
  const std::size_t classes = set_labels(op, "classlabels_ints");
  const std::size_t scores = op.list_size("intercepts");
  if (scores == 0) return op.set_output(1, {sample_count(op), Dim()});
  require_coefficients(op, scores);
  op.set_output(1, {sample_count(op), scores == 1 && classes == 2 ? 2 : scores});
}

void linear_regressor(Context& op) {
  const std::int64_t targets = positive_attribute(op, "targets", 1);
  require_coefficients(op, targets);
  op.set_output(0, {sample_count(op), targets});
}

// With support vectors and without probabilities, the scores are for pairs of classes.
void svm_classifier(Context& op) {
  const std::size_t classes = std::max<std::size_t>(set_labels(op, "classlabels_ints"), 1);
  std::size_t vectors = 0;
  for (const std::int64_t count : op.has("vectors_per_class") ? op.ints("vectors_per_class") : Ints()) vectors += count;
  require_features(op, vectors > 0 ? "support_vectors" : "coefficients", vectors > 0 ? vectors : classes);
  const std::size_t pairs = classes > 2 ? classes * (classes - 1) / 2 : 2;
  op.set_output(1, {sample_count(op), vectors > 0 && op.list_size("prob_a") == 0 ? pairs : classes});
}

void svm_regressor(Context& op) {
  const std::int64_t vectors = op.int_attribute("n_supports", 0);
  require_features(op, vectors > 0 ? "support_vectors" : "coefficients", vectors > 0 ? vectors : 1);
  op.set_output(0, {sample_count(op), 1});
}

void require_tested_features(Context& op) {
  op.require_rank(0, 1, 2);
  if (op.list_size("nodes_featureids") == 0) return;
  Ints features = op.ints("nodes_featureids");
  if (op.proves(Dim(std::ranges::max(features)) < op.dim(0, -1))) return;
  if (op.rule().name != "TreeEnsemble" && op.list_size("nodes_modes") == features.size()) {
    const auto modes = op.texts("nodes_modes");
    for (std::size_t node = 0; node < modes.size(); ++node) {
      if (modes[node] == "LEAF") features[node] = -1;
    }
  }
  op.require(Dim(std::ranges::max(features)) < op.dim(0, -1),
             {Code::IndexOutOfRange, "the input must have every feature that a tree tests"}, {0, -1});
}

void tree_classifier(Context& op) {
  const std::size_t classes = set_labels(op, "classlabels_int64s");
  require_tested_features(op);
  op.set_output(1, {sample_count(op), classes});
}

void tree_regressor(Context& op) {
  require_tested_features(op);
  op.set_output(0, {sample_count(op), op.has("n_targets") ? positive_attribute(op, "n_targets") : Dim()});
}

constexpr Rule kRules[] = {
    {"LinearClassifier", 1, "T -> tensor, float", linear_classifier},
    {"LinearRegressor", 1, "T -> float", linear_regressor},
    {"SVMClassifier", 1, "T -> tensor, float", svm_classifier},
    {"SVMRegressor", 1, "T -> float", svm_regressor},
    {"TreeEnsemble", 5, "F -> F", tree_regressor},
    {"TreeEnsembleClassifier", 1, "T -> tensor, float", tree_classifier},
    {"TreeEnsembleRegressor", 1, "T -> float", tree_regressor},
};

}  // namespace

std::span<const Rule> ml_predictor_rules() { return kRules; }

}  // namespace trueshape::ops
