#pragma once

// Owns the shapes, contents and containers that types point to.

#include <array>
#include <cstdint>
#include <span>

#include "infer/type.hpp"
#include "support/arena.hpp"
#include "support/intern_table.hpp"

namespace trueshape::infer {

class TypeStore {
 public:
  // None past kMaxRank.
  const Shape* shape(DimSpan dims) {
    if (dims.size() > 1 || (dims.size() == 1 && dims[0].bits() >= kShortLists)) return intern(dims);
    const Shape*& known = dims.empty() ? scalar_ : short_lists_[dims[0].bits()];
    return known != nullptr ? known : known = intern(dims);
  }
  std::uint32_t shape_count() const { return shape_count_; }

  const Shape* simplified(const Shape& shape, const sym::Facts& facts) {
    if (!shape.has_formula) return &shape;
    return shape.simplified != nullptr && shape.epoch == facts.epoch() ? shape.simplified : simplify(shape, facts);
  }

  const Content* content(const Content& content) { return arena_.make(content); }
  const Content* elements(DimSpan elements) { return content({.elements = arena_.copy(elements)}); }

  Dim handle(const Real& real);
  Real real(Dim handle) const { return handle.is_constant() ? reals_[handle.value()] : Real(); }

  Type tensor(ElementType element, DimSpan dims) { return {TypeKind::Tensor, element, shape(dims)}; }
  Type scalar(ElementType element, Dim value);
  Type container(TypeKind kind, const Type& item, Dim length);
  Type sequence(std::span<const Type> items);

  // A constant of the model. Its elements are not read.
  Type stored(const ir::Model& model, ir::ConstantId constant);

  // What holds for a value that is either of the two. It uses no facts.
  Type join(const Type& one, const Type& other);

  // The type with `change` applied to every dim, in containers too, and without contents.
  template <class Change>
  Type map_dims(Type type, const Change& change) {
    type.content = nullptr;
    if (type.shape != nullptr && type.shape->has_formula) {
      Dims dims(type.shape->dims);
      for (Dim& dim : dims) dim = change(dim);
      type.shape = shape(dims);
    }
    if (type.container != nullptr) {
      type.container = arena_.make(Container{map_dims(type.container->item, change), change(type.container->length)});
    }
    return type;
  }

  Arena& arena() { return arena_; }

 private:
  static constexpr std::size_t kUsualShapes = 31;
  static constexpr std::size_t kShortLists = 8;

  const Shape* intern(DimSpan dims);
  const Shape* simplify(const Shape& shape, const sym::Facts& facts);

  Arena arena_;
  InternTable<const Shape*> shapes_{arena_, kUsualShapes};
  // Half of an export's values are scalars and short lists of sizes, which need no search.
  const Shape* scalar_ = nullptr;
  std::array<const Shape*, kShortLists> short_lists_{};
  std::uint32_t shape_count_ = 0;
  SmallVector<Real, 16> reals_;
};

}  // namespace trueshape::infer
