#include "wire/diagnosis.hpp"

#include <protozero/pbf_reader.hpp>

#include <algorithm>
#include <array>

#include "wire/fields.hpp"

namespace trueshape::wire {
namespace {

struct Signature {
  std::size_t offset;
  std::string_view magic;
  std::string_view description;
};

constexpr std::string_view kCheckpoint = "a PyTorch checkpoint or another pickle; export it with torch.onnx.export";

constexpr std::array<Signature, 12> kSignatures = {{
    {0, "version https://git-lfs", "a Git LFS pointer; fetch the file itself with 'git lfs pull'"},
    {4, "ORTM", "in ONNX Runtime's .ort format; use the .onnx file that it was made from"},
    {4, "TFL3", "a TensorFlow Lite model"},
    {0, "GGUF", "a GGUF model"},
    {0, "\x89HDF", "an HDF5 file, as Keras writes"},
    {0, "\x1f\x8b", "compressed with gzip; unpack it first"},
    {0, "PK\x03\x04", "a zip archive; unpack it first"},
    {0, "\x80\x02", kCheckpoint},
    {0, "\x80\x03", kCheckpoint},
    {0, "\x80\x04", kCheckpoint},
    {0, "\x80\x05", kCheckpoint},
    {6, std::string_view("\0\0{\"", 4), "a safetensors file, which holds weights and no graph"},
}};

bool is_text(std::string_view bytes) {
  return std::ranges::all_of(bytes, [](unsigned char byte) { return byte >= ' ' || (byte >= '\t' && byte <= '\r'); });
}

// What the file is instead; empty if we cannot tell.
std::string_view recognize(std::string_view bytes) {
  constexpr std::size_t kHeadSize = 512;
  const std::string_view head = bytes.substr(0, kHeadSize);
  const auto holds = [&](std::string_view text) { return head.find(text) != std::string_view::npos; };
  if (head.starts_with("PK") && holds("/data")) return kCheckpoint;
  for (const auto& [offset, magic, description] : kSignatures) {
    if (head.size() >= offset && head.substr(offset).starts_with(magic)) return description;
  }
  if (!is_text(head)) return {};
  if (holds("<html") || holds("<HTML") || holds("<!DOCTYPE") || holds("<!doctype")) {
    return "an HTML page, as a failed download leaves; download the raw file";
  }
  return "text, where the binary format is needed";
}

// Whether the model's own fields run up to `malformed`, and the one there starts well and only lacks its end.
bool is_cut_short(std::string_view bytes, const char* malformed) {
  protozero::pbf_reader reader(bytes.data(), bytes.size());
  const char* start = nullptr;
  try {
    for (start = bytes.data(); reader.next(); start = reader.data().data()) reader.skip();
  } catch (const protozero::end_of_buffer_exception&) {
    return start == malformed;
  } catch (const protozero::exception&) {
    return false;
  }
  return false;
}

bool starts_like_a_model(std::string_view bytes) {
  const Key key = static_cast<unsigned char>(bytes.front());
  return key == model_proto::kIrVersion || key == model_proto::kProducerName || key == model_proto::kGraph ||
         key == model_proto::kOpsetImport;
}

}  // namespace

std::string diagnose(std::string_view bytes, const char* malformed) {
  if (bytes.empty()) return "it is empty";
  if (const std::string_view other = recognize(bytes); !other.empty()) {
    return "it is not an ONNX model: it is " + std::string(other);
  }
  if (!starts_like_a_model(bytes)) return "it is not an ONNX model";
  const std::string size = std::to_string(bytes.size());
  if (bytes.size() > kMaxMessageSize) {
    return "it has " + size + " bytes, and protobuf's limit is 2 GiB; save the model with external data";
  }
  if (malformed == nullptr) {
    return "it is truncated at byte " + size + ", or no ONNX model: it lacks a graph or an opset import";
  }
  if (is_cut_short(bytes, malformed)) return "it is truncated at byte " + size + ", in the middle of a field";
  if (!lies_within({malformed, malformed}, bytes)) return "it is damaged: a field is malformed";
  return "it is damaged: the field at byte " + std::to_string(malformed - bytes.data()) + " is malformed";
}

}  // namespace trueshape::wire
