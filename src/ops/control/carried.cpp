#include "ops/control/carried.hpp"

#include <algorithm>
#include <utility>

namespace trueshape::ops {
namespace {

bool same_type(const Type& one, const Type& other) {
  if (one.kind != other.kind || one.element != other.element || one.shape != other.shape) return false;
  if (one.container == nullptr || other.container == nullptr) return one.container == other.container;
  return one.container->length.bits() == other.container->length.bits() &&
         same_type(one.container->item, other.container->item);
}

}  // namespace

bool Carried::Progression::revise(Dim next, const TripEnd& end) {
  if (!first.is_known() || end.facts.proves(next == at(end.trip + 1))) return false;
  step = step.is(0) ? end.outer.outside(next - first) : Dim::unknown();
  if (!step.is_known() || step.is(0)) first = Dim::unknown();
  return true;
}

Carried::Carried(Context& op, const Type& initial) : op_(&op), type_(initial) {
  if (initial.container != nullptr) length_.first = initial.container->length;
  if (initial.shape == nullptr) return;
  for (const Dim dim : initial.shape->dims) dims_.push_back({dim});
  if (is_floating(initial.element)) return;
  for (const Dim element : op.elements(initial).value_or(DimSpan())) elements_.push_back({element});
}

Dims Carried::all_at(const Progressions& all, Dim trip) {
  Dims dims;
  for (const Progression& one : all) dims.push_back(one.at(trip));
  return dims;
}

Type Carried::at(Dim trip) const {
  infer::TypeStore& store = op_->store();
  Type type = type_;
  if (type.shape != nullptr) type.shape = store.shape(all_at(dims_, trip));
  if (!elements_.empty()) type.content = store.elements(all_at(elements_, trip));
  if (type.container != nullptr && !length_.at(trip).is(type.container->length)) {
    type.container = store.container(type.kind, type.container->item, length_.at(trip)).container;
  }
  return type;
}

void Carried::forget() {
  type_ = {type_.kind, type_.element};
  elements_.clear();
}

bool Carried::revise_all(Progressions& all, DimSpan next, const TripEnd& end) {
  bool is_changed = false;
  for (std::size_t index = 0; index < all.size(); ++index) is_changed |= all[index].revise(next[index], end);
  return is_changed;
}

bool Carried::revise(const Type& result, const TripEnd& end) {
  if (type_.shape != nullptr && result.shape != nullptr && result.shape->dims.size() == dims_.size()) {
    return revise_tensor(result, end);
  }
  if (type_.container != nullptr && result.container != nullptr && result.kind == type_.kind) {
    return revise_container(*result.container, end);
  }
  // A body may take an optional and give back what it holds.
  if (type_.container != nullptr && type_.kind == TypeKind::Optional) return revise_container({result, 1}, end);
  const bool knew_more = type_.shape != nullptr || type_.container != nullptr || type_.content != nullptr;
  forget();
  return knew_more;
}

bool Carried::revise_tensor(const Type& result, const TripEnd& end) {
  const bool was_resized = revise_all(dims_, result.shape->dims, end);
  if (!was_resized && !elements_.empty()) {
    const std::optional<DimSpan> next = op_->elements(result);
    if (next && next->size() == elements_.size()) return revise_all(elements_, *next, end);
  }
  if (!was_resized && elements_.empty() && result.content == type_.content) return false;
  const bool knew_elements = type_.content != nullptr || !elements_.empty();
  type_.content = nullptr;
  elements_.clear();
  return was_resized || knew_elements;
}

bool Carried::revise_container(const Container& result, const TripEnd& end) {
  if (&result == type_.container && length_.step.is(0)) return false;
  infer::TypeStore& store = op_->store();
  const Container& before = *type_.container;
  const Type next = store.map_dims(result.item, [&](Dim dim) { return end.outer.outside(dim); });
  const bool was_always_empty = length_.first.is(0) && length_.step.is(0);
  const Type item = result.length.is(0) ? before.item : was_always_empty ? next : store.join(before.item, next);
  const bool knew_more = !before.items.empty() || before.piece.is_known() || before.item.content != item.content ||
                         !same_type(before.item, item);
  type_.container = store.container(type_.kind, item, before.length).container;
  return length_.revise(result.length, end) || knew_more;
}

}  // namespace trueshape::ops
