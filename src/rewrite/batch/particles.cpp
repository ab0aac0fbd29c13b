// The inputs of a ParticleTransformer: [batch, features, particles] or [batch, particles, features], and masks that
// may be [batch, particles].

#include <fmt/format.h>

#include <algorithm>

#include "report/type_text.hpp"
#include "rewrite/batch/passes.hpp"
#include "support/text.hpp"

namespace trueshape::rewrite {

void check_particle_inputs(const Draft& draft) {
  const infer::Analysis& analysis = draft.analysis();
  std::vector<infer::DimSpan> shapes;
  std::string listing;
  for (const ir::Declaration& input : draft.model.graphs[draft.model.main].inputs) {
    const ir::Value& value = draft.model.values[input.value];
    const infer::Type& type = analysis.types[input.value];
    if (value.initializer || type.content != nullptr) continue;
    listing += fmt::format("{} {} is {}", listing.empty() ? ", but" : ",", in_quotes(value.name),
                           report::type_text(analysis, type));
    shapes.push_back(type.shape != nullptr ? type.shape->dims : infer::DimSpan());
  }
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds)
      throw Refusal("particle-inputs", fmt::format("the inputs of a ParticleTransformer must {}{}", what, listing));
  };
  // Two names may stand for one size, but two numbers do not.
  const auto may_share = [&](std::size_t axis) {
    std::optional<std::int64_t> number;
    return std::ranges::all_of(shapes, [&](infer::DimSpan dims) {
      const sym::Dim dim = dims[std::min(axis, dims.size() - 1)];
      if (dim.is_constant() && !number) number = dim.value();
      return !dim.is_constant() || dim.value() == number;
    });
  };
  const auto has_rank = [](std::size_t rank) { return [=](infer::DimSpan dims) { return dims.size() == rank; }; };
  require(
      std::ranges::any_of(shapes, has_rank(3)) &&
          std::ranges::count_if(shapes, has_rank(2)) + std::ranges::count_if(shapes, has_rank(3)) == std::ssize(shapes),
      "have three axes, or two for a mask");
  require(may_share(0), "share one batch");
  require(may_share(2) || may_share(1), "share one number of particles");
}

}  // namespace trueshape::rewrite
