#pragma once

// What the engine knows of one value.

#include <cstdint>
#include <span>

#include "infer/content.hpp"
#include "ir/declared_type.hpp"
#include "support/small_vector.hpp"
#include "symbolic/facts.hpp"
#include "trueshape/element_type.hpp"

namespace trueshape::infer {

using ir::TypeKind;
using Dims = SmallVector<Dim>;
using DimSpan = std::span<const Dim>;
using Ints = SmallVector<std::int64_t>;

// A tensor of a higher rank has an unknown one.
constexpr std::size_t kMaxRank = 1024;

// Interned by TypeStore, so that equal shapes are one pointer.
struct Shape {
  DimSpan dims;
  Dim count;                // of the elements, if that is a number
  std::uint32_t index = 0;  // counts the distinct shapes
  bool has_formula = false;
  bool has_unknown = false;
  bool has_negative = false;
  mutable std::uint32_t epoch = 0;  // of the facts by which `simplified` holds
  mutable const Shape* simplified = nullptr;
};

struct Container;

// The shape of a tensor has no unknown dim, as each gets a symbol. That of a sequence's item may.
struct Type {
  TypeKind kind = TypeKind::Unknown;
  ElementType element = ElementType::Unknown;  // of a tensor, or of a map's keys
  const Shape* shape = nullptr;                // none for an unknown rank
  const Content* content = nullptr;
  const Container* container = nullptr;  // of a sequence, an optional or a map

  bool is_tensor() const { return kind == TypeKind::Tensor || kind == TypeKind::SparseTensor; }
};

struct Container {
  Type item;                    // holds for every item
  Dim length;                   // of an optional, 0 or 1
  std::span<const Type> items;  // each one, where they are known and few; else none

  // Where the items are a tensor of size `total` along `axis`, cut into pieces of `piece` and one with the rest.
  Dim piece;
  Dim total;
  std::size_t axis = 0;
};

Dim product(DimSpan dims);

}  // namespace trueshape::infer
