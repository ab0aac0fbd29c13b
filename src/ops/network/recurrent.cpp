// RNN, GRU and LSTM, which differ in the number of their gates.

#include "ops/network/families.hpp"

namespace trueshape::ops {
namespace {

template <int Gates>
void recurrent(Context& op) {
  op.require_rank(2, 3, 3);
  const RecurrentSizes sizes = recur(op, Gates, op.dim(2, 2));
  op.require_shape(1, {sizes.directions, Gates * sizes.hidden, Dim()},
                   "the weights must have hidden_size rows for each gate and direction");
  op.require(sizes.features == op.dim(1, 2), "the input must have as many features as the weights expect", {0, 2},
             {1, 2});
  op.require_shape(2, {sizes.directions, Gates * sizes.hidden, sizes.hidden},
                   "the recurrent weights must have a square of hidden_size for each gate and direction");
}

constexpr Rule kRules[] = {
    {"GRU", 1, "F, F, F, F?, int32?, F? -> F?, F?", recurrent<3>},
    {"LSTM", 1, "F, F, F, F?, int32?, F?, F?, F? -> F?, F?, F?", recurrent<4>},
    {"RNN", 1, "F, F, F, F?, int32?, F? -> F?, F?", recurrent<1>},
};

}  // namespace

RecurrentSizes recur(Context& op, int gates, Dim hidden) {
  const bool batch_first = op.flag("layout");
  const Dim directions = choice(op, "direction", {"forward", "reverse", "bidirectional"}) == "bidirectional" ? 2 : 1;
  if (op.has("hidden_size")) hidden = positive_attribute(op, "hidden_size");
  auto [steps, batch, features] = op.dims<3>(0);
  if (batch_first) std::swap(steps, batch);

  const Dims state = batch_first ? Dims{batch, directions, hidden} : Dims{directions, batch, hidden};
  op.require_shape(3, {directions, 2 * gates * hidden},
                   "the bias must have twice hidden_size elements for each gate and direction");
  op.require_shape(4, {batch}, "there must be one length for each sequence of the batch");
  for (const std::size_t index : {5, 6}) {
    op.require_shape(index, state, "the first state must have hidden_size elements for each direction and sequence");
  }
  op.require_shape(7, {directions, 3 * hidden},
                   "the peepholes must have 3 times hidden_size elements in each direction");

  op.set_output(0, batch_first ? Dims{batch, steps, directions, hidden} : Dims{steps, directions, batch, hidden});
  op.set_output(1, state);
  op.set_output(2, state);
  return {steps, batch, features, directions, hidden};
}

std::span<const Rule> recurrent_rules() { return kRules; }

}  // namespace trueshape::ops
