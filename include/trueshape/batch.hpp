#pragma once

// Where the batch lies in each tensor of a model, as plain data. A field called `name` holds the model's own bytes; all
// other text is safe to print.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace trueshape {

/// The axis has the size `outer*batch*inner`, and its positions count through the three in that order.
struct BatchPlace {
  std::size_t axis = 0;
  std::string outer;  ///< A number or a formula; `1` if nothing is merged in front of the batch.
  std::string inner;
};

/// A tensor that has the batch, or is computed from one that has.
struct BatchedTensor {
  std::string name;
  std::string graph;                ///< Empty for the main graph.
  std::optional<BatchPlace> place;  ///< None where it is not known.
};

/// A point past which it is not proved that each sample's results come from that sample alone.
struct BatchObstacle {
  std::string code;  ///< Stable, such as `mixes-samples`.
  std::string name;  ///< Of the node; empty if it has none.
  std::string message;
};

struct BatchReport {
  std::string size;  ///< A name or a number; empty if no input has a batch.
  std::vector<BatchedTensor> tensors;
  std::vector<BatchObstacle> obstacles;
};

}  // namespace trueshape
