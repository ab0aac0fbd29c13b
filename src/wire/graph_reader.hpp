#pragma once

// Graphs and functions, with each name resolved to its value.

#include <span>
#include <string_view>

#include "ir/model.hpp"
#include "wire/id_table.hpp"

namespace trueshape::wire {

using OperatorTable = IdTable<ir::OperatorId>;

// `parts` are the GraphProtos that merge into the main graph.
ir::GraphId read_main_graph(std::span<const std::string_view> parts, ir::Model& model, OperatorTable& operators);

ir::Function read_function(std::string_view bytes, ir::Model& model, OperatorTable& operators);

// Adds an OperatorSetIdProto. Of two imports of one domain, the last counts.
void read_opset(std::string_view bytes, std::vector<ir::Opset>& opsets);

}  // namespace trueshape::wire
