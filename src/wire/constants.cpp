#include "wire/constants.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "wire/external_data.hpp"
#include "wire/fields.hpp"
#include "wire/tensors.hpp"

namespace trueshape::wire {
namespace {

using Storage = ir::Constant::Storage;

double half_to_double(std::uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 0x1F);
  const auto fraction = static_cast<double>(bits & 0x3FF);
  double magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 0x1F) {
    magnitude = fraction == 0 ? std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
  }
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

// Each makes an element from the low bits of `bits`, and says whether it fits.

bool convert(ElementType type, std::uint64_t bits, std::int64_t& element) {
  const int unused = 64 - bit_width(type);
  if (type == ElementType::Bool) {
    element = bits != 0 ? 1 : 0;
  } else if (is_unsigned(type)) {
    element = static_cast<std::int64_t>(bits << unused >> unused);
  } else {
    element = static_cast<std::int64_t>(bits << unused) >> unused;
  }
  return element >= 0 || !is_unsigned(type);
}

bool convert(ElementType type, std::uint64_t bits, double& element) {
  switch (type) {
    case ElementType::Double:
      element = std::bit_cast<double>(bits);
      break;
    case ElementType::Float16:
      element = half_to_double(bits);
      break;
    case ElementType::BFloat16:
      element = float_of(bits << 16);
      break;
    default:
      element = float_of(bits);
  }
  return true;
}

template <class T>
bool read_raw(std::string_view raw, ElementType type, std::span<T> elements) {
  if (raw.size() != raw_size(type, elements.size())) return false;
  const auto width = static_cast<std::size_t>(bit_width(type));
  for (std::size_t index = 0; index < elements.size(); ++index) {
    const std::size_t bit = index * width;
    const std::uint64_t bits = little_endian(raw.substr(bit / 8, (width + 7) / 8)) >> (bit % 8);
    if (!convert(type, bits, elements[index])) return false;
  }
  return true;
}

template <class T>
bool read_typed(const ir::Constant& constant, std::span<T> elements) {
  const std::uint64_t shared = elements_per_number(constant.element);
  const auto width = static_cast<std::uint64_t>(bit_width(constant.element));
  std::size_t count = 0;
  bool fits = true;
  for (Fields field(constant.bytes); field.next();) {
    for_each_number(field, typed_key(constant.element), [&](std::uint64_t bits) {
      for (std::uint64_t part = 0; part < shared; ++part, ++count) {
        if (count < elements.size()) fits &= convert(constant.element, bits >> (part * width), elements[count]);
      }
    });
  }
  return fits && count >= elements.size() && count < elements.size() + shared;
}

template <class T>
bool read_elements(const ir::Model& model, const ir::Constant& constant, std::span<T> elements);

template <class T>
bool read_sparse(const ir::Model& model, const ir::Constant& constant, std::span<T> elements) {
  const auto positions = read_sparse_positions(model, constant);
  if (!positions || element_count(model.dims(constant)) != elements.size()) return false;
  Arena arena;
  const TensorHeader stored = read_tensor_header(message_field(constant.bytes, sparse_proto::kValues, arena));
  std::vector<T> values(positions->size());
  if (!read_elements<T>(model, stored.constant, values)) return false;
  std::ranges::fill(elements, T{0});
  for (std::size_t index = 0; index < values.size(); ++index) {
    elements[static_cast<std::size_t>((*positions)[index])] = values[index];
  }
  return true;
}

template <class T>
bool read_elements(const ir::Model& model, const ir::Constant& constant, std::span<T> elements) {
  if (constant.storage == Storage::Raw) return read_raw(constant.raw, constant.element, elements);
  if (constant.storage == Storage::Typed) return read_typed(constant, elements);
  if (constant.storage == Storage::Sparse) return read_sparse(model, constant, elements);
  if (elements.empty()) return true;
  const auto raw = load_external(model, constant.bytes, raw_size(constant.element, elements.size()));
  return raw && read_raw(*raw, constant.element, elements);
}

// One index may stand for all the dims together; else there is one for each.
std::optional<std::int64_t> position_of(std::span<const std::int64_t> indices, std::span<const std::int64_t> dims) {
  std::int64_t position = 0;
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    if (indices[axis] < 0 || indices[axis] >= dims[axis]) return std::nullopt;
    position = position * dims[axis] + indices[axis];
  }
  return position;
}

}  // namespace

bool read_integers(const ir::Model& model, const ir::Constant& constant, std::span<std::int64_t> elements) {
  if (!is_integer(constant.element) && constant.element != ElementType::Bool) return false;
  return read_elements(model, constant, elements);
}

bool read_reals(const ir::Model& model, const ir::Constant& constant, std::span<double> elements) {
  return is_floating(constant.element) && bit_width(constant.element) >= 16 && read_elements(model, constant, elements);
}

std::optional<std::vector<std::int64_t>> read_sparse_positions(const ir::Model& model, const ir::Constant& constant) {
  Arena arena;
  const TensorHeader stored = read_tensor_header(message_field(constant.bytes, sparse_proto::kIndices, arena));
  const TensorHeader values = read_tensor_header(message_field(constant.bytes, sparse_proto::kValues, arena));
  if (element_count(values.dims) == 0) return std::vector<std::int64_t>();

  const auto size = static_cast<std::int64_t>(element_count(model.dims(constant)).value_or(0));
  const std::span<const std::int64_t> dims = stored.dims.size() == 1 ? std::span(&size, 1) : model.dims(constant);
  const bool is_table = stored.dims.size() == 2 && stored.dims[1] == std::ssize(dims) && !dims.empty();
  if (size == 0 || (stored.dims.size() != 1 && !is_table) || stored.dims[0] > size) return std::nullopt;
  // The count is only the file's word, so it must not decide how much memory we take.
  constexpr std::uint64_t kMostExternal = 1 << 20;
  const std::optional<std::uint64_t> count = element_count(stored.dims);
  if (!count || *count > std::max<std::uint64_t>(constant.bytes.size(), kMostExternal)) return std::nullopt;

  std::vector<std::int64_t> indices(*count);
  if (!read_integers(model, stored.constant, indices)) return std::nullopt;
  std::vector<std::int64_t> positions;
  for (std::size_t first = 0; first < indices.size(); first += dims.size()) {
    const std::optional<std::int64_t> position = position_of(std::span(indices).subspan(first), dims);
    if (!position) return std::nullopt;
    positions.push_back(*position);
  }
  return positions;
}

}  // namespace trueshape::wire
