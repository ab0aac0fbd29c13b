// Any bytes as a model, through all that the commands do with one.

#include <array>

#include "api/states.hpp"
#include "common.hpp"
#include "field_mutator.hpp"
#include "report/shapes_text.hpp"
#include "trueshape/trueshape.hpp"

namespace trueshape::fuzz {
namespace {

void expect_readable(const OutputModel& written) {
  try {
    Model::parse(written.bytes());
  } catch (const FileError&) {
    expect(false, "what is written can be read");
  }
}

void describe(const Model& model, Policy policy) {
  Inference inference(model, {.policy = policy});
  report::shapes_text(inference.state().analysis(), /*every_tensor=*/true);
  to_text(inference.check());
  expect_readable(inference.annotated());
  try {
    if (!inference.values().empty()) to_text(inference.explain(inference.values().back()->name));
    inference.track_batch();
  } catch (const UsageError&) {  // NOLINT(bugprone-empty-catch): the model may have no such tensor, or no batch
  }
}

void rewrite(const Model& model, const FixOptions& rewrites) {
  try {
    expect_readable(fix(model, rewrites).model);
  } catch (const RefusedError&) {  // NOLINT(bugprone-empty-catch)
  } catch (const UsageError&) {    // NOLINT(bugprone-empty-catch)
  }
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
  // Damaged bytes try the reader, and changed fields all that lies behind it.
  if (seed % 2 == 0) return LLVMFuzzerMutate(data, size, room);
  return FieldMutator(seed).mutate(std::string(text_of(data, size))).copy(reinterpret_cast<char*>(data), room);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    const Model model = Model::view(text_of(data, size));
    // The size picks the options, so that every input is a model that the program can be given.
    constexpr std::array kPolicies{Policy::Permissive, Policy::Refine, Policy::Strict};
    describe(model, kPolicies[size % kPolicies.size()]);
    rewrite(model, {.fold = true, .remove_batch = size % 4 == 2, .dynamic_batch = size % 4 == 3});
  } catch (const FileError&) {  // NOLINT(bugprone-empty-catch): damage shows when its field is first decoded
  }
  return 0;
}

}  // namespace trueshape::fuzz
