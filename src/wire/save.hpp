#pragma once

// Saving never harms an existing file: the new one takes its place only when it is whole. All throw FileError.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/model.hpp"
#include "wire/writer.hpp"

namespace trueshape::wire {

// Called every few megabytes, and at the end, with the bytes of the model and its data. An exception stops the save.
using Progress = std::function<void(std::uint64_t done, std::uint64_t total)>;

// Saves `rope`, which was written from `model`; `path` may be the model's own. In another folder the external data is
// copied too, but never over a different file, nor from outside the model's folder. Returns the warnings.
std::vector<std::string> save_model(const ir::Model& model, const Rope& rope, const std::string& path,
                                    const Progress& progress = {});

void save_text(const std::string& path, std::string_view text);

}  // namespace trueshape::wire
