// Any text as the options that give shapes, one on each line: `d` for --dim, `i` for --input-shapes, `v` for --value,
// `a` for --assume, or `j` for a JSON file with all the rest. The model is the file named by TRUESHAPE_FUZZ_MODEL.

#include <unistd.h>

#include <string>

#include "common.hpp"
#include "trueshape/trueshape.hpp"

namespace trueshape::fuzz {
namespace {

Model load_model() {
  const char* const path = std::getenv("TRUESHAPE_FUZZ_MODEL");
  expect(path != nullptr, "TRUESHAPE_FUZZ_MODEL is set");
  return Model::load(path);
}

// The path of a nameless file with this content, until the next call.
std::string file_with(std::string_view content) {
  static const int descriptor = fileno(std::tmpfile());
  expect(ftruncate(descriptor, 0) == 0 && pwrite(descriptor, content.data(), content.size(), 0) == std::ssize(content),
         "a temporary file can be written");
  return "/dev/fd/" + std::to_string(descriptor);
}

OptionText option_text(std::string_view text) {
  OptionText options;
  while (!text.empty() && text.front() != 'j') {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.starts_with('d')) options.dims.emplace_back(line.substr(1));
    if (line.starts_with('i')) options.input_shapes.emplace_back(line.substr(1));
    if (line.starts_with('v')) options.values.emplace_back(line.substr(1));
    if (line.starts_with('a')) options.assumptions.emplace_back(line.substr(1));
  }
  if (!text.empty()) options.input_shapes_json = file_with(text.substr(1));
  return options;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Model model = load_model();
  try {
    const Options options = parse_options(option_text(text_of(data, size)), model);
    to_text(Inference(model, options).check());
    Model::parse(fix(model, {.fold = true}, options).model.bytes());
  } catch (const UsageError&) {    // NOLINT(bugprone-empty-catch)
  } catch (const RefusedError&) {  // NOLINT(bugprone-empty-catch)
  }
  return 0;
}

}  // namespace trueshape::fuzz
