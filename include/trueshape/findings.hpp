#pragma once

// What checking and explaining a model yield, as plain data. A field called `name` or `tensor` holds the model's own
// bytes; all other text is safe to print.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace trueshape {

enum class Severity : std::uint8_t { Warning, Error };

enum class Verdict : std::uint8_t {
  Ok,      ///< There is no error.
  Stale,   ///< The graph runs, but a declaration is false at sizes that the model accepts.
  Broken,  ///< The graph runs at no size that the model and the options leave open.
};

/// A node, and how to find it.
struct Location {
  std::string name;                 ///< Empty if the node has none.
  std::string label;                ///< `Conv 'conv1'`, or `Conv #3 (output 'y')`.
  std::vector<std::string> inside;  ///< The bodies and functions around it, innermost first.
  std::string source;               ///< The line of Python that made it, if the export says.
};

/// A tensor that a finding is about.
struct Operand {
  std::string name;
  std::string role;         ///< `input 0`, `declared` or `inferred`.
  std::string type;         ///< `float[batch, 3]`.
  std::string elements;     ///< `[1, -1]`, for a few integers that are known.
  bool is_marked = false;   ///< Whether it takes part in the fault.
  std::optional<int> axis;  ///< The axis that does, unless it is the whole tensor.
  std::string origin;       ///< Where that size, or the tensor, comes from.
};

/// One cause, with all that follows from it.
struct Finding {
  Severity severity = Severity::Error;
  std::string code;      ///< Stable, such as `dim-conflict`.
  std::string conflict;  ///< For `stale-shape`: `dim-conflict`, `rank-conflict` or `element-type-conflict`.
  std::optional<Location> node;
  std::string tensor;
  std::string message;
  std::vector<Operand> operands;
  std::vector<std::string> notes;
  std::vector<std::string> help;
  std::vector<std::pair<std::string, std::int64_t>> sizes;  ///< Input dims at which a declaration is false.
  std::vector<std::string> related;  ///< The names of the other tensors that have the same fault.
};

/// A condition on the input dims without which the model does not run.
struct SizeRequirement {
  std::string condition;  ///< A Python expression, such as `height % 16 == 0`.
  Location node;
  std::string reason;
};

struct CheckResult {
  Verdict verdict = Verdict::Ok;
  std::vector<Finding> findings;  ///< Errors come first, and the first is the root cause.
  std::vector<SizeRequirement> requirements;
  std::vector<std::string> assumptions;
  std::string unchecked;  ///< If some shapes are not known, so that their readers were not checked: how many, and why.
};

/// One link of the chain that leads to a size.
struct ExplanationStep {
  std::string tensor;
  std::string place;  ///< `axis 2` or `element 0`.
  std::string size;
  std::string reason;  ///< `an input`, `a constant`, or what the node does.
  std::optional<Location> node;
  std::vector<std::size_t> sources;  ///< The earlier steps that this one uses.
};

struct AxisExplanation {
  int axis = 0;
  std::string size;
  std::vector<ExplanationStep> steps;  ///< From the inputs on. The last gives the size, which is then passed on.
};

struct Explanation {
  std::string tensor;
  std::string type;
  std::vector<AxisExplanation> axes;
  std::string loss;  ///< For an open shape: where knowledge was lost, and what would restore it.
  std::optional<Location> lost_at;
};

}  // namespace trueshape
