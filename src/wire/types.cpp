#include "wire/types.hpp"

#include "wire/encoder.hpp"
#include "wire/fields.hpp"

namespace trueshape::wire {
namespace {

using ir::DeclaredDim;
using ir::DeclaredType;
using ir::TypeKind;

constexpr Key key_of_kind(TypeKind kind) {
  switch (kind) {
    case TypeKind::Tensor:
      return type_proto::kTensor;
    case TypeKind::SparseTensor:
      return type_proto::kSparseTensor;
    case TypeKind::Sequence:
      return type_proto::kSequence;
    case TypeKind::Optional:
      return type_proto::kOptional;
    case TypeKind::Map:
      return type_proto::kMap;
    case TypeKind::Opaque:
      return type_proto::kOpaque;
    default:
      return 0;
  }
}

TypeKind kind_of_key(Key key) {
  using enum TypeKind;
  for (const TypeKind kind : {Tensor, Sequence, Optional, Map, SparseTensor, Opaque}) {
    if (key_of_kind(kind) == key) return kind;
  }
  return Unknown;
}

bool is_tensor(const DeclaredType& type) {
  return type.kind == TypeKind::Tensor || type.kind == TypeKind::SparseTensor;
}
bool takes_element(const DeclaredType& type) { return is_tensor(type) || type.kind == TypeKind::Map; }
bool states_element(const DeclaredType& type) { return takes_element(type) && type.element != ElementType::Unknown; }
Key item_key(const DeclaredType& type) { return type.kind == TypeKind::Map ? type_proto::kMapItem : type_proto::kItem; }

DeclaredDim decode_dim(std::string_view bytes) {
  DeclaredDim dim;
  for (Fields field(bytes); field.next();) {
    if (field.key() == shape_proto::kValue) dim = {field.integer(), {}, dim.denotation};
    if (field.key() == shape_proto::kParam) dim = {-1, field.bytes(), dim.denotation};
    if (field.key() == shape_proto::kDenotation) dim.denotation = field.bytes();
  }
  return dim;
}

void merge_type(std::string_view bytes, DeclaredType& type, int depth);

// `bytes` is the message of the type's kind.
void merge_content(std::string_view bytes, DeclaredType& type, int depth) {
  for (Fields field(bytes); field.next();) {
    if (field.key() == type_proto::kElement && takes_element(type)) {
      type.element = element_type_numbered(field.bits());
    } else if (field.key() == type_proto::kShape && is_tensor(type)) {
      type.has_shape = true;
      for (Fields dim(field.bytes()); dim.next();) {
        if (dim.key() == shape_proto::kDim) type.dims.push_back(decode_dim(dim.bytes()));
      }
    } else if (field.key() == item_key(type) && !is_tensor(type)) {
      if (!type.item) type.item = std::make_unique<DeclaredType>();
      merge_type(field.bytes(), *type.item, depth + 2);
    }
  }
}

// As in protobuf, a second message of one kind adds to the first, and one of another kind replaces it.
void merge_type(std::string_view bytes, DeclaredType& type, int depth) {
  if (depth > kMaxMessageDepth) throw FileError("a type is nested deeper than protobuf allows");
  for (Fields field(bytes); field.next();) {
    if (field.key() == type_proto::kDenotation) type.denotation = field.bytes();
    const TypeKind kind = kind_of_key(field.key());
    if (kind == TypeKind::Unknown) continue;
    if (type.kind != TypeKind::Unknown && type.kind != kind) type = {.denotation = type.denotation};
    type.kind = kind;
    if (kind == TypeKind::Opaque) {
      type.opaque = field.bytes();
    } else {
      merge_content(field.bytes(), type, depth);
    }
  }
}

std::size_t most_bytes_for(const DeclaredType& type) {
  constexpr std::size_t kMostForHeaders = 32;  // of one type or one dim, with its number
  std::size_t size = kMostForHeaders + type.denotation.size() + type.opaque.size();
  for (const DeclaredDim& dim : type.dims) size += kMostForHeaders + dim.name.size() + dim.denotation.size();
  return type.item ? size + most_bytes_for(*type.item) : size;
}

void encode_dim(const DeclaredDim& dim, Encoder& out) {
  if (dim.value >= 0) {
    out.integer(shape_proto::kValue, static_cast<std::uint64_t>(dim.value));
  } else {
    out.text(shape_proto::kParam, dim.name);
  }
  out.text(shape_proto::kDenotation, dim.denotation);
}

void encode(const DeclaredType& type, Encoder& out);

void encode_content(const DeclaredType& type, Encoder& out) {
  if (states_element(type)) out.integer(type_proto::kElement, static_cast<std::uint64_t>(type.element));
  if (is_tensor(type)) {
    if (!type.has_shape) return;
    out.message(type_proto::kShape, [&] {
      for (const DeclaredDim& dim : type.dims) out.message(shape_proto::kDim, [&] { encode_dim(dim, out); });
    });
  } else if (type.item) {
    out.message(item_key(type), [&] { encode(*type.item, out); });
  } else {
    out.raw(type.opaque);
  }
}

void encode(const DeclaredType& type, Encoder& out) {
  if (type.kind != TypeKind::Unknown) out.message(key_of_kind(type.kind), [&] { encode_content(type, out); });
  out.text(type_proto::kDenotation, type.denotation);
}

}  // namespace

DeclaredType decode_type(std::string_view bytes) {
  DeclaredType type;
  merge_type(bytes, type, 0);
  return type;
}

std::string_view encode_type(const DeclaredType& type, Arena& arena) {
  char* const start = arena.allocate<char>(most_bytes_for(type)).data();
  Encoder out(start);
  encode(type, out);
  arena.shorten_last(out.end());
  return {start, out.end()};
}

}  // namespace trueshape::wire
