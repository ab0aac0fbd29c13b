#include "wire/tensors.hpp"

#include <algorithm>
#include <string>

#include "support/text.hpp"
#include "wire/fields.hpp"

namespace trueshape::wire {
namespace {

using Storage = ir::Constant::Storage;

template <class Dims>
void append_dims(const Fields& field, Key key, Dims& dims) {
  for_each_number(field, key, [&](std::uint64_t bits) { dims.push_back(static_cast<std::int64_t>(bits)); });
}

[[noreturn]] void refuse(ElementType element, std::span<const std::int64_t> dims, std::string_view name,
                         const std::string& fault) {
  std::string shape;
  for (const std::int64_t dim : dims) shape += (shape.empty() ? "" : ", ") + std::to_string(dim);
  throw FileError("tensor " + in_quotes(name) + " is " + std::string(name_of(element)) + "[" + shape + "], " + fault);
}

[[noreturn]] void refuse_amount(const ir::Constant& constant, std::span<const std::int64_t> dims, std::string_view name,
                                std::uint64_t needed, std::uint64_t held) {
  const char* unit = constant.storage == Storage::Raw ? " bytes" : " values";
  refuse(constant.element, dims, name,
         "which takes " + std::to_string(needed) + unit + ", but its data has " + std::to_string(held));
}

template <class Dims>
void read_tensor(std::string_view bytes, ir::Constant& constant, Dims& dims) {
  constant.bytes = bytes;
  bool is_external = false;
  for (Fields field(bytes); field.next();) {
    switch (field.key()) {
      case tensor_proto::kDataType:
        constant.element = element_type_numbered(field.bits());
        break;
      case tensor_proto::kName:
        constant.name = field.bytes();
        break;
      case tensor_proto::kRawData:
        constant.raw = field.bytes();
        break;
      case tensor_proto::kDataLocation:
        is_external = field.bits() == tensor_proto::kLocatedExternally;
        break;
      default:
        append_dims(field, tensor_proto::kDims, dims);
    }
  }
  if (!constant.raw.empty()) constant.storage = Storage::Raw;
  if (is_external) constant.storage = Storage::External;
}

}  // namespace

TensorHeader read_tensor_header(std::string_view bytes) {
  TensorHeader tensor;
  read_tensor(bytes, tensor.constant, tensor.dims);
  return tensor;
}

ir::ConstantId read_constant(std::string_view bytes, ir::Model& model) {
  const ir::ConstantId id = model.constants.add();
  const auto first = static_cast<std::uint32_t>(model.dim_pool.size());
  read_tensor(bytes, model.constants[id], model.dim_pool);
  model.constants[id].dims = {first, static_cast<std::uint32_t>(model.dim_pool.size()) - first};
  return id;
}

TensorHeader read_sparse_header(std::string_view bytes, Arena& arena) {
  TensorHeader tensor = read_tensor_header(message_field(bytes, sparse_proto::kValues, arena));
  check_tensor(tensor.constant, tensor.dims, tensor.constant.name);
  tensor.constant = {
      .bytes = bytes, .name = tensor.constant.name, .element = tensor.constant.element, .storage = Storage::Sparse};
  tensor.dims.clear();
  for (Fields field(bytes); field.next();) append_dims(field, sparse_proto::kDims, tensor.dims);
  return tensor;
}

void check_tensor(const ir::Constant& constant, std::span<const std::int64_t> dims, std::string_view name) {
  const ElementType element = constant.element;
  const std::optional<std::uint64_t> count = element_count(dims);
  if (!count) refuse(element, dims, name, "which no data can match");
  const auto check_amount = [&](std::uint64_t needed, std::uint64_t held) {
    // A tensor with no data at all was stripped of its weights, which we do not need.
    if (held != needed && held != 0) refuse_amount(constant, dims, name, needed, held);
  };
  const bool has_width = bit_width(element) != 0;
  if (constant.storage == Storage::Raw && has_width) check_amount(raw_size(element, *count), constant.raw.size());
  if (constant.storage != Storage::Typed || (!has_width && element != ElementType::String)) return;
  // To count varints is to read them, so long runs of them are taken on trust until someone asks for them.
  constexpr std::size_t kLongestCounted = 4096;
  const Key key = typed_key(element);
  if (fixed_size(key) != 0 || constant.bytes.size() <= kLongestCounted) {
    const bool is_complex = element == ElementType::Complex64 || element == ElementType::Complex128;
    const std::uint64_t shared = elements_per_number(element);
    const std::uint64_t needed = is_complex ? 2 * *count : (*count + shared - 1) / shared;
    check_amount(needed, count_items(constant.bytes, key));
  }
}

ir::ConstantId add_constant(ir::Model& model, const TensorHeader& tensor) {
  const ir::ConstantId id = model.constants.add(tensor.constant);
  model.constants[id].dims = {static_cast<std::uint32_t>(model.dim_pool.size()),
                              static_cast<std::uint32_t>(tensor.dims.size())};
  for (const std::int64_t dim : tensor.dims) model.dim_pool.push_back(dim);
  return id;
}

std::optional<std::uint64_t> element_count(std::span<const std::int64_t> dims) {
  constexpr std::uint64_t kMost = std::uint64_t{1} << 56;  // so that a size in bits fits
  std::uint64_t count = 1;
  for (const std::int64_t dim : dims) {
    if (dim < 0) return std::nullopt;
    // A later 0 still makes it 0.
    if (__builtin_mul_overflow(count, static_cast<std::uint64_t>(dim), &count)) count = UINT64_MAX;
  }
  return count <= kMost ? std::optional(count) : std::nullopt;
}

Key typed_key(ElementType element) {
  using enum ElementType;
  switch (element) {
    case Float:
    case Complex64:
      return tensor_proto::kFloatData;
    case Double:
    case Complex128:
      return tensor_proto::kDoubleData;
    case Int64:
      return tensor_proto::kInt64Data;
    case UInt32:
    case UInt64:
      return tensor_proto::kUInt64Data;
    case String:
      return tensor_proto::kStringData;
    default:
      return tensor_proto::kInt32Data;
  }
}

std::uint64_t elements_per_number(ElementType element) {
  const int bits = bit_width(element);
  return bits == 2 || bits == 4 ? static_cast<std::uint64_t>(8 / bits) : 1;
}

}  // namespace trueshape::wire
