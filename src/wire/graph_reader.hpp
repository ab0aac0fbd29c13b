#pragma once

// Graphs and functions, with each name resolved to its value.

#include <span>
#include <string_view>

#include "ir/model.hpp"
#include "support/intern_table.hpp"
#include "wire/walk.hpp"

namespace trueshape::wire {

// What the readers of one model's graphs share.
struct Reading {
  static constexpr std::size_t kUsualOperators = 31;

  Trail trail;
  Arena arena;
  InternTable<ir::OperatorId> operators{arena, kUsualOperators};
};

// `parts` are the GraphProtos that merge into the main graph.
ir::GraphId read_main_graph(std::span<const std::string_view> parts, ir::Model& model, Reading& reading);

ir::Function read_function(std::string_view bytes, ir::Model& model, Reading& reading);

// Adds an OperatorSetIdProto. Of two imports of one domain, the last counts.
void read_opset(std::string_view bytes, std::vector<ir::Opset>& opsets);

}  // namespace trueshape::wire
