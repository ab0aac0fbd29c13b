#include "wire/output_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <tuple>

namespace trueshape::wire {
namespace {

namespace fs = std::filesystem;

bool names_a_descriptor(const fs::path& path) {
  std::error_code error;
  return fs::is_symlink(path, error) && fs::equivalent(path.parent_path(), "/dev/fd", error);
}

// The end of a chain of links, which need not exist.
fs::path follow_links(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  for (int links = 0; links < kMostLinks && fs::is_symlink(path, error) && !names_a_descriptor(path); ++links) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

File checked(int descriptor, const std::string& path) {
  if (descriptor < 0) throw_system_error("write", path);
  return {descriptor, path};
}

}  // namespace

OutputFile::OutputFile(const std::string& path, mode_t mode) {
  const fs::path target = follow_links(path);
  struct stat former = {};
  const bool exists = ::stat(path.c_str(), &former) == 0;
  if (!exists && (errno != ENOENT || path.empty())) throw_system_error("write", path);
  if (names_a_descriptor(target)) {
    // Opening it anew would lose its position, and fails for a socket.
    file_.emplace(checked(::fcntl(std::stoi(target.filename()), F_DUPFD_CLOEXEC, 0), path));
  } else if (exists && !S_ISREG(former.st_mode)) {
    file_.emplace(checked(::open(path.c_str(), O_WRONLY | O_CLOEXEC), path));
  } else {
    // A rename would replace even a file that is protected from writing.
    if (exists && ::access(path.c_str(), W_OK) != 0) throw_system_error("write", path);
    target_ = target;
    open_temporary(path, exists ? S_IRUSR | S_IWUSR : mode);
    is_new_ = !exists;
    if (is_new_) return;
    // Not every user may give a file away, and not every file system has modes.
    std::ignore = ::fchown(file_->descriptor(), former.st_uid, former.st_gid);
    std::ignore = ::fchmod(file_->descriptor(), former.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
  }
}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

// mkstemp would do, but it makes private files, and the umask cannot be read without a race.
void OutputFile::open_temporary(const std::string& path, mode_t mode) {
  static std::atomic<unsigned> serial;
  const std::string stem = fs::path(target_).replace_filename(".trueshape-" + std::to_string(::getpid()) + "-");
  for (;;) {
    const std::string name = stem + std::to_string(serial++) + ".tmp";
    const int descriptor = ::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor < 0 && errno == EEXIST) continue;
    file_.emplace(checked(descriptor, path));
    temporary_ = name;
    return;
  }
}

void OutputFile::expect([[maybe_unused]] std::uint64_t size) const {
#ifdef __linux__
  constexpr std::uint64_t kLeast = 4 << 20;
  // Before a rename replaces a file, ext4 saves the new one's data, but only if its blocks are yet to be allocated.
  if (!is_new_ || size < kLeast) return;
  // If there is no room, a write will say so.
  std::ignore = ::fallocate(file_->descriptor(), FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(size));
#endif
}

void OutputFile::commit() {
  file_->close();
  if (is_stream()) return;
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) throw_system_error("write", file_->path());
  temporary_.clear();
}

}  // namespace trueshape::wire
