#pragma once

// What the public classes hold.

#include <memory>

#include "infer/analysis.hpp"
#include "trueshape/inference.hpp"
#include "wire/writer.hpp"

namespace trueshape {

struct Model::State {
  ir::Model model;
};

struct OutputModel::State {
  std::shared_ptr<const void> owner;  // of the model, and of all else that the rope points into
  const ir::Model* model;
  wire::Rope rope;
};

namespace api {

class GraphView;

// An analysis, with all that it refers to.
struct Analyzed {
  Model model;
  Options options;
  Rules rules;
  std::unique_ptr<infer::Analysis> analysis;
};

// The first finding is its cause.
ModelError model_error(std::vector<Finding> findings);

void throw_if_errors(infer::Analysis& analysis, const Options& options);

}  // namespace api

struct Inference::State {
  std::shared_ptr<api::Analyzed> analyzed;
  std::shared_ptr<const api::GraphView> view;  // made when it is first asked for

  infer::Analysis& analysis() const { return *analyzed->analysis; }
  const api::GraphView& graphs();
};

}  // namespace trueshape
