#include "wire/reader.hpp"

#include "support/small_vector.hpp"
#include "support/text.hpp"
#include "wire/diagnosis.hpp"
#include "wire/fields.hpp"
#include "wire/file.hpp"
#include "wire/graph_reader.hpp"

namespace trueshape::wire {
namespace {

constexpr std::size_t kUsualModelFields = 8;
constexpr std::int64_t kFirstIrWithOpsets = 3;

// Returns false where the bytes are protobuf, but no whole model.
bool read_fields(ir::Model& model) {
  SmallVector<std::string_view> graph_parts;
  SmallVector<std::string_view> functions;
  model.other_fields.reserve(kUsualModelFields);
  for (Fields field(model.bytes); field.next();) {
    switch (field.key()) {
      case model_proto::kGraph:
        graph_parts.push_back(field.bytes());
        continue;
      case model_proto::kFunction:
        functions.push_back(field.bytes());
        continue;
      case model_proto::kIrVersion:
        model.ir_version = field.integer();
        break;
      case model_proto::kOpsetImport:
        read_opset(field.bytes(), model.opsets);
        break;
      default:
        break;
    }
    model.other_fields.push_back(field.whole());
  }
  if (model.opsets.empty() && model.ir_version < kFirstIrWithOpsets) model.opsets.push_back({.version = 1});
  if (graph_parts.empty() || model.opsets.empty()) return false;

  Reading reading{Trail(model)};
  model.operators.reserve(Reading::kUsualOperators);
  model.main = read_main_graph(graph_parts, model, reading);
  for (const std::string_view function : functions) model.functions.push_back(read_function(function, model, reading));
  return true;
}

ir::Model read(const Contents& contents, std::string_view path) {
  const std::string_view bytes = contents.bytes;
  std::string cause;
  try {
    ir::Model model;
    model.source = contents.owner;
    model.bytes = bytes;
    model.path = path;
    model.is_mapped = contents.is_mapped;
    if (bytes.size() <= kMaxMessageSize && read_fields(model)) return model;
    cause = diagnose(bytes, nullptr);
  } catch (const MalformedField& error) {
    cause = diagnose(bytes, error.start());
  } catch (const FileError& error) {
    cause = error.what();
  }
  throw FileError("cannot read " + (path.empty() ? "the model" : in_quotes(path)) + ": " + cause);
}

}  // namespace

ir::Model read_model(std::string_view bytes) { return read({.bytes = bytes}, {}); }

ir::Model load_model(const std::string& path) { return read(load_file(path, kMaxMessageSize), path); }

ir::Model read_again(const ir::Model& model) { return read({model.source, model.bytes, model.is_mapped}, model.path); }

}  // namespace trueshape::wire
