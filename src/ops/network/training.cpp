// Losses, optimizers and gradients.

#include <string>

#include "ops/network/families.hpp"

namespace trueshape::ops {
namespace {

// The scores have the axes of the labels, and the classes as their second.
void require_scored(Context& op) {
  const Dims labels = op.shape_of_rank(1, op.rank(0) - 1);
  for (std::size_t axis = 0; axis < labels.size(); ++axis) {
    const std::size_t scored = axis == 0 ? 0 : axis + 1;
    op.require(labels[axis] <= op.shape(0)[scored], "there must be scores for each label", {1, axis}, {0, scored});
  }
}

void loss(Context& op) {
  op.set_output_like(1, 0);
  op.require_rank(0, 2);
  op.require_rank(2, 1, 1);
  if (op.has_rank(0)) require_scored(op);
  if (choice(op, "reduction", {"mean", "sum", "none"}) == "none") {
    op.set_output_like(0, 1);
  } else {
    op.set_output(0, {});
  }
}

void set_outputs_like(Context& op, std::size_t first_output, std::size_t first_input, std::size_t count) {
  for (std::size_t at = 0; at < count; ++at) {
    op.set_element_type(first_output + at, op.element_type(first_input + at));
    op.set_output_like(first_output + at, first_input + at);
  }
}

// After the rate and the step come all tensors, all their gradients, and each kind of state for all of them.
template <std::size_t States>
void optimizer(Context& op) {
  const std::size_t tensors = (op.input_count() - 2) / (2 + States);
  if (op.input_count() != 2 + tensors * (2 + States) || op.output_count() != tensors * (1 + States)) {
    op.fail(Code::WrongArity, "each tensor needs " + std::to_string(2 + States) + " inputs and " +
                                  std::to_string(1 + States) + " outputs");
  }
  set_outputs_like(op, 0, 2, tensors);
  set_outputs_like(op, tensors, 2 + 2 * tensors, States * tensors);
}

void gradient(Context& op) { set_outputs_like(op, 0, 0, op.list_size("xs")); }

constexpr Rule kLosses[] = {
    {"NegativeLogLikelihoodLoss", 12, "F, I, F? -> F", loss},
    {"SoftmaxCrossEntropyLoss", 12, "F, I, F? -> F, F?", loss},
};

constexpr Rule kTraining[] = {
    {"Adagrad", 1, "F, int64, tensor+ -> tensor+", optimizer<1>},
    {"Adam", 1, "F, int64, tensor+ -> tensor+", optimizer<2>},
    {"Gradient", 1, "tensor+ -> tensor*", gradient},
    {"Momentum", 1, "F, int64, tensor+ -> tensor+", optimizer<1>},
};

}  // namespace

std::span<const Rule> loss_rules() { return kLosses; }
std::span<const Rule> training_rules() { return kTraining; }

}  // namespace trueshape::ops
