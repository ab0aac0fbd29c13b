#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "trueshape/costs.hpp"
#include "trueshape/inference.hpp"

namespace trueshape {

/// What one run of a model costs under given options. It keeps the model and the rules alive.
/// Its methods fill caches, so only one thread at a time may call them.
class Report {
 public:
  /// An option that does not fit the model is a UsageError.
  explicit Report(const Model& model, const Options& options = {}, const Rules& rules = {});

  /// Whether the model runs, at which sizes, and if not why.
  const CheckResult& check() const;

  /// Throws ModelError if the model does not run, and UsageError if the budget names no open dim or the answer
  /// depends on another.
  CostReport costs(const std::optional<Budget>& budget = std::nullopt);

  /// One HTML file that needs nothing else, for a model that does not run too. `batch` is as in FixOptions.
  std::string page(const std::vector<std::string>& batch = {});

  /// Replaces an existing file only once the new one is whole. Throws UsageError for a name that ends in `.onnx`, and
  /// FileError.
  void save_page(const std::string& path, const std::vector<std::string>& batch = {});

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

/// Reads `2GiB`, `1.5 GB` or a number of bytes. Throws UsageError.
std::int64_t parse_bytes(std::string_view text);

/// As the program prints it.
std::string to_text(const CostReport& costs);

}  // namespace trueshape
