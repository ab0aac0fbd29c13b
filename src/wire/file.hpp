#pragma once

// Files as the operating system gives them.

#include <sys/stat.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace trueshape::wire {

// Throws FileError, as in "cannot read 'model.onnx': No such file or directory". The cause is taken from errno.
[[noreturn]] void throw_system_error(std::string_view action, std::string_view path);

// An open file. `path` is what messages call it.
class File {
 public:
  File(int descriptor, std::string path) : descriptor_(descriptor), path_(std::move(path)) {}
  File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)), path_(std::move(other.path_)) {}
  File& operator=(File&&) = delete;
  ~File();

  static File open_to_read(const std::string& path);

  int descriptor() const { return descriptor_; }
  const std::string& path() const { return path_; }
  struct stat status() const;

  // Each fills `buffer` unless the file ends first, and returns the number of bytes read.
  std::size_t read(std::span<char> buffer) const;
  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const;

  void write(std::string_view bytes) const;

  // Copies up to `size` bytes from this file's position to the target's, and returns their number; 0 at the end.
  // A file system that can share blocks between files does so.
  std::size_t copy_to(const File& target, std::size_t size) const;

  // Waits until what was written is on the disk.
  void sync() const;

  // Some file systems report a failed write only here.
  void close();

 private:
  int descriptor_;
  std::string path_;
};

struct Contents {
  std::shared_ptr<const void> owner;
  std::string_view bytes;
  bool is_mapped = false;
};

// Maps a file, or reads a pipe to its end or until it has given more than `limit` bytes.
Contents load_file(const std::string& path, std::size_t limit);

}  // namespace trueshape::wire
