#pragma once

// The files of external data that a model needs beside it when it is saved somewhere else.

#include <cstdint>
#include <string>
#include <vector>

#include "ir/model.hpp"

namespace trueshape::wire {

struct DataCopy {
  std::string source;
  std::string target;
  std::uint64_t size = 0;
};

struct DataPlan {
  std::vector<DataCopy> copies;
  std::vector<std::string> warnings;
};

// Plans for a model that is to be saved at `path`, and writes nothing. A stream has no folder to copy into.
// Throws FileError where a location may not be read, or the save would replace other data.
DataPlan plan_data_copies(const ir::Model& model, const std::string& path, bool is_stream);

}  // namespace trueshape::wire
