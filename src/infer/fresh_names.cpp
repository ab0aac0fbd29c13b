#include "infer/fresh_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "infer/input_names.hpp"
#include "wire/types.hpp"

namespace trueshape::infer {
namespace {

class FreshNamer {
 public:
  explicit FreshNamer(Analysis& analysis) : analysis_(analysis), algebra_(analysis.algebra) {}

  void name_all() {
    std::vector<ir::ValueId> open;
    for (ir::ValueId value{0}; value.index < analysis_.types.size(); ++value.index) {
      const Shape* shape = analysis_.types[value].shape;
      if (shape != nullptr && std::any_of(shape->dims.begin(), shape->dims.end(), is_fresh)) open.push_back(value);
    }
    for (const ir::ValueId value : open) note_plain_sizes(value);
    for (const ir::ValueId value : open) alias_computed_sizes(value);
    for (const auto& [name, dim] : analysis_.declared_names) offer(sym::as_symbol(dim), name);
    // The names on the outputs are those that callers know.
    for (const ir::Declaration& output : analysis_.model.graphs[analysis_.model.main].outputs) {
      if (output.value) offer_declared_names(output.value);
    }
    for (const ir::ValueId value : open) offer_declared_names(value);
    for (const ir::ValueId value : open) {
      for (const Dim dim : analysis_.types[value].shape->dims) {
        for (const sym::SymbolId symbol : sym::symbols_in(analysis_.stated(dim))) invent(symbol);
      }
    }
    for (sym::SymbolId symbol{0}; symbol.index < analysis_.origins.size(); ++symbol.index) invent(symbol);
  }

 private:
  static bool is_fresh(Dim dim) { return sym::mentions(dim, sym::SymbolKind::Fresh); }

  // A body may never run, so only the main graph tells a reader what a name stands for.
  void note_plain_sizes(ir::ValueId value) {
    if (analysis_.model.values[value].graph != analysis_.model.main) return;
    for (const Dim dim : analysis_.types[value].shape->dims) {
      if (const sym::SymbolId symbol = sym::as_symbol(analysis_.stated(dim))) sizes_.insert(symbol);
    }
  }

  // A formula may not name a run-time element that is the size of no tensor.
  void alias_computed_sizes(ir::ValueId value) {
    for (const Dim dim : analysis_.types[value].shape->dims) {
      const Dim stated = analysis_.stated(dim);
      if (!is_fresh(stated) || sym::as_symbol(stated)) continue;
      for (const sym::SymbolId symbol : sym::symbols_in(stated)) {
        if (!algebra_[symbol].is_signed || sizes_.contains(symbol)) continue;
        Origin origin = analysis_.origins[symbol];
        origin.is_derived = true;
        analysis_.aliases[stated.bits()] = analysis_.add_symbol(sym::SymbolKind::Fresh, origin);
        break;
      }
    }
  }

  void offer_declared_names(ir::ValueId value) {
    const Shape* shape = analysis_.types[value].shape;
    const std::string_view declaration = analysis_.model.values[value].declared;
    if (shape == nullptr || declaration.empty() || analysis_.policy == Policy::Override) return;
    const ir::DeclaredType declared = wire::decode_type(declaration);
    if (declared.dims.size() != shape->dims.size()) return;
    for (std::size_t axis = 0; axis < shape->dims.size(); ++axis) {
      offer(sym::as_symbol(analysis_.stated(shape->dims[axis])), declared.dims[axis].name);
    }
  }

  bool offer(sym::SymbolId symbol, std::string_view name) {
    if (!symbol || !algebra_[symbol].name.empty() || !is_usable_name(name)) return false;
    if (analysis_.find_input_dim(name) != nullptr || taken_.contains(name)) return false;
    algebra_.rename(symbol, analysis_.store.arena().copy(name));
    taken_.insert(algebra_[symbol].name);
    return true;
  }

  void invent(sym::SymbolId symbol) {
    if (!algebra_[symbol].name.empty() || algebra_[symbol].kind == sym::SymbolKind::Internal) return;
    const std::string stem = stem_for(analysis_.origins[symbol]);
    std::size_t& count = counts_[stem];
    while (!offer(symbol, fmt::format("{}_{}", stem, count++))) {
    }
  }

  std::string stem_for(const Origin& origin) const {
    if (origin.cause == Origin::Cause::Trip) return "trip";
    if (origin.cause == Origin::Cause::Element) return "runtime";
    if (origin.cause != Origin::Cause::Data) return "unknown";
    if (!origin.node) return "length";
    std::string stem = name_like(analysis_.model.operators[analysis_.model.nodes[origin.node].op].name);
    for (char& letter : stem) letter = static_cast<char>(std::tolower(letter));
    return stem;
  }

  Analysis& analysis_;
  sym::Algebra& algebra_;
  std::set<sym::SymbolId> sizes_;
  std::set<std::string_view> taken_;
  std::map<std::string, std::size_t> counts_;
};

}  // namespace

void name_fresh_symbols(Analysis& analysis) {
  const auto is_fresh = [](const Origin& origin) { return origin.cause != Origin::Cause::Input; };
  if (std::any_of(analysis.origins.begin(), analysis.origins.end(), is_fresh)) FreshNamer(analysis).name_all();
}

}  // namespace trueshape::infer
