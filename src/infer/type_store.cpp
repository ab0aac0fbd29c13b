#include "infer/type_store.hpp"

#include <algorithm>

namespace trueshape::infer {
namespace {

std::uint32_t hash_of(DimSpan dims) {
  std::uint64_t hash = dims.size();
  for (const Dim dim : dims) hash = mix(hash, dim.bits());
  return static_cast<std::uint32_t>(hash);
}

bool same_bits(DimSpan one, DimSpan other) {
  return std::equal(one.begin(), one.end(), other.begin(), other.end(),
                    [](Dim left, Dim right) { return left.bits() == right.bits(); });
}

void summarize(Shape& shape) {
  bool is_empty = false;
  for (const Dim dim : shape.dims) {
    shape.has_formula |= dim.is_formula();
    shape.has_unknown |= !dim.is_known();
    shape.has_negative |= dim.is_constant() && dim.value() < 0;
    is_empty |= dim.is(0);
  }
  if (is_empty || !shape.has_formula) shape.count = product(shape.dims);
}

// A chain of nodes can wrap a type without end, and types are walked by recursion.
Type as_item(const Type& type) {
  constexpr int kMaxNesting = 16;
  int depth = 1;
  for (const Container* inner = type.container; inner != nullptr; inner = inner->item.container) ++depth;
  return depth > kMaxNesting ? Type() : type;
}

Dim common(Dim one, Dim other) { return one.is(other) ? one : Dim::unknown(); }

}  // namespace

Dim product(DimSpan dims) {
  // The numbers go first, so that they cost one multiplication of a formula between them.
  Dim result = 1;
  for (const Dim dim : dims) {
    if (dim.is(0)) return 0;
    if (dim.is_constant()) result = result * dim;
  }
  for (const Dim dim : dims) {
    if (!dim.is_constant()) result = result.is(1) ? dim : result * dim;
  }
  return result;
}

const Shape* TypeStore::intern(DimSpan dims) {
  if (dims.size() > kMaxRank) return nullptr;
  const auto matches = [&](const Shape* known) { return same_bits(known->dims, dims); };
  return shapes_.find_or_add(hash_of(dims), matches, [&] {
    Shape* shape = arena_.make(Shape{.dims = arena_.copy(dims), .index = shape_count_++});
    summarize(*shape);
    return shape;
  });
}

const Shape* TypeStore::simplify(const Shape& shape, const sym::Facts& facts) {
  Dims dims(shape.dims);
  for (Dim& dim : dims) {
    if (const Dim simpler = facts.simplify(dim); simpler.is_known()) dim = simpler;
  }
  shape.epoch = facts.epoch();
  shape.simplified = same_bits(dims, shape.dims) ? &shape : this->shape(dims);
  return shape.simplified;
}

Dim TypeStore::handle(const Real& real) {
  if (real.kind == Real::Kind::Unknown) return Dim::unknown();
  reals_.push_back(real);
  return reals_.size() - 1;
}

Type TypeStore::scalar(ElementType element, Dim value) {
  return {TypeKind::Tensor, element, shape({}), value.is_known() ? elements({&value, 1}) : nullptr};
}

Type TypeStore::container(TypeKind kind, const Type& item, Dim length) {
  return {.kind = kind, .container = arena_.make(Container{as_item(item), length})};
}

Type TypeStore::sequence(std::span<const Type> items) {
  Container all{.length = items.size()};
  if (!items.empty()) all.item = as_item(items.front());
  for (const Type& item : items) all.item = join(all.item, item);
  const auto is_plain = [](const Type& item) { return item.container == nullptr; };
  if (items.size() <= kMaxElements && std::ranges::all_of(items, is_plain)) all.items = arena_.copy(items);
  return {.kind = TypeKind::Sequence, .container = arena_.make(all)};
}

Type TypeStore::stored(const ir::Model& model, ir::ConstantId constant) {
  const ir::Constant& tensor = model.constants[constant];
  Dims dims;
  for (const std::int64_t size : model.dims(tensor)) dims.push_back(size);
  Type type = this->tensor(tensor.element, dims);
  // Weights get no content, so that no rule can read them, and two layers have equal operands.
  const bool may_steer = tensor.element == ElementType::Int64 || tensor.element == ElementType::Int32 ||
                         tensor.element == ElementType::Bool;
  if (may_steer || (type.shape != nullptr && type.shape->count.bits() <= kMaxElements)) {
    type.content = content({.kind = Content::Kind::Stored, .constant = constant});
  }
  return type;
}

Type TypeStore::join(const Type& one, const Type& other) {
  if (one.kind != other.kind) return {};
  Type both{one.kind, one.element == other.element ? one.element : ElementType::Unknown};
  if (one.shape == other.shape) {
    both.shape = one.shape;
    if (one.content == other.content) both.content = one.content;
  } else if (one.shape != nullptr && other.shape != nullptr && one.shape->dims.size() == other.shape->dims.size()) {
    Dims dims(one.shape->dims);
    for (std::size_t axis = 0; axis < dims.size(); ++axis) dims[axis] = common(dims[axis], other.shape->dims[axis]);
    both.shape = shape(dims);
  }
  if (one.container == other.container) {
    both.container = one.container;
  } else if (one.container != nullptr && other.container != nullptr) {
    const Container& first = *one.container;
    const Container& second = *other.container;
    // An empty one says nothing about the items.
    const Type item = first.length.is(0)    ? second.item
                      : second.length.is(0) ? first.item
                                            : join(first.item, second.item);
    both.container = arena_.make(Container{item, common(first.length, second.length)});
  }
  return both;
}

}  // namespace trueshape::infer
