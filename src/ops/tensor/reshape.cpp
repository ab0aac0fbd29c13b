// Operators that read a shape, or give the same elements another one.

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "ops/tensor/axes.hpp"
#include "ops/tensor/elements.hpp"
#include "ops/tensor/families.hpp"
#include "ops/tensor/summary.hpp"

namespace trueshape::ops {
namespace {

void shape(Context& op) {
  if (!op.has_rank(0)) return op.set_output(0, {Dim::unknown()});
  const auto rank = static_cast<std::int64_t>(op.rank(0));
  const auto clamped = [&](std::int64_t axis) {
    return std::clamp<std::int64_t>(axis < 0 ? axis + rank : axis, 0, rank);
  };
  const std::int64_t start = clamped(op.int_attribute("start", 0));
  const std::int64_t end = std::max(start, clamped(op.int_attribute("end", rank)));
  op.set_output(0, {end - start});
  // A shape lives as long as any content, so its dims need no copy.
  if (is_small(op.output(0)))
    op.set_content(0, op.store().content({.elements = op.shape(0).subspan(start, end - start)}));
}

void size(Context& op) {
  op.set_output(0, DimSpan());
  if (op.has_rank(0)) op.set_elements(0, Dims{op.count(0)});
}

void set_reshaped(Context& op, DimSpan dims) {
  op.set_output(0, dims);
  op.set_content(0, reshaped_content(op));
}

// Two element counts, with the dims that both shapes have taken out. That keeps the formulas small.
struct Counts {
  Dims shared;
  Dim input = 1;
  Dim output = 1;
};

constexpr std::size_t kNoAxis = SIZE_MAX;

Counts counts_of(DimSpan input, DimSpan output, std::size_t skipped_axis) {
  Counts counts;
  Dims rest(input);
  for (std::size_t axis = 0; axis < output.size(); ++axis) {
    if (axis == skipped_axis) continue;
    const Dim dim = output[axis];
    Dim* const match =
        dim.is_formula() ? std::ranges::find_if(rest, [&](Dim other) { return other.is(dim); }) : rest.end();
    if (match == rest.end()) {
      counts.output = counts.output * dim;
    } else {
      counts.shared.push_back(dim);
      *match = 1;
    }
  }
  counts.input = product(rest);
  return counts;
}

// Turns Reshape's target, in which -1 means "the rest" and 0 may mean "as in the input", into sizes.
class Reshaper {
 public:
  Reshaper(Context& op, DimSpan target)
      : op_(op), target_(target), dims_(target), copies_zeros_(!op.flag("allowzero")) {}

  const Dims& sizes() {
    for (std::size_t axis = 0; axis < dims_.size(); ++axis) read(axis);
    if (!doubtful_.empty()) settle_doubts();
    if (!op_.has_rank(0)) return dims_;
    if (rest_axis_ != kNoAxis) {
      fill_rest();
    } else {
      require_same_count();
    }
    return dims_;
  }

 private:
  using Axes = SmallVector<std::size_t>;

  void read(std::size_t axis) {
    const Dim size = target_[axis];
    if (!size.is_constant()) {
      if (!op_.proves(size >= (copies_zeros_ ? 1 : 0))) doubtful_.push_back(axis);
    } else if (size.is(0) && copies_zeros_) {
      if (op_.has_rank(0) && axis >= op_.rank(0)) fail(fmt::format("the 0 at position {} has no axis to copy", axis));
      dims_[axis] = copied(axis);
      // ONNX Runtime's optimizer puts -1 for a computed size, which is then undefined.
      if (dims_[axis].is(0) && !std::ranges::all_of(target_, &Dim::is_constant)) note_rejection(op_, 0);
    } else if (size.is(-1)) {
      if (rest_axis_ != kNoAxis) fail("only one size of the target can be -1");
      rest_axis_ = axis;
      dims_[axis] = Dim::unknown();
    } else if (size.value() < 0) {
      fail(fmt::format("the target holds {}, but the only negative size is -1", size.value()));
    }
  }

  Dim copied(std::size_t axis) const { return op_.has_rank(0) && axis < op_.rank(0) ? op_.shape(0)[axis] : Dim(); }

