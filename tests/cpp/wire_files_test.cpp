#include <unistd.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <optional>
#include <set>

#include "wire/constants.hpp"
#include "wire/save.hpp"
#include "wire_bytes.hpp"

namespace trueshape::wire::test {
namespace {

namespace fs = std::filesystem;
using Listing = std::set<std::string>;

const Bytes kData = raw<std::int64_t>({3, 4});
const Bytes kModel = model_of(initializer(external("data")));

class Files : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = fs::temp_directory_path() / "trueshape größe XXXXXX";
    ASSERT_NE(::mkdtemp(name.data()), nullptr);
    root_ = name;
    fs::create_directory(at("in"));
    fs::create_directory(at("out"));
  }

  void TearDown() override { fs::remove_all(root_); }

  fs::path at(const std::string& name) const { return root_ / name; }

  std::string put(const std::string& name, const Bytes& bytes) const {
    fs::create_directories(at(name).parent_path());
    std::ofstream(at(name), std::ios::binary) << bytes;
    return at(name);
  }

  Bytes get(const std::string& name) const {
    std::ifstream file(at(name), std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  Listing list(const std::string& folder) const {
    Listing names;
    for (const auto& file : fs::directory_iterator(at(folder))) names.insert(file.path().filename());
    return names;
  }

  static std::optional<Ints> first_constant(const std::string& path) {
    const ir::Model model = load_model(path);
    Ints elements(2);
    return read_integers(model, model.constants[{0}], elements) ? std::optional(elements) : std::nullopt;
  }

  std::vector<std::string> save(const Bytes& bytes, const std::string& target, const Progress& progress = {}) const {
    const ir::Model model = load_model(put("in/m.onnx", bytes));
    return save_model(model, write_model(model, {}), at(target), progress);
  }

 private:
  fs::path root_;
};

TEST_F(Files, NameThePathAndTheCause) {
  EXPECT_TRUE(refuses([&] { load_model(at("none")); }, "none': No such file"));
  EXPECT_TRUE(refuses([&] { load_model(at("in")); }, "is a folder"));
  EXPECT_TRUE(refuses([&] { load_model(put("empty", "")); }, "empty': it is empty"));
  fs::resize_file(put("huge", kModel), 1ULL << 31);
  EXPECT_TRUE(refuses([&] { load_model(at("huge")); }, "2 GiB"));
  EXPECT_TRUE(refuses([&] { save_text(at("none/page"), ""); }, "page': No such file"));
  EXPECT_TRUE(refuses([&] { save_text(at("out"), ""); }, "Is a directory"));
}

#ifdef __linux__
std::size_t resident_file_bytes() {
  std::size_t all = 0;
  std::size_t resident = 0;
  std::size_t of_files = 0;
  std::ifstream("/proc/self/statm") >> all >> resident >> of_files;
  return of_files * static_cast<std::size_t>(::getpagesize());
}

TEST_F(Files, KeepFewOfTheirWeightsInMemoryAndAreSavedWhole) {
  constexpr std::int64_t kWeightSize = 48 << 10;
  Bytes graph;
  for (int index = 0; index < 1000; ++index) {
    const Bytes data = field(9, Bytes(kWeightSize, static_cast<char>(index)));
    graph += initializer(tensor(std::to_string(index), ElementType::UInt8, {kWeightSize}, data));
  }
  const std::string path = put("in/m.onnx", model_of(graph));
  const std::size_t allowed = resident_file_bytes() + graph.size() / 2;

  const ir::Model model = load_model(path);
  EXPECT_LT(resident_file_bytes(), allowed);
  const auto check = [&](std::uint64_t, std::uint64_t) { EXPECT_LT(resident_file_bytes(), allowed); };
  save_model(model, write_model(model, {}), at("out/m.onnx"), check);
  EXPECT_TRUE(load_model(at("out/m.onnx")).bytes == model.bytes);
}
#endif

TEST_F(Files, MayBePipes) {
  std::array<int, 2> ends = {};
  ASSERT_EQ(::pipe(ends.data()), 0);
  put("in/data", kData);
  EXPECT_NE(save(kModel, "/dev/fd/" + std::to_string(ends[1])).at(0).find("not copied"), std::string::npos);
  ::close(ends[1]);
  EXPECT_EQ(load_model("/dev/fd/" + std::to_string(ends[0])).bytes, kModel);
  ::close(ends[0]);
}

TEST_F(Files, GiveExternalConstantsAtCheckedOffsets) {
  put("in/sub/data", "12345" + kData);
  const auto with = [&](const std::string& offset, const std::string& length) {
    const Bytes range = field(13, property("offset", offset)) + field(13, property("length", length));
    return first_constant(put("in/m.onnx", model_of(initializer(external("./sub/data", range)))));
  };
  EXPECT_EQ(with("5", "16"), (Ints{3, 4}));
  for (const char* offset : {"6", "-1", "5x", "9223372036854775807", "99999999999999999999"}) {
    EXPECT_EQ(with(offset, "16"), std::nullopt) << offset;
  }
  EXPECT_EQ(with("5", "8"), std::nullopt);
}

TEST_F(Files, OutsideTheModelsFolderAreNeitherReadNorCopied) {
  put("in2/data", kData);
  fs::create_symlink(at("in2/data"), at("in/link"));
  fs::create_directory_symlink("../in2", at("in/folder"));
  for (const std::string& location : Names{at("in2/data"), "../in2/data", "link", "folder/data", ".", ""}) {
    const Bytes model = model_of(initializer(external(location)));
    EXPECT_EQ(first_constant(put("in/m.onnx", model)), std::nullopt) << location;
    EXPECT_TRUE(refuses([&] { save(model, "out/m.onnx"); }, "in the model's folder")) << location;
  }
  EXPECT_EQ(list("out"), Listing());
}

TEST_F(Files, InTheHuggingFaceCacheAreReadAndReallyCopied) {
  put("blobs/1", kModel);
  put("blobs/2", kData);
  fs::create_symlink("../blobs/1", at("in/m.onnx"));
  fs::create_symlink("../blobs/2", at("in/data"));
  EXPECT_EQ(first_constant(at("in/m.onnx")), (Ints{3, 4}));
  save(kModel, "out/m.onnx");
  EXPECT_EQ(get("out/data"), kData);
  EXPECT_FALSE(fs::is_symlink(at("out/data")));
  EXPECT_EQ(fs::hard_link_count(at("out/data")), 1U);
}

TEST_F(Files, OfEveryTensorAreCopied) {
  const Bytes graph = nested(2, initializer(external("a"))) +
                      node("C", {}, {}, attribute("list", field(10, external("sub/b")))) +
                      field(15, sparse(external("c"), external("./a"), {9}));
  const Bytes function = node("C", {}, {}, attribute("value", field(5, external("d"))), 7);
  for (const char* name : {"in/a", "in/sub/b", "in/c", "in/d", "in/e"}) put(name, kData);
  std::uint64_t left = 1;
  const auto warnings = save(model_of(graph, field(20, field(2, initializer(external("e")))) + field(25, function)),
                             "out/m.onnx", [&](std::uint64_t done, std::uint64_t total) { left = total - done; });
  EXPECT_EQ(warnings, Names());
  EXPECT_EQ(list("out"), (Listing{"a", "sub", "c", "d", "e", "m.onnx"}));
  EXPECT_EQ(get("out/sub/b"), kData);
  EXPECT_EQ(left, 0U);
}

TEST_F(Files, OfOtherDataAreNeverReplaced) {
  put("in/data", kData);
  EXPECT_TRUE(refuses([&] { save(kModel, "in/data"); }, "name of the model's external data"));
  EXPECT_TRUE(refuses([&] { save(kModel, "out/data"); }, "name of the model's external data"));
  put("out/data", raw<std::int64_t>({3, 5}));
  EXPECT_TRUE(refuses([&] { save(kModel, "out/m.onnx"); }, "a different file"));
  EXPECT_EQ(list("out"), Listing{"data"});
  put("out/data", kData);
  EXPECT_EQ(save(kModel, "out/m.onnx"), Names());
}

TEST_F(Files, AreNotWrittenThroughALinkToAnotherFolder) {
  put("in/sub/data", kData);
  fs::create_directory(at("elsewhere"));
  fs::create_directory_symlink("../elsewhere", at("out/sub"));
  EXPECT_TRUE(refuses([&] { save(model_of(initializer(external("sub/data"))), "out/m.onnx"); }, "out of that folder"));
  EXPECT_EQ(list("elsewhere"), Listing());
}

TEST_F(Files, ThatAreAbsentOrShortGiveAWarning) {
  EXPECT_NE(save(kModel, "out/m.onnx").at(0).find("'data' was not found"), std::string::npos);
  EXPECT_EQ(get("out/m.onnx"), kModel);
  put("in/data", "short");
  EXPECT_NE(save(kModel, "out/m.onnx").at(0).find("'w' does not fit"), std::string::npos);
}

TEST_F(Files, AreReplacedInPlaceThroughALinkAndKeepTheirMode) {
  const Bytes weights = initializer(tensor("w", ElementType::UInt8, {9 << 20}, field(9, Bytes(9 << 20, 'w'))));
  fs::permissions(put("out/real", ""), fs::perms(0640));
  fs::create_symlink("../out/real", at("in/m.onnx"));
  save(model_of(weights + value_info("ghost", tensor_type({}))), "in/m.onnx");
  EXPECT_TRUE(fs::is_symlink(at("in/m.onnx")));
  EXPECT_TRUE(load_model(at("out/real")).bytes == model_of(weights));
  EXPECT_EQ(fs::status(at("out/real")).permissions(), fs::perms(0640));
}

TEST_F(Files, StayWholeWhenASaveFails) {
  put("in/data", kData);
  put("out/m.onnx", "old");
  const auto fail_at_the_end = [](std::uint64_t done, std::uint64_t total) {
    if (done == total) throw FileError("stopped");
  };
  EXPECT_TRUE(refuses([&] { save(kModel, "out/m.onnx", fail_at_the_end); }, "stopped"));
  EXPECT_EQ(get("out/m.onnx"), "old");
  EXPECT_EQ(list("out"), Listing{"m.onnx"});
}

}  // namespace
}  // namespace trueshape::wire::test
