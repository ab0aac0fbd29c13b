#pragma once

// Tensors whose elements are in another file.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/model.hpp"

namespace trueshape::wire {

struct ExternalData {
  std::string_view location;
  std::uint64_t offset = 0;
  std::uint64_t length = 0;    // 0 where none is given, as ONNX Runtime has it
  bool is_well_formed = true;  // the offset and the length are numbers

  bool can_hold(std::uint64_t size) const { return is_well_formed && (length == 0 || length == size); }
};

ExternalData read_external_data(std::string_view tensor);

struct ExternalTensor {
  std::string_view name;
  ExternalData data;
  std::uint64_t size = 0;  // as its dims and type have it
};

// Every external tensor in the model's file: initializers, attributes and parts of sparse tensors, in any graph or
// function.
std::vector<ExternalTensor> find_external_tensors(const ir::Model& model);

// Whether `file` is in or below `folder`. Both are absolute and free of links.
bool is_below(const std::string& file, const std::string& folder);

struct DataFile {
  enum class State : std::uint8_t { Found, Absent, Refused };

  State state = State::Absent;
  std::string path;  // free of links, where it was found
};

// A location must name a regular file in or below the model's folder, with all links followed. Where the model is
// itself a link, as in the Hugging Face cache, the folder of its target counts too.
DataFile find_data_file(const ir::Model& model, std::string_view location);

// The `size` bytes of an external tensor; nothing if its file is absent, refused or does not hold them.
std::optional<std::string> load_external(const ir::Model& model, std::string_view tensor, std::uint64_t size);

}  // namespace trueshape::wire
