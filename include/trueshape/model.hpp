#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "trueshape/options.hpp"

namespace trueshape {

/// A model as it was read. It never changes, so copies share it, and threads may too. Its weights are not read.
class Model {
 public:
  /// Maps a file. All three throw FileError.
  static Model load(const std::string& path);

  /// Takes a serialized ModelProto.
  static Model parse(std::string bytes);

  /// The same without a copy. The bytes must outlive all that is made from the model, or `owner` must keep them.
  static Model view(std::string_view bytes, std::shared_ptr<const void> owner = {});

  struct State;
  explicit Model(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  const std::shared_ptr<const State>& state() const { return state_; }

 private:
  std::shared_ptr<const State> state_;
};

/// A model to be written: pieces of the one that was read, with the new bytes between them.
class OutputModel {
 public:
  /// Called every few megabytes, and at the end. An exception stops the save.
  using Progress = std::function<void(std::uint64_t done, std::uint64_t total)>;

  /// The size of the serialized ModelProto.
  std::size_t size() const;
  void copy_to(char* destination) const;
  std::string bytes() const;

  /// Replaces an existing file, which may be the model's own, only once the new one is whole. In another folder than
  /// the model's, the external data is copied too. Returns the warnings; throws FileError.
  std::vector<std::string> save(const std::string& path, const Progress& progress = {}) const;

  struct State;
  explicit OutputModel(std::shared_ptr<const State> state) : state_(std::move(state)) {}

 private:
  std::shared_ptr<const State> state_;
};

/// Options in the spelling of the command line.
struct OptionText {
  std::vector<std::string> dims;          ///< Each like `batch=1`, or `batch=n` to rename.
  std::vector<std::string> input_shapes;  ///< Each like `a:[1,3];b:[batch,8]`.
  std::string input_shapes_json;          ///< The path of a JSON object of lists.
  std::vector<std::string> values;        ///< Each like `shape=[1,-1]`.
  std::vector<std::string> assumptions;
  std::string policy = "permissive";
  bool freeze_defaults = false;
};

/// Throws UsageError. The model's inputs settle where a name ends.
Options parse_options(const OptionText& text, const Model& model);

}  // namespace trueshape
