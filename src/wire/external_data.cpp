#include "wire/external_data.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "wire/fields.hpp"
#include "wire/file.hpp"

namespace trueshape::wire {
namespace {

namespace fs = std::filesystem;

bool parse_number(std::string_view text, std::uint64_t& number) {
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return error == std::errc() && stop == end && number <= INT64_MAX;
}

bool is_plain_relative(std::string_view location) {
  if (location.empty() || location.find('\0') != std::string_view::npos) return false;
  const fs::path path = fs::path(location).lexically_normal();
  return !path.has_root_path() && *path.begin() != "..";
}

bool is_below(const fs::path& file, const fs::path& folder) {
  return !folder.empty() && std::mismatch(folder.begin(), folder.end(), file.begin(), file.end()).first == folder.end();
}

}  // namespace

ExternalData read_external_data(std::string_view tensor) {
  ExternalData data;
  for (Fields field(tensor); field.next();) {
    if (field.key() != tensor_proto::kExternalData) continue;
    const std::string_view key = text_field(field.bytes(), entry_proto::kKey);
    const std::string_view value = text_field(field.bytes(), entry_proto::kValue);
    if (key == "location") data.location = value;
    if (key == "offset") data.is_well_formed &= parse_number(value, data.offset);
    if (key == "length") data.is_well_formed &= parse_number(value, data.length.emplace());
  }
  return data;
}

DataFile find_data_file(const ir::Model& model, std::string_view location) {
  if (!is_plain_relative(location)) return {DataFile::State::Refused};
  std::error_code error;
  // A model from memory or from a pipe has no folder.
  if (!fs::is_regular_file(model.path, error)) return {DataFile::State::Absent};
  const fs::path folder = fs::canonical(fs::absolute(model.path, error).parent_path(), error);
  if (error) return {DataFile::State::Absent};
  const fs::path file = fs::canonical(folder / location, error);
  if (error) return {DataFile::State::Absent};
  const bool is_near = is_below(file, folder) || is_below(file, fs::canonical(model.path, error).parent_path());
  if (!is_near || !fs::is_regular_file(file, error)) return {DataFile::State::Refused};
  return {DataFile::State::Found, file.string()};
}

std::optional<std::string> load_external(const ir::Model& model, std::string_view tensor, std::uint64_t size) {
  const ExternalData data = read_external_data(tensor);
  // ONNX Runtime takes a length of 0 as none.
  const std::uint64_t length = data.length.value_or(0);
  if (!data.is_well_formed || (length != 0 && length != size)) return std::nullopt;
  const DataFile file = find_data_file(model, data.location);
  if (file.state != DataFile::State::Found) return std::nullopt;
  std::string bytes(size, '\0');
  try {
    if (File::open_to_read(file.path).read_at(data.offset, bytes) < size) return std::nullopt;
  } catch (const FileError&) {
    return std::nullopt;
  }
  return bytes;
}

}  // namespace trueshape::wire
