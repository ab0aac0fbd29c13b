#include "wire/file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "support/text.hpp"
#include "trueshape/error.hpp"

namespace trueshape::wire {
namespace {

// Repeats a read or a write, which is given the number of bytes done, until `size` are done or it does none.
template <class Call>
std::size_t transfer(std::size_t size, std::string_view action, std::string_view path, const Call& call) {
  std::size_t done = 0;
  while (done < size) {
    const ssize_t count = call(done);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) throw_system_error(action, path);
    if (count > 0) done += static_cast<std::size_t>(count);
  }
  return done;
}

Contents read_stream(const File& file, std::size_t limit) {
  constexpr std::size_t kChunk = 1 << 16;
  const auto bytes = std::make_shared<std::string>();
  for (std::size_t count = kChunk; count == kChunk && bytes->size() <= limit;) {
    const std::size_t size = bytes->size();
    bytes->resize(size + kChunk);
    count = file.read(std::span(*bytes).subspan(size));
    bytes->resize(size + count);
  }
  return {bytes, *bytes};
}

}  // namespace

void throw_system_error(std::string_view action, std::string_view path) {
  const std::string cause = std::generic_category().message(errno);
  throw FileError("cannot " + std::string(action) + " " + in_quotes(path) + ": " + cause);
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

File File::open_to_read(const std::string& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw_system_error("read", path);
  return {descriptor, path};
}

struct stat File::status() const {
  struct stat status = {};
  if (::fstat(descriptor_, &status) != 0) throw_system_error("examine", path_);
  return status;
}

std::size_t File::read(std::span<char> buffer) const {
  return transfer(buffer.size(), "read", path_,
                  [&](std::size_t done) { return ::read(descriptor_, buffer.data() + done, buffer.size() - done); });
}

std::size_t File::read_at(std::uint64_t offset, std::span<char> buffer) const {
  return transfer(buffer.size(), "read", path_, [&](std::size_t done) {
    return ::pread(descriptor_, buffer.data() + done, buffer.size() - done, static_cast<off_t>(offset + done));
  });
}

void File::write(std::string_view bytes) const {
  const std::size_t written = transfer(bytes.size(), "write", path_, [&](std::size_t done) {
    return ::write(descriptor_, bytes.data() + done, bytes.size() - done);
  });
  if (written < bytes.size()) throw FileError("cannot write " + in_quotes(path_) + ": it takes no more bytes");
}

std::size_t File::copy_to(const File& target, std::size_t size) const {
#ifdef __linux__
  // It declines between many file systems. A real fault shows again below.
  const ssize_t copied = ::copy_file_range(descriptor_, nullptr, target.descriptor_, nullptr, size, 0);
  if (copied > 0) return static_cast<std::size_t>(copied);
#endif
  const auto buffer = std::make_unique_for_overwrite<char[]>(size);
  const std::size_t count = read({buffer.get(), size});
  target.write({buffer.get(), count});
  return count;
}

void File::sync() const {
  if (::fsync(descriptor_) != 0 && errno != EINVAL) throw_system_error("write", path_);
}

void File::close() {
  if (descriptor_ >= 0 && ::close(std::exchange(descriptor_, -1)) != 0) throw_system_error("write", path_);
}

Contents load_file(const std::string& path, std::size_t limit) {
  const File file = File::open_to_read(path);
  const struct stat status = file.status();
  if (S_ISDIR(status.st_mode)) throw FileError("cannot read " + in_quotes(path) + ": it is a folder, not a file");
  if (!S_ISREG(status.st_mode) || status.st_size == 0) return read_stream(file, limit);
  const auto size = static_cast<std::size_t>(status.st_size);
  void* const start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.descriptor(), 0);
  if (start == MAP_FAILED) throw_system_error("map", path);
  const std::shared_ptr<void> mapping(start, [size](void* address) { ::munmap(address, size); });
  return {mapping, {static_cast<const char*>(start), size}, true};
}

}  // namespace trueshape::wire