  // Computed sizes that may turn out to be 0 or -1.
  void settle_doubts() {
    for (const std::size_t axis : doubtful_) {
      op_.require(target_[axis] >= (rest_axis_ == kNoAxis ? -1 : 0),
                  {Code::InvalidOperand, "the target can hold one -1, and no other negative size"}, Axis::whole(1));
    }
    if (doubtful_.size() == 1 && rest_axis_ == kNoAxis && follows_from_count(doubtful_[0])) return;
    Axes may_copy;
    for (const std::size_t axis : doubtful_) {
      if (!op_.proves(target_[axis] >= 0)) {
        dims_[axis] = op_.size_from_data();
      } else if (copies_zeros_ && !target_[axis].is(copied(axis))) {
        may_copy.push_back(axis);
      }
    }
    for (std::size_t index = may_copy.size(); index-- > 0;) {
      Axes others = may_copy;
      others.erase_at(index);
      if (rule_out_copy(may_copy[index], others)) may_copy = others;
    }
    for (const std::size_t axis : may_copy) dims_[axis] = given_or_copied(axis);
  }

  Dim given_or_copied(std::size_t axis) const {
    const Dim size = target_[axis];
    sym::Facts if_zero = op_.facts();
    if (if_zero.assume(size == 0) && if_zero.proves(copied(axis) == 1)) return op_.facts().max(size, 1);
    return size + op_.facts().select(size == 0, copied(axis), 0);
  }

  // Where all other sizes are positive, this one is what they leave, whether it is spelt as a size, as 0 or as -1.
  bool follows_from_count(std::size_t axis) {
    if (!op_.has_rank(0)) return false;
    for (std::size_t other = 0; other < dims_.size(); ++other) {
      if (other != axis && !op_.proves(dims_[other] >= 1)) return false;
    }
    const Dim size = target_[axis];
    if (std::ranges::any_of(op_.shape(0), [&](Dim dim) { return dim.is(size); })) {
      // If it is 0, so is the count, and only a 0 can be copied.
      const sym::Condition is_kept = copied(axis).is_known() ? size != 0 || copied(axis) == 0 : size != 0;
      if (copies_zeros_) op_.require(is_kept, kZeroCopies, Axis::whole(0), Axis::whole(1));
      return true;
    }
    rest_axis_ = axis;
    fill_rest();
    rest_axis_ = kNoAxis;
    const sym::Condition fits = size == dims_[axis] || size == -1;
    const bool may_copy = copies_zeros_ && copied(axis).is_known();
    op_.require(may_copy ? fits || size == 0 : fits, kSameCount, Axis::whole(0), Axis::whole(1));
    if (may_copy) op_.require(fits || copied(axis) == dims_[axis], kSameCount, Axis::whole(0), Axis::whole(1));
    return true;
  }

  // Whether a size that may be 0 can be taken as it is, since a 0 would copy a 0, or would make the node fail.
  bool rule_out_copy(std::size_t axis, const Axes& others) {
    constexpr std::size_t kMaxOthers = 3;
    const Dim size = target_[axis];
    sym::Facts if_zero = op_.facts();
    if (!if_zero.assume(size == 0) || if_zero.proves(copied(axis) == 0)) return true;
    if (!op_.has_rank(0)) return false;
    if (axis < op_.rank(0)) {
      Dims dims = dims_;
      dims[axis] = copied(axis);
      if (rest_axis_ != kNoAxis || others.size() > kMaxOthers || !count_differs(if_zero, dims, others)) return false;
    }
    op_.require(size != 0, kZeroCopies, Axis::whole(0), Axis::whole(1));
    return true;
  }

