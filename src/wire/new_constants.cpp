#include "wire/new_constants.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <string>

#include "wire/constants.hpp"
#include "wire/fields.hpp"
#include "wire/rope_builder.hpp"
#include "wire/tensors.hpp"

namespace trueshape::wire {
namespace {

using Dims = std::span<const std::int64_t>;

// The nearest value, ties to even, in an IEEE format of 16 bits. One rounding: by way of float there would be two.
std::uint64_t to_16_bits(double real, int fraction_bits) {
  const std::uint64_t sign = std::signbit(real) ? 0x8000 : 0;
  const std::uint64_t infinity = 0x7FFFU >> fraction_bits << fraction_bits;
  if (std::isnan(real)) return infinity | 1U << (fraction_bits - 1);
  if (std::isinf(real)) return sign | infinity;
  const int least_exponent = 2 - (1 << (14 - fraction_bits));
  const int exponent = real == 0 ? least_exponent : std::max(std::ilogb(real), least_exponent);
  // The leading 1 of a normal number, and a carry out of the fraction, add to the exponent as they should.
  const auto digits = static_cast<std::uint64_t>(std::nearbyint(std::ldexp(std::fabs(real), fraction_bits - exponent)));
  return sign | std::min((static_cast<std::uint64_t>(exponent - least_exponent) << fraction_bits) + digits, infinity);
}

std::optional<std::uint64_t> integer_bits(ElementType type, std::int64_t integer) {
  const int width = type == ElementType::Bool ? 1 : bit_width(type);
  const bool is_signed = is_integer(type) && !is_unsigned(type);
  const std::int64_t beyond = integer >> std::min(is_signed ? width - 1 : width, 63);
  if (beyond != 0 && !(is_signed && beyond == -1)) return std::nullopt;
  return static_cast<std::uint64_t>(integer) & UINT64_MAX >> (64 - width);
}

bool is_whole(ElementType type) { return is_integer(type) || type == ElementType::Bool; }

std::optional<std::uint64_t> bits_of(ElementType type, double real) {
  if (type == ElementType::Double) return std::bit_cast<std::uint64_t>(real);
  if (type == ElementType::Float) return std::bit_cast<std::uint32_t>(static_cast<float>(real));
  if (type == ElementType::Float16) return to_16_bits(real, 10);
  if (type == ElementType::BFloat16) return to_16_bits(real, 7);
  if (!is_whole(type) || real != std::trunc(real) || real < -0x1p63 || real >= 0x1p63) return std::nullopt;
  return integer_bits(type, static_cast<std::int64_t>(real));
}

std::optional<std::uint64_t> bits_of(ElementType type, std::int64_t integer) {
  if (type == ElementType::Float) return std::bit_cast<std::uint32_t>(static_cast<float>(integer));
  return is_whole(type) ? integer_bits(type, integer) : bits_of(type, static_cast<double>(integer));
}

template <class T>
ir::ConstantId make_constant(ir::Model& model, ElementType type, Dims dims, std::span<const T> elements) {
  if (element_count(dims) != elements.size() || bit_width(type) == 0) return {};
  const auto width = static_cast<std::size_t>(bit_width(type));
  std::string raw(raw_size(type, elements.size()), '\0');
  for (std::size_t index = 0; index < elements.size(); ++index) {
    const std::optional<std::uint64_t> bits = bits_of(type, elements[index]);
    if (!bits) return {};
    const std::size_t bit = index * width;
    const std::uint64_t earlier = static_cast<unsigned char>(raw[bit / 8]);
    Encoder(&raw[bit / 8]).little_endian(earlier | *bits << (bit % 8), (width + 7) / 8);
  }
  RopeBuilder out;
  out.integers(tensor_proto::kDims, dims);
  out.integer(tensor_proto::kDataType, static_cast<std::int64_t>(type));
  out.spliced_field(tensor_proto::kRawData, raw);
  return read_constant(out.copy_to(model.arena), model);
}

// Indices along each axis would be wrong under other dims; positions in row-major order are not.
ir::ConstantId sparse_with_dims(ir::Model& model, const ir::Constant& constant, Dims dims) {
  const auto positions = read_sparse_positions(model, constant);
  if (!positions) return {};
  const std::int64_t count = std::ssize(*positions);
  const ir::ConstantId indices = make_integers(model, ElementType::Int64, {&count, 1}, *positions);
  RopeBuilder out;
  out.spliced_field(sparse_proto::kValues, message_field(constant.bytes, sparse_proto::kValues, model.arena));
  out.spliced_field(sparse_proto::kIndices, model.constants[indices].bytes);
  out.integers(sparse_proto::kDims, dims);
  return add_constant(model, read_sparse_header(out.copy_to(model.arena), model.arena));
}

}  // namespace

ir::ConstantId make_integers(ir::Model& model, ElementType type, Dims dims, std::span<const std::int64_t> elements) {
  return make_constant(model, type, dims, elements);
}

ir::ConstantId make_reals(ir::Model& model, ElementType type, Dims dims, std::span<const double> elements) {
  return make_constant(model, type, dims, elements);
}

ir::ConstantId with_dims(ir::Model& model, ir::ConstantId original, Dims dims) {
  // Copies, since the model's arrays are about to grow.
  TensorHeader tensor = {.constant = model.constants[original], .dims = SmallVector<std::int64_t>(dims)};
  if (element_count(dims) != element_count(model.dims(tensor.constant))) return {};
  if (tensor.constant.storage == ir::Constant::Storage::Sparse)
    return sparse_with_dims(model, tensor.constant, tensor.dims);
  tensor.constant.reshaped = true;
  return add_constant(model, tensor);
}

}  // namespace trueshape::wire
