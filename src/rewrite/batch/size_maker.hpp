#pragma once

// Turns formulas back into nodes, so that a shape computation can be made anew instead of being patched.

#include <map>
#include <optional>
#include <unordered_map>

#include "batch/place.hpp"
#include "rewrite/batch/builder.hpp"

namespace trueshape::sym {
struct Atom;
}

namespace trueshape::rewrite {

using batch::Sizes;
using sym::Dim;

// Each method gives nothing where a size follows from no tensor that has been offered, such as one from the data.
class SizeMaker {
 public:
  explicit SizeMaker(Draft& draft) : draft_(draft), facts_(draft.analysis().main.facts) {}

  // From now on, sizes may be read off this value, in its graph and in the bodies within.
  void offer(ir::ValueId value, const Sizes& dims);

  // Lists that, joined, hold the sizes.
  std::optional<Values> pieces(Builder& builder, const Sizes& sizes);
  ir::ValueId list(Builder& builder, const Sizes& sizes);

  // For a Reshape without `allowzero`.
  ir::ValueId target(Builder& builder, const Sizes& from, const Sizes& to);

  // Makes a Shape or a Size node yield what it did for a tensor with these dims. Returns whether it could.
  bool restate(Builder& builder, ir::NodeId node, const Sizes& dims);

 private:
  struct Source {
    ir::ValueId value;
    std::size_t axis = 0;
  };

  // These give a list of one number.
  ir::ValueId make(Builder& builder, Dim size);
  ir::ValueId read(Builder& builder, Dim size);
  ir::ValueId compute(Builder& builder, Dim size);
  ir::ValueId compute(Builder& builder, const sym::Atom& atom);

  Draft& draft_;
  const sym::Facts& facts_;
  std::unordered_map<std::uint64_t, std::map<ir::GraphId, Source>> sources_;  // by Dim::bits
  std::map<std::pair<ir::GraphId, std::uint64_t>, ir::ValueId> sizes_;
  std::map<std::pair<ir::GraphId, ir::ValueId>, ir::ValueId> shapes_;
  std::map<Values, ir::ValueId> lists_;
};

}  // namespace trueshape::rewrite
