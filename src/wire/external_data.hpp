#pragma once

// Tensors whose elements are in another file.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ir/model.hpp"

namespace trueshape::wire {

struct ExternalData {
  std::string_view location;
  std::uint64_t offset = 0;
  std::optional<std::uint64_t> length;
  bool is_well_formed = true;  // the offset and the length are numbers
};

ExternalData read_external_data(std::string_view tensor);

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
