#include "ops/control/recurrence.hpp"

#include <utility>

namespace trueshape::ops {
namespace {

// A chain of values that each take the last one's type needs a pass for each. Past this the state is unknown.
constexpr int kMaxPasses = 12;

}  // namespace

Recurrence::Recurrence(Context& op, ir::GraphId body, std::span<const Type> initial, std::size_t first_state, Dim limit,
                       Inputs inputs, StateShapes shapes)
    : op_(op),
      body_(body),
      first_state_(first_state),
      inputs_(std::move(inputs)),
      shapes_(shapes),
      outer_(op),
      trip_(op.engine().analysis().add_symbol(sym::SymbolKind::Varying, {infer::Origin::Cause::Trip, op.node()})),
      scope_(op.engine().open_scope()) {
  state_.reserve(initial.size());
  for (const Type& type : initial) state_.emplace_back(op, type);
  for (int pass = 0;; ++pass) {
    run(limit, /*is_trial=*/true, /*is_certain=*/false);
    // Every guess covers the first trip, and nothing follows a trip that fails.
    if (scope_.has_failed || !revise()) break;
    if (pass < kMaxPasses) continue;
    for (Carried& carried : state_) carried.forget();
  }
}

void Recurrence::run(Dim limit, bool is_trial, bool is_certain) {
  scope_ = op_.engine().open_scope();
  scope_.repeats = true;
  scope_.runs = limit;
  scope_.trip = trip_;
  scope_.is_trial |= is_trial;
  scope_.is_certain &= is_certain;
  scope_.facts.assume(trip_ < limit);
  Types state;
  for (const Carried& carried : state_) state.push_back(carried.at(trip_));
  results_ = op_.engine().run_body(op_.node(), body_, inputs_(state, trip_), scope_);
}

bool Recurrence::revise() {
  bool is_changed = false;
  for (std::size_t index = 0; index < state_.size(); ++index) {
    Type result = results_[first_state_ + index];
    if (const infer::Shape* shape = state_[index].at(trip_).shape;
        shapes_ == StateShapes::MustStay && result.shape != shape) {
      result = {result.kind, result.element, shape};
    }
    is_changed |= state_[index].revise(result, {scope_.facts, outer_, trip_});
  }
  return is_changed;
}

Dim Recurrence::at_trip(Dim dim, Dim trip) const {
  const sym::Algebra& algebra = op_.engine().analysis().algebra;
  return sym::substitute(sym::without_internal_symbols(dim), [&](sym::SymbolId symbol) {
    return algebra[symbol].dim.is(trip_) ? trip : algebra[symbol].dim;
  });
}

Dim Recurrence::trips_while(const sym::Comparison& test) const {
  if (test.relation != sym::Relation::AtMost && test.relation != sym::Relation::Below) return Dim::unknown();
  const Dim margin =
      sym::without_internal_symbols(test.right - test.left) - (test.relation == sym::Relation::Below ? 1 : 0);
  const Dim first = outer_.outside(at_trip(margin, 0));
  const Dim loss = first - outer_.outside(at_trip(margin, 1));
  if (!margin.is(first - trip_ * loss) || !op_.proves(loss >= 1)) return Dim::unknown();
  return op_.facts().max(op_.facts().floor_div(first, loss) + 2, 1);
}

void Recurrence::finish(Dim trips) {
  trips_ = trips;
  infer::Engine& engine = op_.engine();
  const bool has_failed = scope_.has_failed;
  const bool must_run = op_.proves(trips >= 1);
  if (!engine.scope().is_trial) run(trips, /*is_trial=*/false, must_run);
  if (has_failed || scope_.has_failed) {
    engine.scope().has_failed |= must_run;
    if (!must_run) op_.require(trips == 0, "the body fails");
    Context::stop();
  }
  adopt_requirements();
}

// The first and the last trip are the ones that can be named from outside.
void Recurrence::adopt_requirements() {
  for (const infer::Requirement& requirement : scope_.requirements) {
    for (const Dim trip : {Dim(0), trips_ - 1}) {
      const sym::Condition condition =
          outer_.outside(requirement.condition, [&](Dim dim) { return at_trip(dim, trip); });
      adopt(op_, requirement, op_.proves(trips_ >= 1) ? condition : condition || trips_ <= 0);
    }
  }
}

Type Recurrence::final_state(std::size_t index) const {
  Type guessed = state_[index].at(trips_);
  const Type& result = results_[first_state_ + index];
  if (guessed.kind == TypeKind::Optional && result.kind != TypeKind::Optional) {
    guessed = guessed.container != nullptr ? guessed.container->item : Type();
  }
  if (guessed.kind == TypeKind::Unknown) guessed = {result.kind, result.element};
  if (!op_.proves(trips_ >= 1)) return guessed;

  const Type last = op_.store().map_dims(result, [&](Dim dim) { return outer_.outside(at_trip(dim, trips_ - 1)); });
  if (guessed.shape == nullptr || last.shape == nullptr) return guessed.container != nullptr ? guessed : last;
  Dims dims(guessed.shape->dims);
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    if (!dims[axis].is_known()) dims[axis] = last.shape->dims[axis];
  }
  guessed.shape = op_.store().shape(dims);
  return guessed;
}

Type Recurrence::on_every_trip(std::size_t index) const {
  return op_.store().map_dims(results_[index], [&](Dim dim) { return outer_.outside(scope_.facts.present(dim)); });
}

}  // namespace trueshape::ops
