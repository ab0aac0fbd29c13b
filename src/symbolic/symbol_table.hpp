#pragma once

// What is known of each symbol. Facts are copied for every branch and every supposition, so past the first symbols a
// copy shares its pages with the original until one of them writes.

#include <array>
#include <memory>
#include <vector>

#include "symbolic/facts.hpp"

namespace trueshape::sym {

struct SymbolFacts {
  Interval range;
  Dim replacement;  // if known, the symbol is eliminated
};

class SymbolTable {
 public:
  SymbolFacts get(SymbolId symbol) const {
    if (symbol.index < first_.size()) return first_[symbol.index];
    const std::size_t page = symbol.index / kPageSize;
    return page < pages_.size() && pages_[page] ? (*pages_[page])[symbol.index % kPageSize] : SymbolFacts();
  }

  // Valid until the table is next edited or copied.
  SymbolFacts& edit(SymbolId symbol) {
    if (symbol.index < kUnpaged) {
      if (symbol.index >= first_.size()) first_.resize(symbol.index + 1);
      return first_[symbol.index];
    }
    pages_.resize(std::max(pages_.size(), symbol.index / kPageSize + 1));
    std::shared_ptr<Page>& page = pages_[symbol.index / kPageSize];
    if (page.use_count() != 1) page = page ? std::make_shared<Page>(*page) : std::make_shared<Page>();
    return (*page)[symbol.index % kPageSize];
  }

 private:
  static constexpr std::size_t kPageSize = 128;
  static constexpr std::size_t kUnpaged = 16;  // so that an ordinary model needs no page
  using Page = std::array<SymbolFacts, kPageSize>;

  SmallVector<SymbolFacts> first_;
  std::vector<std::shared_ptr<Page>> pages_;
};

}  // namespace trueshape::sym
