// Fourier transforms, and the windows and filters that go with them.

#include <optional>

#include "ops/network/families.hpp"

namespace trueshape::ops {
namespace {

Dim unique_bins(Dim length) { return floor_div(length, 2) + 1; }

void require_real_or_complex(Context& op) {
  const Dim parts = op.dim(0, -1);
  op.require(parts == 1 || parts == 2, "the last axis must hold a real number, or the two parts of a complex one",
             {0, -1});
}

Dim size_input(Context& op, std::size_t input, Dim least, Reason reason) {
  const Dim size = op.integer(input);
  op.require(size >= least, {Code::InvalidOperand, reason.text}, Axis::whole(input));
  return size;
}

std::optional<std::int64_t> dft_axis(Context& op) {
  if (op.opset() < 20) return op.int_attribute("axis", 1);
  return op.has_input(2) ? op.constant(2) : -2;
}

void dft(Context& op) {
  op.require_rank(0, 2);
  Dims dims(op.shape(0));
  require_real_or_complex(op);
  const bool onesided = op.flag("onesided");
  const bool to_real = onesided && op.flag("inverse");
  dims.back() = to_real ? 1 : 2;
  if (to_real) op.warn(Code::RuntimesDiffer, "ONNX Runtime 1.26 gives an inverse one-sided transform another shape");

  const std::optional<std::int64_t> stated = dft_axis(op);
  if (!stated) {
    if (onesided || op.has_input(1)) std::fill(dims.begin(), dims.end() - 1, Dim());
    return op.set_output(0, dims);
  }
  const std::size_t axis = op.axis(*stated, dims.size());
  if (axis + 1 == dims.size()) op.fail(Code::InvalidAttribute, "the last axis holds no signal", {0, -1});
  Dim length = to_real ? 2 * (dims[axis] - 1) : dims[axis];
  if (op.has_input(1)) {
    length = size_input(op, 1, 1, "dft_length must be at least 1");
  } else if (to_real) {
    op.require(length >= 0, "the spectrum must not be empty", {0, axis});
  }
  dims[axis] = onesided && !to_real ? unique_bins(length) : length;
  op.set_output(0, dims);
}

// ONNX Runtime also takes a real signal without its last axis.
void stft(Context& op) {
  op.require_rank(0, 2, 3);
  if (op.has_rank(0) && op.rank(0) == 3) require_real_or_complex(op);
  op.require_rank(2, 1, 1);
  const Dim samples = op.dim(0, 1);
  Dim frame = op.has_input(2) ? op.dim(2, 0) : samples;
  if (op.has_input(3)) {
    const Dim stated = size_input(op, 3, 1, "frame_length must be at least 1");
    frame = op.has_input(2) ? op.unify(frame, stated, "the window must be as long as a frame", {2, 0}) : stated;
  }
  const Dim step = size_input(op, 1, 1, "frame_step must be at least 1");
  op.require(frame <= samples, {Code::WindowTooLarge, "a frame must fit into the signal"}, {0, 1});
  const Dim frames = op.facts().floor_div(samples - frame, step) + 1;
  op.set_output(0, {op.dim(0, 0), frames, op.flag("onesided", true) ? unique_bins(frame) : frame, 2});
}

void set_datatype(Context& op) { op.set_element_type(0, op.element_attribute("output_datatype", ElementType::Float)); }

void window(Context& op) {
  set_datatype(op);
  op.set_output(0, {size_input(op, 0, 0, "the size must not be negative")});
}

void mel_weight_matrix(Context& op) {
  set_datatype(op);
  const Dim bands = size_input(op, 0, 0, "num_mel_bins must not be negative");
  op.set_output(0, {unique_bins(size_input(op, 1, 0, "dft_length must not be negative")), bands});
}

constexpr Rule kRules[] = {
    {"BlackmanWindow", 17, "I -> tensor", window},
    {"DFT", 17, "F, I? -> F", dft},
    {"DFT", 20, "F, I?, int64? -> F", dft},
    {"HammingWindow", 17, "I -> tensor", window},
    {"HannWindow", 17, "I -> tensor", window},
    {"MelWeightMatrix", 17, "I, I, I, F, F -> tensor", mel_weight_matrix},
    {"STFT", 17, "F, I, F?, I? -> F", stft},
};

}  // namespace

std::span<const Rule> signal_rules() { return kRules; }

}  // namespace trueshape::ops
