#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "trueshape/batch.hpp"
#include "trueshape/error.hpp"
#include "trueshape/findings.hpp"
#include "trueshape/graph.hpp"
#include "trueshape/model.hpp"
#include "trueshape/rules.hpp"

namespace trueshape {

/// The model has errors. The first of them is the root cause.
class ModelError : public Error {
 public:
  ModelError(const std::string& message, std::vector<Finding> findings)
      : Error(message), findings(std::move(findings)) {}

  std::vector<Finding> findings;
};

/// How far inference got with the outputs of the nodes that can run.
struct Coverage {
  std::size_t resolved = 0;       ///< Every size is a number or a formula in the inputs' dims.
  std::size_t sized_by_data = 0;  ///< Some size depends on the data, and has a name of its own.
  std::size_t unresolved = 0;
  std::string first_cause;  ///< Where knowledge was first lost, and what would restore it.
};

/// All that is known of one model under given options. It keeps the model and the rules alive.
/// Its methods fill caches, so only one thread at a time may call them.
class Inference {
 public:
  /// Infers every value. Faults of the model are findings; an option that does not fit it is a UsageError.
  explicit Inference(const Model& model, const Options& options = {}, const Rules& rules = {});
  Inference(Inference&&) noexcept;
  Inference& operator=(Inference&&) noexcept;
  ~Inference();

  /// The main graph.
  const Graph& graph();

  /// Those of the main graph, and then those of its bodies.
  const std::vector<const Value*>& values();

  /// The first of `values()` with this name. Throws UsageError if there is none.
  const Value& value(std::string_view name);

  Coverage coverage();

  /// Whether the model runs, at which sizes, and if not why.
  CheckResult check();

  /// The faults of the graph, and its declarations as the policy judges them. Errors come first.
  std::vector<Finding> findings();

  /// Throws ModelError if one of those is an error.
  void throw_if_errors();

  /// Where a tensor's sizes come from, or one of them. Throws UsageError if there is no such tensor or axis.
  Explanation explain(std::string_view tensor, std::optional<int> axis = std::nullopt);

  /// Where the batch lies in each tensor. `batch` says where the inputs have it, as in FixOptions.
  BatchReport track_batch(const std::vector<std::string>& batch = {});

  /// A few small sizes for the inputs' dims that meet the model's requirements. There may be none.
  std::vector<Sizes> sample_sizes();

  /// The model with a true type on every value, and nothing else changed. A shape is left out where knowing it would
  /// make ONNX Runtime act otherwise.
  OutputModel annotated();

  struct State;
  State& state() { return *state_; }

 private:
  std::unique_ptr<State> state_;
};

/// As the program prints them.
std::string to_text(const Finding& finding);
std::string to_text(const CheckResult& result);
std::string to_text(const Explanation& explanation);

/// An input of a node that stands alone. Each name in it is a size of at least 1.
struct NodeInput {
  ElementType element = ElementType::Unknown;
  std::optional<Shape> shape;
  std::vector<Dim> integers;  ///< The elements of a small integer tensor, if they are known.
  std::vector<double> reals;  ///< Those of a floating one.
};

/// A node that stands alone.
struct NodeCall {
  std::string op_type;
  std::vector<std::optional<NodeInput>> inputs;  ///< Nothing for one that is omitted.
  std::vector<Attribute> attributes;             ///< No graphs.
  std::size_t output_count = 1;
  std::string domain;
  std::optional<int> opset;  ///< Else the newest.
};

/// The types of a node's outputs. Throws ModelError if it has a fault, and UsageError if there is no rule for it.
std::vector<Type> infer_node(const NodeCall& call, const Rules& rules = {});

}  // namespace trueshape
