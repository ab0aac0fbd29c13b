#pragma once

// What a file says about a node or a model for people to read, decoded on demand. None of it need be UTF-8.

#include <string_view>
#include <vector>

#include "ir/model.hpp"

namespace trueshape::wire {

struct Property {
  std::string_view key;
  std::string_view value;
};

// PyTorch's TorchScript exporter puts the node's stack trace here.
std::string_view doc_string(const ir::Node& node);

// In the order of the file. PyTorch's newer exporter has the stack trace under `pkg.torch.onnx.stack_trace`.
std::vector<Property> metadata_props(const ir::Node& node);

std::string_view producer_name(const ir::Model& model);

}  // namespace trueshape::wire
