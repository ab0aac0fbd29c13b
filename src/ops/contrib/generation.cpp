// Operators that generate text, or take part in a step of it.

#include "ops/contrib/families.hpp"

namespace trueshape::ops {
namespace {

Dim count_input(Context& op, std::size_t input) {
  const Dim count = op.integer(input);
  op.require(count >= 1, {Code::InvalidOperand, "lengths and numbers of beams and sequences must be at least 1"},
             Axis::whole(input));
  return count;
}

// Where it is not stated, it is that of the decoder's logits.
Dim vocabulary_size(Context& op) {
  const std::int64_t stated = op.int_attribute("vocab_size", -1);
  return stated > 0 ? stated : Dim();
}

// The scores have the type of the penalties, which may be omitted.
void set_score_types(Context& op, std::initializer_list<std::size_t> outputs) {
  for (const std::size_t output : outputs) op.set_element_type(output, op.element_type(op.has_input(5) ? 5 : 6));
}

void search_beams(Context& op) {
  const Dim batch = op.dim(0, 0);
  const Dim beams = count_input(op, 3);
  const Dim returned = count_input(op, 4);
  op.require(returned <= beams, {Code::InvalidOperand, "no more sequences can be returned than there are beams"},
             Axis::whole(4), Axis::whole(3));
  op.set_output(0, {batch, returned, count_input(op, 1)});
  op.set_output(1, {batch, returned});
  op.set_output(2, {Dim(), batch, beams, vocabulary_size(op)});
}

void beam_search(Context& op) {
  set_score_types(op, {1, 2});
  search_beams(op);
}

void whisper_beam_search(Context& op) {
  set_score_types(op, {1, 2, 4});
  search_beams(op);
  op.set_output(4, {op.dim(0, 0)});
}

void greedy_search(Context& op) {
  op.set_output(0, {op.dim(0, 0), count_input(op, 1)});
  op.set_output(1, {op.dim(0, 0), vocabulary_size(op)});
}

void bifurcation_detector(Context& op) {
  op.set_output(0, {op.has_input(3) ? op.size_from_data() : op.dim(1, 0)});
  op.set_output_like(1, 2);
}

void dynamic_time_warping(Context& op) {
  op.require_rank(0, 2, 3);
  op.set_output(0, {2, op.size_from_data(0, op.dim(0, -2) + op.dim(0, -1))});
}

void commit_prefix(Context& op) {
  op.set_output_like(1, 3);
  op.set_output_like(2, 4);
  op.set_output(0, {op.rank(0) == 1 ? 1 : op.dim(0, 0)});
}

constexpr Rule kRules[] = {
    {"BeamSearch", 1, "T, int32, int32?, int32, int32, F?, F?, int32* -> int32, tensor?, tensor?", beam_search},
    {"BifurcationDetector", 1, "int64, int64, int64, int64? -> int64, int64", bifurcation_detector},
    {"DynamicTimeWarping", 1, "float -> int32", dynamic_time_warping},
    {"GreedySearch", 1, "int32, int32, int32?, float?, int32* -> int32", greedy_search},
    {"NGramRepeatBlock", 1, "int64, float -> float", shapes_of<1>},
    {"Sampling", 1, "int32, int32, int32?, float?, int32* -> int32, float?", greedy_search},
    {"SpeculativePrefixCommit", 1, "int64, int64, int32, int64, int64, int64, int64 -> int32, int64, int64",
     commit_prefix},
    {"WhisperBeamSearch", 1,
     "T, int32, int32?, int32, int32, F?, F?, tensor* -> int32, tensor?, tensor?, float?, tensor?",
     whisper_beam_search},
};

}  // namespace

std::span<const Rule> generation_rules() { return kRules; }

}  // namespace trueshape::ops
