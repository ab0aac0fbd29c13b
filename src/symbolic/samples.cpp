#include "symbolic/samples.hpp"

#include <algorithm>
#include <utility>

#include "symbolic/evaluation.hpp"
#include "symbolic/tables.hpp"

namespace trueshape::sym {
namespace {

constexpr std::int64_t kUnmoved = kSmallest;
constexpr int kMaxReplacements = 2;
constexpr int kMaxMoves = 96;  // that are tried for one point each time that the facts change

// One point under the present facts.
class Sampler {
 public:
  Sampler(const Knowledge& known, Samples::Point& point, std::size_t number)
      : known_(known), point_(point), number_(number) {}

  Number value_of(Dim dim) const { return evaluate_with(dim, *this); }

  Number operator()(const Atom& symbol) const {
    const Dim replacement = known_.replacement_of(symbol);
    if (!replacement.is_known()) return place_of(symbol);
    if (replacements_ == kMaxReplacements) return std::nullopt;
    ++replacements_;
    const Number value = value_of(replacement);
    --replacements_;
    return value;
  }

  Number recall(const Atom& atom) const {
    if (atom.id >= point_.atoms.size()) point_.atoms.resize(std::size_t{2} * atom.id);
    if (point_.atoms[atom.id].epoch != point_.position) {
      const Number value = evaluate_with(atom, *this);
      point_.atoms[atom.id] = {point_.position, value};
    }
    return point_.atoms[atom.id].value;
  }

  // Moves the point to where the facts hold, as far as that is easy.
  void adjust() {
    ++point_.position;
    facts_.append(known_.constraints);
    for (const Rewrite& rewrite : known_.rewrites) facts_.push_back(is_zero(rewrite.difference));
    std::uint64_t untrusted = 0;
    for (const Constraint& fact : facts_) {
      if (!holds(fact) && !mend(fact)) untrusted |= summary_of(fact.value).symbols;
    }
    for (point_.untrusted = 0; point_.untrusted != untrusted;) {
      point_.untrusted = untrusted;
      for (const Constraint& fact : facts_) {
        if ((summary_of(fact.value).symbols & untrusted) != 0) untrusted |= summary_of(fact.value).symbols;
      }
    }
    point_.epoch = known_.epoch;
  }

 private:
  // The points start at the least values, just above them, and at large ones that are round or not.
  std::int64_t start_of(const Atom& symbol, std::int64_t least) const {
    const std::int64_t spread = symbol.symbol.index % 7;
    const bool is_input = remoteness(symbol.summary) == 0;
    const std::array<std::int64_t, 4> rises = {0, 1 + spread % 3, is_input ? 1024 * (spread + 2) : 2 + spread,
                                               is_input ? 997 - 101 * spread : 61 + spread};
    return number_ == 2 && is_input ? rises[2] : saturated(Wide{least} + rises[number_]);
  }

  std::int64_t place_of(const Atom& symbol) const {
    const Interval range = known_.range_of(symbol);
    const std::uint32_t index = symbol.symbol.index;
    const bool was_moved = index < point_.values.size() && point_.values[index] != kUnmoved;
    const std::int64_t value = was_moved ? point_.values[index] : start_of(symbol, has_low(range) ? range.low : -2);
    return std::max(range.low, std::min(value, range.high));
  }

  bool holds(const Constraint& fact) const {
    const Number value = value_of(fact.value);
    return value && fact.accepts(*value);
  }

  bool mend(const Constraint& broken) {
    const SmallVector<SymbolId> symbols = symbols_in(broken.value);
    for (std::size_t index = symbols.size(); index-- > 0;) {
      const Atom& symbol = *as_atom(known_.tables->symbols[symbols[index].index].dim);
      if (mend_by(broken, symbol)) return true;
    }
    return false;
  }

  // No fact before the broken one may break instead.
  bool mend_by(const Constraint& broken, const Atom& symbol) {
    const std::int64_t before = place_of(symbol);
    if (symbol.symbol.index >= point_.values.size()) point_.values.resize(symbol.symbol.index + 1, kUnmoved);
    std::int64_t& value = point_.values[symbol.symbol.index];
    const auto works = [&](Wide candidate) {
      if (--moves_ < 0) return false;
      value = saturated(candidate);
      ++point_.position;
      return holds(broken) && std::all_of(std::as_const(facts_).begin(), &broken, [&](const Constraint& earlier) {
               return !may_share_symbols(earlier.value, symbol.dim) || holds(earlier);
             });
    };
    // Where the fact would be just met if it were linear, then round numbers, which meet most congruences.
    if (const Number gap = value_of(broken.value); gap && (works(Wide{before} + *gap) || works(Wide{before} - *gap))) {
      return true;
    }
    for (const std::int64_t unit : {2, 8, 32, 224, 384, 1024}) {
      if (works((floor_quotient(before, unit) + 1) * unit)) return true;
    }
    if (works(1) || works(0)) return true;
    value = before;
    ++point_.position;
    return false;
  }

  const Knowledge& known_;
  Samples::Point& point_;
  std::size_t number_;
  SmallVector<Constraint> facts_;
  int moves_ = kMaxMoves;
  mutable int replacements_ = 0;  // that are being evaluated
};

}  // namespace

bool Samples::refute(const Knowledge& known, Dim goal, std::span<const Dim> premises) {
  std::uint64_t symbols = summary_of(goal).symbols;
  for (const Dim premise : premises) symbols |= summary_of(premise).symbols;
  for (std::size_t number = 0; number < points_.size(); ++number) {
    Sampler sampler(known, points_[number], number);
    if (points_[number].epoch != known.epoch) sampler.adjust();
    if ((points_[number].untrusted & symbols) != 0 || sampler.value_of(goal).value_or(0) >= 0) continue;
    if (std::ranges::all_of(premises, [&](Dim premise) { return sampler.value_of(premise).value_or(-1) >= 0; }))
      return true;
  }
  return false;
}

}  // namespace trueshape::sym
