#pragma once

// What a stored tensor says about itself. Nothing here reads weights.

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "ir/model.hpp"
#include "support/small_vector.hpp"
#include "wire/schema.hpp"

namespace trueshape::wire {

struct TensorHeader {
  ir::Constant constant;  // without its dims
  SmallVector<std::int64_t> dims;
};

TensorHeader read_tensor_header(std::string_view bytes);
TensorHeader read_sparse_header(std::string_view bytes, Arena& arena);

// Throws FileError, which calls the tensor `name`, where it has data but not as much as its dims ask for.
void check_tensor(const ir::Constant& constant, std::span<const std::int64_t> dims, std::string_view name);

ir::ConstantId add_constant(ir::Model& model, const TensorHeader& tensor);

// Adds a TensorProto to the model's constants.
ir::ConstantId read_constant(std::string_view bytes, ir::Model& model);

// Nothing where a dim is negative, or the tensor is larger than any file.
std::optional<std::uint64_t> element_count(std::span<const std::int64_t> dims);

// The size of `count` elements as raw or external data.
inline std::uint64_t raw_size(ElementType element, std::uint64_t count) {
  return (count * static_cast<std::uint64_t>(bit_width(element)) + 7) / 8;
}

// The field that holds elements of this type when they are not raw.
Key typed_key(ElementType element);

// How many elements share one number of that field.
std::uint64_t elements_per_number(ElementType element);

}  // namespace trueshape::wire
