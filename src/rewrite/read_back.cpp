#include "rewrite/read_back.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <memory>
#include <new>

#include "infer/claims.hpp"
#include "report/check/check.hpp"
#include "wire/fields.hpp"
#include "wire/reader.hpp"

namespace trueshape::rewrite {
namespace {

// No rule reads the elements of a tensor of more bytes than this.
constexpr std::size_t kWeightSize = 1 << 20;

bool starts_before(std::string_view one, std::string_view other) { return std::less<>()(one.data(), other.data()); }

std::vector<std::string_view> weights_by_address(const ir::Model& model) {
  std::vector<std::string_view> weights;
  for (const ir::Constant& constant : model.constants) {
    if (constant.raw.size() > kWeightSize) weights.push_back(constant.raw);
  }
  std::ranges::sort(weights, starts_before);
  const auto is_same = [](std::string_view one, std::string_view other) { return one.data() == other.data(); };
  weights.erase(std::unique(weights.begin(), weights.end(), is_same), weights.end());
  return weights;
}

void copy_without_weights(const ir::Model& model, const wire::Rope& rope, char* target) {
  const std::vector<std::string_view> weights = weights_by_address(model);
  for (std::string_view piece : rope.pieces) {
    for (auto weight = std::ranges::lower_bound(weights, piece, starts_before);
         weight != weights.end() && wire::lies_within(*weight, piece); ++weight) {
      target = std::copy(piece.data(), weight->data(), target) + weight->size();
      piece.remove_prefix(static_cast<std::size_t>(weight->data() - piece.data()) + weight->size());
    }
    target = std::ranges::copy(piece, target).out;
  }
}

}  // namespace

void read_back(const Draft& draft, const wire::Rope& rope) {
  // The pages that are left out are never touched, and so take no memory.
  const std::unique_ptr<char, void (*)(void*)> bytes(static_cast<char*>(std::calloc(rope.size, 1)), std::free);
  if (!bytes) throw std::bad_alloc();
  copy_without_weights(draft.model, rope, bytes.get());
  ir::Model written = wire::read_model({bytes.get(), rope.size});
  written.path = draft.model.path;  // where its external data is

  const std::unique_ptr<infer::Analysis> analysis = infer::analyze(written, draft.options, draft.rules);
  const auto is_false = [](const infer::Claim& claim) { return claim.standing == infer::Claim::Standing::False; };
  if (!analysis->has_errors() && std::ranges::none_of(infer::doubtful_claims(*analysis), is_false)) return;
  throw Refusal("faulty-result", "the result fails its own check, which is a bug in trueshape",
                report::check(*analysis, draft.options).findings);
}

}  // namespace trueshape::rewrite
