#include "wire/data_copies.hpp"

#include <filesystem>
#include <map>

#include "support/text.hpp"
#include "trueshape/error.hpp"
#include "wire/external_data.hpp"
#include "wire/file.hpp"

namespace trueshape::wire {
namespace {

namespace fs = std::filesystem;

bool have_same_bytes(const std::string& left_path, const std::string& right_path) {
  const File left = File::open_to_read(left_path);
  const File right = File::open_to_read(right_path);
  if (left.status().st_size != right.status().st_size) return false;
  constexpr std::size_t kChunk = 1 << 18;
  std::string left_bytes(kChunk, '\0');
  std::string right_bytes(kChunk, '\0');
  for (;;) {
    const std::size_t count = left.read(left_bytes);
    if (right.read(right_bytes) != count || left_bytes != right_bytes) return false;
    if (count < kChunk) return true;
  }
}

// One warning stands for all of its kind: a model may have a file for each tensor.
void summarize(const std::vector<std::string>& names, const std::string& before, const std::string& after,
               std::vector<std::string>& warnings) {
  if (names.empty()) return;
  const std::string more = names.size() > 1 ? " (and " + std::to_string(names.size() - 1) + " more)" : "";
  warnings.push_back(before + in_quotes(names.front()) + more + after);
}

class Planner {
 public:
  Planner(const ir::Model& model, const std::string& path, bool is_stream)
      : model_(model), path_(path), is_stream_(is_stream) {}

  DataPlan plan() && {
    std::map<std::string, std::vector<ExternalTensor>> files;
    for (const ExternalTensor& tensor : find_external_tensors(model_)) {
      files[fs::path(tensor.data.location).lexically_normal()].push_back(tensor);
    }
    for (const auto& [location, tensors] : files) add_file(location, tensors);
    summarize(absent_, "external data ", " was not found; the saved model still refers to it", plan_.warnings);
    summarize(left_behind_, "external data ", " is not copied to a stream; put it beside the model", plan_.warnings);
    summarize(misplaced_, "the offset or length of tensor ", " does not fit its dims or its file", plan_.warnings);
    return std::move(plan_);
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw FileError("cannot write " + in_quotes(path_) + ": " + cause);
  }

  void add_file(const std::string& location, const std::vector<ExternalTensor>& tensors) {
    const DataFile source = find_data_file(model_, location);
    if (source.state == DataFile::State::Refused) {
      refuse("tensor " + in_quotes(tensors.front().name) + " has its external data at " + in_quotes(location) +
             ", which is not a relative path to a file in the model's folder");
    }
    if (source.state == DataFile::State::Absent) {
      absent_.push_back(location);
      return;
    }
    const std::uint64_t size = fs::file_size(source.path);
    for (const auto& [name, data, needed] : tensors) {
      if (!data.can_hold(needed) || data.offset + needed > size) misplaced_.emplace_back(name);
    }
    if (is_stream_) {
      left_behind_.push_back(location);
    } else {
      add_copy(source.path, location, size);
    }
  }

  void add_copy(const std::string& source, const std::string& location, std::uint64_t size) {
    const fs::path folder = fs::canonical(fs::absolute(path_).parent_path());
    const fs::path target = folder / location;
    const fs::path output = fs::weakly_canonical(fs::absolute(path_));
    if (output == source || output == fs::weakly_canonical(target)) {
      refuse("that is the name of the model's external data");
    }
    if (fs::exists(fs::symlink_status(target))) {
      if (fs::is_regular_file(target) && (fs::equivalent(source, target) || have_same_bytes(source, target))) return;
      refuse("its external data would replace " + in_quotes(target.native()) +
             ", which is a different file; remove that, or choose another folder");
    }
    if (!is_below(fs::weakly_canonical(target), folder)) {
      refuse("a link would take its external data " + in_quotes(location) + " out of that folder");
    }
    plan_.copies.push_back({source, target, size});
  }

  const ir::Model& model_;
  const std::string& path_;
  bool is_stream_;
  DataPlan plan_;
  std::vector<std::string> absent_;
  std::vector<std::string> left_behind_;
  std::vector<std::string> misplaced_;
};

}  // namespace

DataPlan plan_data_copies(const ir::Model& model, const std::string& path, bool is_stream) {
  return Planner(model, path, is_stream).plan();
}

}  // namespace trueshape::wire
