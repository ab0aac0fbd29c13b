#pragma once

// Follows a size back through the graph to where it was made.

#include <map>
#include <memory>

#include "report/explain/probe.hpp"

namespace trueshape::report {

// The place at which a size is made, past all nodes that hand it on unchanged.
struct Root {
  Site site;
  Derivation derivation;  // with no sources at an input or a constant
  ir::NodeId reader;      // the node that first made an axis of it, if that is another than the site's own
};

class Tracer {
 public:
  explicit Tracer(const infer::Analysis& analysis) : analysis_(analysis) {}

  const Root& root_of(const Site& site);

  // The earliest value from which this one has its whole shape.
  ir::ValueId shape_source(ir::ValueId value) const;

  // `from axis 0 of the input 'x'`, or `computed by Conv 'conv1'`.
  std::string origin_text(const Site& site);

 private:
  Derivation derive(const Site& site);
  std::vector<Site> candidates_for(const Site& site) const;
  std::vector<Site> sources_by_symbol(const Site& site, sym::Dim size, const std::vector<Site>& candidates) const;
  bool are_equal(const Site& one, const Site& other) const;

  const infer::Analysis& analysis_;
  std::unique_ptr<Prober> prober_;  // made on first use
  std::map<Site, Root> roots_;
};

}  // namespace trueshape::report
