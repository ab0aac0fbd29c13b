#pragma once

// Finds out which of a node's input sizes make an output size, by running its rule with a symbol for each of them.
// So inference records no provenance, and no rule has to.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "infer/engine.hpp"
#include "report/explain/site.hpp"

namespace trueshape::report {

struct Derivation {
  std::vector<Site> sources;
  std::string formula;  // in which `{0}` is the first source; empty if it is not known
};

class Prober {
 public:
  explicit Prober(const infer::Analysis& analysis);

  // Nothing if the rule cannot tell, or the site's producer has no rule that stands alone.
  std::optional<Derivation> derive(const Site& site);

 private:
  // An operand with known elements stays as it is, unless a probe opens its elements or its axes.
  struct Opening {
    ir::ValueId value;
    bool of_elements = false;
  };

  std::optional<Derivation> probe(const Site& site, const infer::Meaning& meaning, const Opening& opening);
  infer::Type stand_in(ir::ValueId value, const Opening& opening);
  const infer::Content* floats_of(const infer::Content& content);
  sym::Dim symbol_for(const Site& site);
  std::optional<Derivation> describe(sym::Dim result);

  const infer::Analysis& real_;
  infer::Analysis scratch_;
  infer::Engine engine_;
  std::map<sym::SymbolId, Site> sites_;
};

}  // namespace trueshape::report
