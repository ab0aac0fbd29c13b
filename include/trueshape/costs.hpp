#pragma once

// What one run of a model costs, as plain data. A field called `name` holds the model's own bytes; all other text is
// safe to print.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "trueshape/element_type.hpp"
#include "trueshape/findings.hpp"

namespace trueshape {

/// A count that may depend on the input dims.
struct Amount {
  std::string formula;                ///< A Python expression, such as `3072*batch*seq`.
  std::optional<std::int64_t> value;  ///< If it depends on none, and fits in 64 bits.
};

/// The initializers and the tensors of Constant nodes that have one element type.
struct ParameterGroup {
  ElementType element = ElementType::Unknown;
  std::size_t tensors = 0;
  std::int64_t elements = 0;
  std::optional<std::int64_t> bytes;  ///< None for strings.
};

struct OperatorCost {
  std::string op;         ///< `Conv`, or `com.microsoft::Attention`.
  std::size_t nodes = 0;  ///< A node in a function counts for each call.
  Amount multiply_accumulates;
};

/// The activations that are in memory while one node runs.
struct Moment {
  std::optional<Location> node;  ///< None in a graph without nodes.
  Amount bytes;
};

struct LiveTensor {
  std::string name;
  std::string type;  ///< `float[batch, 3]`.
  Amount bytes;
  bool is_exact = true;  ///< Else it takes at least `bytes`.
};

/// Something that the totals do not hold in full.
struct Omission {
  std::string code;  ///< Stable, such as `sized-by-data`.
  std::string message;
};

/// Asks for the largest size of one input dim at which the parameters and the peak together take at most `bytes`.
struct Budget {
  std::int64_t bytes = 0;
  std::string dim;
};

struct Fit {
  enum class Limit : std::uint8_t {
    Memory,       ///< A larger size takes too much.
    Requirement,  ///< The model accepts no larger size.
    None,         ///< Every size that the model accepts fits.
  };

  Budget budget;
  Limit limit = Limit::Memory;
  std::optional<std::int64_t> size;                        ///< None if no size fits, or if there is no limit.
  std::int64_t bytes = 0;                                  ///< At `size`; without one, at the smallest size.
  std::vector<std::pair<std::string, std::int64_t>> tied;  ///< The dims that had to grow with it, at `size`.
};

/// Lists start with what is largest at sizes such as a batch of 1, 224 pixels and 128 tokens.
struct CostReport {
  std::vector<ParameterGroup> parameters;
  std::int64_t parameter_count = 0;
  std::int64_t parameter_bytes = 0;
  Amount multiply_accumulates;
  std::vector<OperatorCost> operators;
  Amount peak_bytes;                     ///< The greatest of `peak_candidates`.
  std::vector<Moment> peak_candidates;   ///< Those that are not proved to lose to another; at least one.
  std::vector<LiveTensor> live_at_peak;  ///< At the first candidate.
  std::vector<Omission> left_out;
  bool counts_all_work = true;    ///< Else there are at least `multiply_accumulates`.
  bool counts_all_memory = true;  ///< Else the peak is at least `peak_bytes`.
  std::optional<Fit> fit;
};

}  // namespace trueshape
