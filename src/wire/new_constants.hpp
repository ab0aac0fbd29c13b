#pragma once

// Constants that an edit makes. Each function returns no id where it cannot make exactly what is asked.

#include <cstdint>
#include <span>

#include "ir/model.hpp"

namespace trueshape::wire {

// `type` is an integer type, bool, float, double, float16 or bfloat16; there is one element for each place in `dims`.
// An integer type must hold each element exactly. A floating type takes the nearest value that it has.
ir::ConstantId make_integers(ir::Model& model, ElementType type, std::span<const std::int64_t> dims,
                             std::span<const std::int64_t> elements);
ir::ConstantId make_reals(ir::Model& model, ElementType type, std::span<const std::int64_t> dims,
                          std::span<const double> elements);

// The same elements under other dims. Dense data is neither read nor copied, and external data stays external.
ir::ConstantId with_dims(ir::Model& model, ir::ConstantId original, std::span<const std::int64_t> dims);

}  // namespace trueshape::wire
