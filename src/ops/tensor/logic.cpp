// Comparisons, logic and Where. A boolean is a dim that is 0 or 1.

#include "ops/tensor/elementwise.hpp"
#include "ops/tensor/families.hpp"

namespace trueshape::ops {
namespace {

using sym::Relation;

// Greater is Less with its operands swapped.
template <Relation kRelation, bool kSwapped>
Dim compared(Context& op, Dim left, Dim right) {
  if (kSwapped) std::swap(left, right);
  if (!is_floating(op.element_type(0))) return boolean_of(op, {left, right, kRelation});
  return boolean_of(op, {real_arithmetic(op).order(op.real(left), op.real(right)), 0, kRelation});
}

// Whether the input counts up along the axis that is `back` from the last, and has no other.
bool counts_along(Context& op, std::size_t index, const Summary& summary, std::size_t back) {
  return summary.step.is(1) && op.rank(index) > back && runs_along(op.shape(index), op.rank(index) - 1 - back);
}

// The mask `lower + gap <= upper`.
template <int kGap, bool kSwapped>
const Content* summarize_order(Context& op, const Summary& left, const Summary& right) {
  const std::size_t low = kSwapped ? 1 : 0;
  const std::size_t high = 1 - low;
  const Summary& lower = kSwapped ? right : left;
  const Summary& upper = kSwapped ? left : right;
  if (op.proves(lower.extremes.greatest + kGap <= upper.extremes.least)) return fill(op, 1);
  if (op.proves(lower.extremes.least + kGap > upper.extremes.greatest)) return fill(op, 0);

  const Dim slack = upper.first - lower.first - kGap;
  if (counts_along(op, low, lower, 0) && counts_along(op, high, upper, 1)) return triangle(op, slack, false);
  if (counts_along(op, low, lower, 1) && counts_along(op, high, upper, 0)) return triangle(op, -slack, true);
  const auto leading = [&](Dim count, std::size_t index) {
    return op.facts().max(op.facts().min(count, op.count(index)), 0);
  };
  if (lower.step.is(1) && upper.is_fill() && keeps_positions(op, low)) return counted(op, leading(slack + 1, low));
  if (upper.step.is(1) && lower.is_fill() && keeps_positions(op, high)) {
    return counted(op, leading(op.count(high) + slack, high));
  }
  return nullptr;
}

const Content* summarize_equal(Context& op, const Summary& left, const Summary& right) {
  const bool are_apart = op.proves(left.extremes.greatest < right.extremes.least) ||
                         op.proves(right.extremes.greatest < left.extremes.least);
  return are_apart ? fill(op, 0) : nullptr;
}

template <Relation kRelation, bool kSwapped>
void order(Context& op) {
  elementwise<compared<kRelation, kSwapped>, summarize_order<kRelation == Relation::Below ? 1 : 0, kSwapped>>(op);
}

// And, which 0 decides, or Or, which 1 decides.
template <int kDecisive>
Dim connected(Context& op, Dim left, Dim right) {
  if (left.is(kDecisive) || right.is(kDecisive)) return kDecisive;
  return kDecisive == 0 ? op.facts().min(left, right) : op.facts().max(left, right);
}

template <int kDecisive>
const Content* summarize_connected(Context& op, const Summary& left, const Summary& right) {
  const auto is_all = [](const Summary& summary, int value) { return summary.is_fill() && summary.first.is(value); };
  if (is_all(left, kDecisive) || is_all(right, kDecisive)) return fill(op, kDecisive);
  if (is_all(left, 1 - kDecisive)) broadcast_content(op, 1);
  if (is_all(right, 1 - kDecisive)) broadcast_content(op, 0);
  return op.output(0).content;
}

Dim differing(Context& op, Dim left, Dim right) { return boolean_of(op, left != right); }

void negation(Context& op) {
  same_shape(op);
  const Content* content = op.input(0).content;
  if (content == nullptr || map_elements(op, [](Dim element) { return 1 - element; })) return;
  if (content->kind == Content::Kind::Triangle) {
    const bool was_upper = content->second.is(1);
    op.set_content(0, triangle(op, content->first + (was_upper ? -1 : 1), !was_upper));
  } else if (content->kind == Content::Kind::Counted) {
    op.set_content(0, counted(op, op.count(0) - content->first));
  }
}

Dim chosen(Context& op, Dim condition, Dim then, Dim otherwise) {
  if (condition.is_constant()) return condition.is(0) ? otherwise : then;
  if (then.is(otherwise)) return then;
  if (!condition.is_known() || is_floating(op.element_type(1))) return {};
  return op.facts().select(condition != 0, then, otherwise);
}

void where(Context& op) {
  broadcast_inputs(op);
  if (op.input(0).content == nullptr || op.output(0).shape == nullptr) return;
  std::optional<Elements> elements = is_small(op.output(0)) ? broadcast_elements(op, 0) : std::nullopt;
  if (!elements) {
    const Summary condition = summary_of(op, 0);
    if (condition.is_fill() && condition.first.is_constant()) broadcast_content(op, condition.first.is(0) ? 2 : 1);
    return;
  }
  const std::optional<Elements> then = broadcast_elements(op, 1);
  const std::optional<Elements> otherwise = broadcast_elements(op, 2);
  if (!then && !otherwise) return;
  for (std::size_t at = 0; at < elements->size(); ++at) {
    (*elements)[at] = chosen(op, (*elements)[at], then ? (*then)[at] : Dim(), otherwise ? (*otherwise)[at] : Dim());
  }
  op.set_elements(0, *elements);
}

constexpr Rule kRules[] = {
    {"Equal", 1, "T, T -> bool", broadcast_by_attribute},
    {"Equal", 7, "T, T -> bool", elementwise<compared<Relation::Equal, false>, summarize_equal>},
    {"Less", 1, "T, T -> bool", broadcast_by_attribute},
    {"Less", 7, "T, T -> bool", order<Relation::Below, false>},
    {"Greater", 1, "T, T -> bool", broadcast_by_attribute},
    {"Greater", 7, "T, T -> bool", order<Relation::Below, true>},
    {"LessOrEqual", 12, "T, T -> bool", order<Relation::AtMost, false>},
    {"GreaterOrEqual", 12, "T, T -> bool", order<Relation::AtMost, true>},
    {"And", 1, "bool, bool -> bool", broadcast_by_attribute},
    {"And", 7, "bool, bool -> bool", elementwise<connected<0>, summarize_connected<0>>},
    {"Or", 1, "bool, bool -> bool", broadcast_by_attribute},
    {"Or", 7, "bool, bool -> bool", elementwise<connected<1>, summarize_connected<1>>},
    {"Xor", 1, "bool, bool -> bool", broadcast_by_attribute},
    {"Xor", 7, "bool, bool -> bool", elementwise<differing>},
    {"Not", 1, "bool -> bool", negation},
    {"Where", 9, "bool, T, T -> T", where},
};

}  // namespace

std::span<const Rule> logic_rules() { return kRules; }

}  // namespace trueshape::ops