  // Whether `dims` has another count than the input, whichever of the `open` axes are 0 and copy the input's.
  bool count_differs(const sym::Facts& facts, Dims dims, std::span<const std::size_t> open) const {
    if (open.empty()) {
      const Counts counts = counts_of(op_.shape(0), dims, kNoAxis);
      const auto is_positive = [&](Dim dim) { return facts.proves(dim >= 1); };
      return std::ranges::all_of(counts.shared, is_positive) &&
             (facts.proves(counts.input != counts.output) || !sym::Facts(facts).assume(counts.input == counts.output));
    }
    const std::size_t axis = open.front();
    sym::Facts supposed = facts;
    if (supposed.assume(target_[axis] >= 1) && !count_differs(supposed, dims, open.subspan(1))) return false;
    supposed = facts;
    dims[axis] = copied(axis);
    return axis >= op_.rank(0) || !supposed.assume(target_[axis] == 0) ||
           count_differs(supposed, dims, open.subspan(1));
  }

  void fill_rest() {
    constexpr Reason kNotEmpty = {Code::ElementCount, "-1 stands for no one size when another size is 0"};
    const Counts counts = counts_of(op_.shape(0), dims_, rest_axis_);
    Dim others = 1;  // is 0 just where another size is
    for (std::size_t axis = 0; axis < dims_.size(); ++axis) {
      if (axis == rest_axis_ || op_.proves(dims_[axis] >= 1)) continue;
      if (copies_zeros_) {
        op_.require(dims_[axis] != 0, kNotEmpty, Axis::whole(1));
      } else {
        others = others * dims_[axis];
      }
    }
    Dim rest = counts.output.is(0) ? Dim(0) : op_.facts().floor_div(counts.input, counts.output);
    if (!counts.input.is(rest * counts.output)) {
      // The formula must have a value at every size at which the node runs.
      if (!others.is(1)) rest = op_.facts().floor_div(counts.input, op_.facts().max(counts.output, 1));
      const sym::Condition divides = counts.input == rest * counts.output;
      op_.require(others.is(1) ? divides : divides || others == 0,
                  {Code::ElementCount, "the other sizes of the target must divide the number of elements"},
                  Axis::whole(0), Axis::whole(1));
    }
    dims_[rest_axis_] = others.is(1) ? rest : op_.facts().select(others == 0, rest_beside_zero(others), rest);
  }

  // With allowzero, newer versions of ONNX Runtime leave the empty axes out of both counts, and older ones fail.
  Dim rest_beside_zero(Dim others) {
    if (others.is(0)) {
      op_.warn(Code::OutsideSpec, "with allowzero, the target may not hold both 0 and -1; older runtimes refuse it");
      note_rejection(op_, op_.input_count() - 1);
    }
    const auto without_zeros = [&](DimSpan dims) {
      Dims filled(dims);
      for (Dim& dim : filled) dim = op_.facts().max(dim, 1);
      return filled;
    };
    const Counts filled = counts_of(without_zeros(op_.shape(0)), without_zeros(dims_), rest_axis_);
    const Dim rest = op_.facts().floor_div(filled.input, filled.output);
    if (!rest.is_formula()) return rest;
    sym::Facts if_zero = op_.facts();
    return if_zero.assume(others == 0) ? if_zero.present(rest) : rest;
  }

  void require_same_count() {
    const Counts counts = counts_of(op_.shape(0), dims_, kNoAxis);
    if (counts.input.is(counts.output)) return;
    sym::Condition same = counts.input == counts.output;
    for (const Dim dim : counts.shared) {
      if (!op_.proves(dim >= 1)) same.add(dim == 0);
    }
    op_.require(same, kSameCount, Axis::whole(0), Axis::whole(1));
  }

  [[noreturn]] void fail(std::string message) { op_.fail(Code::InvalidOperand, std::move(message), Axis::whole(1)); }

  static constexpr Reason kZeroCopies = {Code::ElementCount, "a 0 in the target would copy the input's size instead"};
  static constexpr Reason kSameCount = {Code::ElementCount, "the number of elements must stay the same"};

