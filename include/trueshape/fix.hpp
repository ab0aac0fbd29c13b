#pragma once

#include <optional>
#include <string>
#include <vector>

#include "trueshape/change.hpp"
#include "trueshape/inference.hpp"

namespace trueshape {

struct FixResult {
  OutputModel model;
  std::vector<Change> changes;
  std::vector<Finding> warnings;  ///< About the fixed model.
};

/// A rewrite cannot keep the model's results. There are findings if the model's errors are the cause.
class RefusedError : public ModelError {
 public:
  RefusedError(const std::string& message, std::vector<Finding> findings, std::string code,
               std::optional<Location> node)
      : ModelError(message, std::move(findings)), code(std::move(code)), node(std::move(node)) {}

  std::string code;              ///< Stable, such as `model-has-errors`.
  std::optional<Location> node;  ///< The node that is to blame, if one is.
};

/// Repairs the declarations, pins what the options give, and makes the chosen rewrites. The result computes what the
/// model does. Throws RefusedError and UsageError.
FixResult fix(const Model& model, const FixOptions& rewrites = {}, const Options& options = {},
              const Rules& rules = {});

}  // namespace trueshape
