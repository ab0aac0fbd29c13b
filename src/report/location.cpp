#include "report/location.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/names.hpp"
#include "support/text.hpp"
#include "wire/metadata.hpp"

namespace trueshape::report {
namespace {

constexpr std::size_t kMaxSourceLength = 200;

struct Frame {
  std::string_view file;
  std::string_view line;
  std::string_view code;
};

std::string_view take_line(std::string_view& text) {
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
  return line;
}

std::string_view leading_digits(std::string_view text) { return text.substr(0, text.find_first_not_of("0123456789")); }

// Innermost first. Python writes `File "net.py", line 7, in forward` and then the code, outermost first.
// TorchScript writes `net.py(7): forward`, innermost first.
std::vector<Frame> frames_of(std::string_view trace) {
  constexpr std::string_view kBeforeFile = "File \"";
  constexpr std::string_view kBeforeLine = "\", line ";
  constexpr std::string_view kScriptLine = ".py(";
  std::vector<Frame> frames;
  bool is_python = false;
  while (!trace.empty()) {
    const std::string_view line = take_line(trace);
    if (const std::size_t end = line.find(kBeforeLine, kBeforeFile.size());
        line.starts_with(kBeforeFile) && end != std::string_view::npos) {
      is_python = true;
      frames.push_back({line.substr(kBeforeFile.size(), end - kBeforeFile.size()),
                        leading_digits(line.substr(end + kBeforeLine.size()))});
    } else if (is_python) {
      if (frames.back().code.empty()) frames.back().code = line;
    } else if (const std::size_t start = line.find(kScriptLine); start != std::string_view::npos) {
      const std::string_view number = leading_digits(line.substr(start + kScriptLine.size()));
      if (!number.empty()) frames.push_back({line.substr(0, start + kScriptLine.size() - 1), number});
    }
  }
  if (is_python) std::ranges::reverse(frames);
  return frames;
}

// The innermost line outside PyTorch itself is the one that its author can change.
std::string source_of(const ir::Node& node) {
  std::string_view trace = wire::doc_string(node);
  for (const wire::Property& property : wire::metadata_props(node)) {
    if (property.key == "pkg.torch.onnx.stack_trace") trace = property.value;
  }
  const std::vector<Frame> frames = frames_of(trace);
  if (frames.empty()) return {};
  const auto own = std::ranges::find_if(frames, [](const Frame& frame) {
    return !frame.file.starts_with("torch/") && frame.file.find("/torch/") == std::string_view::npos;
  });
  const auto [file, line, code] = own != frames.end() ? *own : frames.front();
  const std::string text = fmt::format("{}:{}{}{}", file, line, code.empty() ? "" : ": ", code);
  return printable(std::string_view(text).substr(0, kMaxSourceLength));
}

}  // namespace

Location locate(const ir::Model& model, ir::NodeId node, std::span<const ir::NodeId> calls) {
  Location location{std::string(model.nodes[node].name), node_text(model, node), {}, source_of(model.nodes[node])};
  for (ir::NodeId inner = node; inner && model.nodes[inner].graph != model.main;) {
    const ir::GraphId graph = model.nodes[inner].graph;
    std::string& place = location.inside.emplace_back(graph_text(model, graph));
    inner = model.graphs[graph].owner;
    if (calls.empty()) continue;
    if (!inner && !model.nodes[calls.back()].has_bodies) {
      inner = calls.back();
      place += ", called by " + node_text(model, inner);
    }
    calls = calls.first(calls.size() - 1);
  }
  return location;
}

}  // namespace trueshape::report
