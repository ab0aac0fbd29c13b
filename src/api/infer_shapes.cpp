#include "trueshape/infer_shapes.hpp"

#include "api/rules.hpp"
#include "api/states.hpp"
#include "infer/annotations.hpp"
#include "wire/reader.hpp"

namespace trueshape {

void infer_shapes(std::string_view model, const Options& options, const Rules& rules,
                  const std::function<char*(std::size_t)>& allocate) {
  const ir::Model read = wire::read_model(model);
  const std::unique_ptr<infer::Analysis> analysis = infer::analyze(read, options, api::registry_of(rules));
  if (options.policy == Policy::Strict) api::throw_if_errors(*analysis, options);
  const wire::Rope rope = wire::write_model(read, infer::annotations_of(*analysis));
  rope.copy_to(allocate(rope.size));
}

std::string infer_shapes(std::string_view model, const Options& options, const Rules& rules) {
  std::string annotated;
  infer_shapes(model, options, rules, [&](std::size_t size) {
    annotated.resize(size);
    return annotated.data();
  });
  return annotated;
}

}  // namespace trueshape
