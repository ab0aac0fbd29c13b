#include "symbolic/tally.hpp"

#include <fmt/format.h>

#include <vector>

#include "symbolic/poly.hpp"
#include "symbolic/printer.hpp"

namespace trueshape::sym {
namespace {

Monomial factors_of(Dim product) { return product.is_formula() ? terms_of(product)[0].factors : Monomial(); }

}  // namespace

void Tally::add_part(std::uint32_t key, const Part& part) {
  const auto place = parts_.try_emplace(key, Part{part.product}).first;
  place->second.count += part.count;
  if (place->second.count == 0) parts_.erase(place);
}

void Tally::add(Dim dim, std::int64_t times) {
  for (const Term& term : terms_of(dim)) {
    const Dim product = dim_of({1, term.factors});
    add_part(product.poly().id + 1, {product, Wide{term.coefficient} * times});
  }
  add_part(0, {1, Wide{constant_of(dim)} * times});
}

void Tally::subtract(const Tally& other) {
  for (const auto& [key, part] : other.parts_) add_part(key, {part.product, -part.count});
}

Dim Tally::dim() const {
  Sum sum;
  for (const auto& [key, part] : parts_) {
    if (!fits(part.count)) return Dim::unknown();
    sum.add(part.product, static_cast<std::int64_t>(part.count));
  }
  return sum.finish();
}

std::optional<std::int64_t> evaluate(const Tally& tally, std::span<const std::int64_t> values) {
  Wide sum = 0;
  for (const auto& [key, part] : tally.parts()) {
    const std::optional<std::int64_t> product = evaluate(part.product, values);
    if (!product || !fits(part.count) || !fits(part.count * *product)) return std::nullopt;
    sum += part.count * *product;
  }
  return fits(sum) ? std::optional(static_cast<std::int64_t>(sum)) : std::nullopt;
}

std::string to_string(const Tally& tally) {
  if (const Dim whole = tally.dim(); whole.is_known()) return to_string(whole);
  std::string text;
  for (const auto& [key, part] : tally.parts()) {
    const char* sign = part.count < 0 ? " - " : " + ";
    text += text.empty() ? fmt::format("{}", part.count) : fmt::format("{}{}", sign, magnitude(part.count));
    if (part.product.is_formula()) text += "*(" + to_string(part.product) + ")";
  }
  return text;
}

bool TallyOrder::proves_at_least(const Tally& larger, const Tally& smaller) {
  Tally difference = larger;
  difference.subtract(smaller);
  return outweighs(difference) || facts_.proves(difference.dim() >= 0);
}

// Each subtracted term is paid for by added ones that are no smaller. Those of a high degree have the fewest that can
// pay, so they go first, and take the smallest that can.
bool TallyOrder::outweighs(const Tally& difference) {
  std::vector<Tally::Part> added;
  std::vector<Tally::Part> owed;
  for (const auto& [key, part] : difference.parts()) {
    if (part.count > 0 && !covers(part.product, part.product)) return false;
    (part.count > 0 ? added : owed).push_back({part.product, magnitude(part.count)});
  }
  const auto degree = [](const Tally::Part& part) { return factors_of(part.product).size(); };
  std::ranges::stable_sort(added, {}, degree);
  std::ranges::stable_sort(owed, std::greater(), degree);
  for (Tally::Part& debt : owed) {
    for (Tally::Part& credit : added) {
      if (debt.count <= 0) break;
      if (credit.count == 0 || !covers(credit.product, debt.product)) continue;
      const Wide worth = debt.product.is_constant() ? std::max<Wide>(facts_.bounds(credit.product).low, 1) : 1;
      const Wide paid = std::min(credit.count, ceil_quotient(debt.count, worth));
      credit.count -= paid;
      debt.count -= paid * worth;
    }
    if (debt.count > 0) return false;
  }
  return true;
}

// Whether `larger >= smaller >= 0`, for two products.
bool TallyOrder::covers(Dim larger, Dim smaller) {
  const auto [place, is_new] = covers_.try_emplace({larger.bits(), smaller.bits()});
  if (is_new) place->second = matches_factors(larger, smaller);
  return place->second;
}

bool TallyOrder::matches_factors(Dim larger, Dim smaller) const {
  std::vector<const Atom*> spare(factors_of(larger).begin(), factors_of(larger).end());
  for (const Atom* atom : factors_of(smaller)) {
    auto match = std::ranges::find(spare, atom);
    if (match == spare.end()) {
      match = std::ranges::find_if(spare, [&](const Atom* other) { return facts_.proves(other->dim >= atom->dim); });
    }
    if (match == spare.end() || !facts_.proves(atom->dim >= 0)) return false;
    spare.erase(match);
  }
  return std::ranges::all_of(spare, [&](const Atom* atom) { return facts_.proves(atom->dim >= 1); });
}

}  // namespace trueshape::sym
