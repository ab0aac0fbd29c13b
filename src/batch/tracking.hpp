#pragma once

// Where the batch lies in each tensor, and whether each sample's results come from that sample alone.
// Sizes cannot tell this, so it is an analysis of its own, which follows inference and is run only on request.

#include <optional>
#include <vector>

#include "batch/inputs.hpp"
#include "batch/place.hpp"
#include "batch/steps.hpp"

namespace trueshape::batch {

// How the batch gets through one step.
struct Route {
  enum class Manner : std::uint8_t {
    Along,      // the axes with `label`
    Regrouped,  // with the elements, which keep their order
    Stacked,    // an axis along which whole batches are joined or cut
    Indexed,    // an axis that is indexed, each sample within its own part
    Moved,      // to any other place, as a batch of 1 can without moving an element
  };

  Manner manner = Manner::Along;
  ops::Label label = ops::kNoLabel;
  std::vector<std::optional<Place>> inputs;  // of one that comes from no sample, where it has a slice for each
  std::vector<std::optional<Place>> outputs;
};

// A node at which the proof that samples stay apart ends.
struct Obstacle {
  enum class Cause : std::uint8_t {
    Unknown,      // nothing is known of its axes
    Mixes,        // it reads across the batch
    Spreads,      // it spreads the batch over several axes
    Disagrees,    // its operands have the batch in different places
    Differs,      // `tensor` comes from no sample, and may have another slice for each
    Interleaves,  // the model's output `tensor` has the samples in turns
  };

  Cause cause = Cause::Unknown;
  ir::NodeId node;
  ir::ValueId tensor;
};

struct Carrier {
  bool holds_samples = false;  // its elements are computed from an input that has the batch
  std::optional<Place> place;  // none where it has no batch, or its place is not known
};

struct Tracking {
  BatchInputs inputs;
  Dim size;
  Store<ir::Value, Carrier> values;
  std::vector<Obstacle> obstacles;  // with none, samples are proved to stay apart
  std::vector<Step> steps;
  std::vector<std::optional<Route>> routes;  // by step, for those that handle samples
};

enum class Purpose : std::uint8_t {
  Report,
  Growing,   // a batch of 1 may be moved, and the outputs must hold one sample after another
  Removing,  // any axis of size 1 can go, so past an obstacle a guess will do
};

Tracking track(const infer::Analysis& analysis, const BatchInputs& inputs, Purpose purpose = Purpose::Report);

}  // namespace trueshape::batch