  Context& op_;
  DimSpan target_;
  Dims dims_;
  bool copies_zeros_;
  std::size_t rest_axis_ = kNoAxis;
  Positions doubtful_;
};

void reshape(Context& op) {
  if (op.has_rank(1) && op.rank(1) != 1) {
    op.fail(Code::InvalidRank,
            fmt::format("the target must be a 1-D list of sizes, but it is {}; in that list, 0 copies the input's size "
                        "on the same axis, and one -1 stands for whatever is left",
                        op.rank(1) == 0 ? "a scalar" : fmt::format("a {}-D tensor", op.rank(1))),
            Axis::whole(1));
  }
  if (const std::optional<DimSpan> target = op.integers(1)) {
    set_reshaped(op, Reshaper(op, *target).sizes());
  } else if (const Dim rank = op.count(1); rank.is_constant()) {
    set_rank(op, rank.bits());
  }
}

void reshape_by_attribute(Context& op) {
  Dims target;
  for (const std::int64_t size : op.ints("shape")) target.push_back(size);
  set_reshaped(op, Reshaper(op, target).sizes());
}

void flatten(Context& op) {
  const std::int64_t axis = op.int_attribute("axis", 1);
  if (!op.has_rank(0)) return op.set_output(0, {axis == 0 ? Dim(1) : Dim(), Dim()});
  const DimSpan dims = op.shape(0);
  const std::size_t split = std::cmp_equal(axis, dims.size()) ? dims.size() : op.axis(axis, dims.size());
  set_reshaped(op, Dims{product(dims.first(split)), product(dims.subspan(split))});
}

// With no axes, the rank is known only if every size is known to be 1 or known not to be.
void squeeze_ones(Context& op) {
  Dims dims;
  for (const Dim dim : op.shape(0)) {
    const sym::Truth is_one = op.facts().decide(dim == 1);
    if (is_one == sym::Truth::Unknown) return;
    if (is_one == sym::Truth::False) dims.push_back(dim);
  }
  set_reshaped(op, dims);
}

void squeeze(Context& op) {
  op.require_rank(1, 1, 1);
  if (!op.has_rank(0)) return;
  const DimSpan input = op.shape(0);
  const std::optional<Ints> axes = listed_axes(op, 1);
  if (!axes) {
    // Of several axes, two may be the same.
    if (op.count(1).is(1) && !input.empty()) set_rank(op, input.size() - 1);
    return;
  }
  if (axes->empty()) {
    // By the spec, a list that is there and empty removes nothing.
    const bool is_in_doubt =
        (op.has_input(1) || op.has("axes")) && std::ranges::any_of(input, [&](Dim dim) { return op.proves(dim == 1); });
    return is_in_doubt && follows_spec(op) ? set_reshaped(op, input) : squeeze_ones(op);
  }
  const AxisFlags is_removed = flag_axes(op, *axes, input.size());
  Dims dims;
  for (std::size_t axis = 0; axis < input.size(); ++axis) {
    if (is_removed[axis]) {
      op.require(input[axis] == 1, "only an axis of size 1 can be removed", {0, axis});
    } else {
      dims.push_back(input[axis]);
    }
  }
  set_reshaped(op, dims);
}

void unsqueeze(Context& op) {
  op.require_rank(1, 0, 1);
  const std::optional<Ints> axes = op.has_input(1) ? op.constants(1) : op.ints("axes");
  if (!op.has_rank(0)) return;
  const DimSpan input = op.shape(0);
  if (!axes) {
    if (const Dim added = op.count(1); added.is_constant()) set_rank(op, input.size() + added.bits());
    return;
  }
  Dims dims(input.size() + axes->size(), Dim::unknown());
  for (const std::size_t axis : distinct_positions(op, *axes, dims.size())) dims[axis] = 1;
  std::size_t next = 0;
  for (Dim& dim : dims) {
    if (!dim.is_known()) dim = input[next++];
  }
  set_reshaped(op, dims);
}

constexpr Rule kRules[] = {
    {"Shape", 1, "tensor -> int64", shape},
    {"Size", 1, "tensor -> int64", size},
    {"Reshape", 1, "T -> T", reshape_by_attribute},
    {"Reshape", 5, "T, int64 -> T", reshape},
    {"Flatten", 1, "T -> T", flatten},
    {"Squeeze", 1, "T -> T", squeeze},
    {"Squeeze", 13, "T, int64? -> T", squeeze},
    {"Unsqueeze", 1, "T -> T", unsqueeze},
    {"Unsqueeze", 13, "T, int64 -> T", unsqueeze},
};

}  // namespace

std::span<const Rule> reshape_rules() { return kRules; }

}  // namespace trueshape::ops
