#include "wire/external_data.hpp"

#include <array>
#include <charconv>
#include <filesystem>

#include "wire/fields.hpp"
#include "wire/file.hpp"
#include "wire/tensors.hpp"
#include "wire/walk.hpp"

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

enum class Message : std::uint8_t { Model, Training, Function, Graph, Node, Attribute, Sparse, Tensor };

struct Nesting {
  Message outer;
  Key key;
  Message inner;
};

// Every way from a model to a tensor.
constexpr auto kNestings = std::to_array<Nesting>({
    {Message::Graph, graph_proto::kNode, Message::Node},
    {Message::Node, node_proto::kAttribute, Message::Attribute},
    {Message::Graph, graph_proto::kInitializer, Message::Tensor},
    {Message::Graph, graph_proto::kSparseInitializer, Message::Sparse},
    {Message::Attribute, attribute_proto::kTensor, Message::Tensor},
    {Message::Attribute, attribute_proto::kTensors, Message::Tensor},
    {Message::Attribute, attribute_proto::kGraph, Message::Graph},
    {Message::Attribute, attribute_proto::kGraphs, Message::Graph},
    {Message::Attribute, attribute_proto::kSparseTensor, Message::Sparse},
    {Message::Attribute, attribute_proto::kSparseTensors, Message::Sparse},
    {Message::Sparse, sparse_proto::kValues, Message::Tensor},
    {Message::Sparse, sparse_proto::kIndices, Message::Tensor},
    {Message::Model, model_proto::kGraph, Message::Graph},
    {Message::Model, model_proto::kFunction, Message::Function},
    {Message::Model, model_proto::kTrainingInfo, Message::Training},
    {Message::Function, function_proto::kNode, Message::Node},
    {Message::Function, function_proto::kDefault, Message::Attribute},
    {Message::Training, training_proto::kInitialization, Message::Graph},
    {Message::Training, training_proto::kAlgorithm, Message::Graph},
});

// The same by the outer message and the key, all of which are short.
constexpr auto kInnerMessages = [] {
  std::array<std::array<std::optional<Message>, UINT8_MAX>, static_cast<std::size_t>(Message::Tensor)> table{};
  for (const auto& [outer, key, inner] : kNestings) table.at(static_cast<std::size_t>(outer)).at(key) = inner;
  return table;
}();

void collect_external(Message kind, std::string_view bytes, int depth, Trail& trail,
                      std::vector<ExternalTensor>& found) {
  if (depth > kMaxMessageDepth) throw FileError("the model is nested deeper than protobuf allows");
  if (kind == Message::Tensor) {
    const TensorHeader tensor = read_tensor_header(bytes);
    if (tensor.constant.storage != ir::Constant::Storage::External) return;
    const std::uint64_t size = raw_size(tensor.constant.element, element_count(tensor.dims).value_or(0));
    found.push_back({tensor.constant.name, read_external_data(bytes), size});
    return;
  }
  const auto& inner_messages = kInnerMessages[static_cast<std::size_t>(kind)];
  for (Fields field(bytes); field.next();) {
    const std::optional<Message> inner =
        field.key() < inner_messages.size() ? inner_messages[field.key()] : std::nullopt;
    if (!inner) continue;
    collect_external(*inner, field.bytes(), depth + 1, trail, found);
    trail.passed(field.whole());
  }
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
    if (key == "length") data.is_well_formed &= parse_number(value, data.length);
  }
  return data;
}

std::vector<ExternalTensor> find_external_tensors(const ir::Model& model) {
  std::vector<ExternalTensor> found;
  Trail trail(model);
  collect_external(Message::Model, model.bytes, 0, trail, found);
  return found;
}

bool is_below(const std::string& file, const std::string& folder) {
  const fs::path relative = fs::path(file).lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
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
  if (!data.can_hold(size)) return std::nullopt;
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
