#pragma once

#include <optional>
#include <string>

#include "wire/file.hpp"

namespace trueshape::wire {

// A file that takes its place whole or not at all. It is written under a hidden name, which goes away unless `commit`
// is called. A link is followed, and a file that is replaced passes on its mode and owner. A pipe, a device or an open
// descriptor such as /dev/stdout cannot be replaced, and is written directly.
class OutputFile {
 public:
  // `mode` is for a new file, before the umask.
  explicit OutputFile(const std::string& path, mode_t mode = 0666);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  File& file() { return *file_; }
  bool is_stream() const { return target_.empty(); }

  // Announces the size, which makes a large file a third quicker to write.
  void expect(std::uint64_t size) const;

  void commit();

 private:
  void open_temporary(const std::string& path, mode_t mode);

  std::optional<File> file_;
  std::string target_;
  std::string temporary_;
  bool is_new_ = false;
};

}  // namespace trueshape::wire
