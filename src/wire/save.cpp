#include "wire/save.hpp"

#include <algorithm>
#include <deque>
#include <filesystem>

#include "support/pages.hpp"
#include "support/text.hpp"
#include "trueshape/error.hpp"
#include "wire/data_copies.hpp"
#include "wire/output_file.hpp"
#include "wire/walk.hpp"

namespace trueshape::wire {
namespace {

namespace fs = std::filesystem;

// The work between two reports of progress.
constexpr std::size_t kStride = 4 << 20;

class Meter {
 public:
  Meter(const Progress& progress, std::uint64_t total) : progress_(progress), total_(total) {}

  void add(std::uint64_t count) {
    done_ += count;
    if (progress_ && count > 0) progress_(done_, total_);
  }

 private:
  const Progress& progress_;
  std::uint64_t total_;
  std::uint64_t done_ = 0;
};

// Small pieces are gathered into one write; large ones go to the file from where they are.
void write_rope(const ir::Model& model, const Rope& rope, const File& file, Meter& meter) {
  constexpr std::size_t kGathered = 1 << 16;
  Trail trail(model);
  std::string gathered;
  std::size_t unreported = 0;
  const auto flush = [&] {
    file.write(gathered);
    gathered.clear();
  };
  for (const std::string_view piece : rope.pieces) {
    for (std::size_t at = 0; at < piece.size(); at += kStride) {
      const std::string_view part = piece.substr(at, kStride);
      if (gathered.size() + part.size() > kGathered) flush();
      if (part.size() > kGathered) {
        if (model.is_mapped) prepare_to_read(part.data(), part.size());
        file.write(part);
      } else {
        gathered += part;
      }
      trail.passed(part);
      unreported += part.size();
      if (unreported >= kStride) meter.add(std::exchange(unreported, 0));
    }
  }
  flush();
  meter.add(unreported);
}

void copy_data(const DataCopy& copy, std::deque<OutputFile>& outputs, Meter& meter) {
  const File source = File::open_to_read(copy.source);
  fs::create_directories(fs::path(copy.target).parent_path());
  File& target = outputs.emplace_back(copy.target, (source.status().st_mode & 0666) | S_IWUSR).file();
  for (std::uint64_t left = copy.size; left > 0;) {
    const std::size_t count = source.copy_to(target, std::min<std::uint64_t>(left, kStride));
    if (count == 0) throw FileError("cannot copy " + in_quotes(copy.source) + ": it became shorter meanwhile");
    left -= count;
    meter.add(count);
  }
  target.close();
}

std::vector<std::string> save(const ir::Model& model, const Rope& rope, const std::string& path,
                              const Progress& progress) {
  OutputFile output(path);
  const DataPlan plan = plan_data_copies(model, path, output.is_stream());
  std::uint64_t total = rope.size;
  for (const DataCopy& copy : plan.copies) total += copy.size;
  Meter meter(progress, total);

  std::deque<OutputFile> data;
  for (const DataCopy& copy : plan.copies) copy_data(copy, data, meter);
  output.expect(rope.size);
  write_rope(model, rope, output.file(), meter);
  // The original may be the only copy, so its replacement must outlast a power cut too.
  std::error_code error;
  if (!output.is_stream() && fs::equivalent(model.path, path, error)) output.file().sync();
  output.file().close();

  for (OutputFile& file : data) file.commit();
  output.commit();
  return plan.warnings;
}

}  // namespace

std::vector<std::string> save_model(const ir::Model& model, const Rope& rope, const std::string& path,
                                    const Progress& progress) {
  try {
    return save(model, rope, path, progress);
  } catch (const fs::filesystem_error& error) {
    throw FileError("cannot write " + in_quotes(path) + ": " + in_quotes(error.path1().native()) + ": " +
                    error.code().message());
  }
}

void save_text(const std::string& path, std::string_view text) {
  OutputFile output(path);
  output.file().write(text);
  output.commit();
}

}  // namespace trueshape::wire
