#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace trueshape {

/// What to do with the shapes that a model declares.
enum class Policy : std::uint8_t {
  Permissive,  ///< Replace what is contradicted, and drop what is not proved.
  Refine,      ///< Replace what is contradicted, and keep what is more specific than the inferred shape.
  Strict,      ///< As Permissive, but two numbers, ranks or element types that differ are an error.
  Override,    ///< Ignore them, even for an operator that has no rule.
};

/// The size of an input along one axis: free (under the model's name for it, or else a new one), a number, or a name.
using Size = std::variant<std::monostate, std::int64_t, std::string>;

/// Replaces every input dim of one name.
struct DimOption {
  std::string name;
  Size size;
};

/// Replaces the shape of one input. The name may be empty if the model has only one.
struct ShapeOption {
  std::string input;
  std::vector<Size> sizes;
};

/// Makes an input a constant.
struct ValueOption {
  std::string input;
  std::vector<std::variant<std::int64_t, double>> elements;  ///< In row-major order.
  std::optional<std::vector<std::int64_t>> shape;            ///< Needed only where the model leaves it open.
};

/// What a caller knows beyond the model. A name that the model does not have is a UsageError.
struct Options {
  Policy policy = Policy::Permissive;
  std::vector<DimOption> dims;
  std::vector<ShapeOption> input_shapes;
  std::vector<ValueOption> values;
  std::vector<std::string> assumptions;  ///< Conditions on input dims, such as `batch >= 0`.
  bool freeze_defaults = false;          ///< Takes an initializer that is also an input as a constant.
};

/// The rewrites that a fix makes, beyond repairing the declarations and pinning what the Options give.
struct FixOptions {
  bool fold = false;  ///< Replaces shape computations by constants, inlines decided branches and drops what is dead.
  bool remove_batch = false;          ///< Makes the model take one sample, without an axis for it.
  bool dynamic_batch = false;         ///< Makes the model take any number of samples, as a dim named `batch`.
  bool particle_transformer = false;  ///< Checks that the inputs share a batch and a number of particles, and folds.

  /// Which axes of the inputs are the batch: the name of a dim or an axis for all, and `INPUT:AXIS` or `INPUT:none` for
  /// one. The default is the dim with a batch-like name, or else the first axis.
  std::vector<std::string> batch;
};

}  // namespace trueshape
