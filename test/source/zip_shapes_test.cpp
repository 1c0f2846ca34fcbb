// Jars that tools and obfuscators write, and that the JDK reads.

#include <boost/filesystem/operations.hpp>

#include "fixtures.hpp"
#include "source/file_stream.hpp"
#include "source/jar/zip_file.hpp"
#include "support/catch.hpp"

namespace classload::test {
namespace {

using namespace std::string_literals;

constexpr std::size_t kEndRecordSize = 22;

std::shared_ptr<const JarSource> jarInMemory(const std::string& zip) {
  return std::make_shared<JarSource>(Bytes::copyOf(zip), "test.jar");
}

/// A zip of the one entry "a.txt", with `extra` as its extra fields in the directory.
std::string zipWithExtraFields(const std::string& extra) {
  std::string zip = zipOf({{"a.txt", "text"}});
  zip[zip.rfind("PK\1\2") + 30] = static_cast<char>(extra.size());
  zip.insert(zip.size() - kEndRecordSize, extra);
  char& directorySize = zip[zip.size() - kEndRecordSize + 12];
  directorySize = static_cast<char>(directorySize + static_cast<char>(extra.size()));
  return zip;
}

std::string readSome(vm::FileStream& stream, std::size_t count) {
  std::vector<std::uint8_t> buffer(count);
  buffer.resize(stream.read(buffer));
  return {buffer.begin(), buffer.end()};
}

}  // namespace

TEST_CASE("The entry count and the disk numbers of a jar do not matter") {
  std::string zip = zipOf({{"a.txt", "a"}, {"b.txt", "b"}});
  const std::size_t field = GENERATE(4, 6, 8, 10);
  zip[zip.size() - kEndRecordSize + field] = 1;
  CHECK(filesOf(*jarInMemory(zip)) == Texts{"a.txt", "b.txt"});
  CHECK(textOf(*jarInMemory(zip), "b.txt") == "b");
}

TEST_CASE("Extra fields neither rename an entry nor spoil its jar") {
  const std::string unicodePath = "up\12\0\1\xBA\xF7\xEB\xC1"s + "b.txt";  // with the checksum of "a.txt"
  for (const std::string& extra : {unicodePath, "\xFE\xCA\0\0"s + "xy"}) {
    const auto jar = jarInMemory(zipWithExtraFields(extra));
    CHECK(filesOf(*jar) == Texts{"a.txt"});
    CHECK(textOf(*jar, "a.txt") == "text");
  }
}

TEST_CASE("An entry's name may hold any character") {
  std::string zip = zipOf({{"a\0one"s, "1"}, {"a\0two"s, "2"}, {"a\1", "3"}});
  zip[zip.rfind("PK\1\2") + 9] = 8;  // flagged as UTF-8
  const auto jar = jarInMemory(zip);
  CHECK(textOf(*jar, "a\0one"s) + textOf(*jar, "a\0two"s) + textOf(*jar, "a\1") == "123");
  CHECK(textOf(*jar, "a") == kAbsent);
}

TEST_CASE("A jar that the JDK refuses is skipped whole, for a reason that names the cause") {
  const auto withByte = [](const char* record, std::size_t field, char value) {
    std::string zip = zipOf({{"a.txt", "text"}, {"other", "text"}});
    zip[zip.rfind(record) + field] = value;
    return zip;
  };
  const std::map<std::string, std::string> zips{{"comment is cut short", withByte("PK\5\6", 20, 9)},
                                                {"other has a password", withByte("PK\1\2", 8, 1)},
                                                {"other has compression method 12", withByte("PK\1\2", 10, 12)},
                                                {"a name that is not UTF-8", withByte("PK\1\2", 47, '\xE9')},
                                                {"a malformed extra field", zipWithExtraFields("xy\11\0z"s)},
                                                {"a.txt has a malformed extra", zipWithExtraFields("\1\0\1\0z"s)}};
  const TempFolder folder;
  const std::string later = folder.write("later.jar", zipOf({{"a.txt", "later"}, {"é€😀", "well named"}}));
  for (const auto& [reason, zip] : zips) {
    const vm::SearchPath path({folder.write("first.jar", zip), later}, {});
    CHECK(textOf(path, "a.txt") == "later");
    CHECK_THAT(path.elements().at(0)->skipReason, containsText(reason));
  }
}

TEST_CASE("A zip64 jar is read behind a prefix with only its locator adjusted") {
  const TempFolder folder;
  folder.write("a.txt", "wide");
  runTool(folder, {"zip", "-q", "-fz", "wide.jar", "a.txt"});
  std::string zip = std::string(256, '#') + readFile(folder.path("wide.jar"));
  ++zip[zip.rfind("PK\6\7") + 9];
  CHECK(textOf(*jarInMemory(zip), "a.txt") == "wide");
}

TEST_CASE("A class is found under a folder's name") {
  const auto jar =
      jarInMemory(zipOf({{"A.class/", "hidden"}, {"B.class/", "hidden"}, {"B.class", "plain"}, {"c/", ""}}));
  CHECK(filesOf(*jar) == Texts{"A.class", "B.class"});
  CHECK(textOf(*jar, "A.class") == "hidden");
  CHECK(textOf(*jar, "B.class") == "plain");
  CHECK(vm::ZipFile::of(*jar).entryNames() == Texts{"A.class/", "B.class/", "B.class", "c/"});
}

TEST_CASE("A checked read refuses a wrong checksum") {
  const auto jar = jarInMemory(zipOf({{"good", "text"}, {.name = "bad", .content = "text", .statedCrc = 0}}));
  CHECK(vm::ZipFile::of(*jar).readChecked("good") == Bytes::copyOf("text"));
  CHECK_THROWS_WITH(vm::ZipFile::of(*jar).readChecked("bad"), containsText("its checksum is wrong"));
}

TEST_CASE("Metadata over its limit is refused by its stated size") {
  const std::string name = GENERATE("meta-inf/manifest.mf", "META-INF/A.SF", "META-INF/a.rsa", "META-INF/INDEX.LIST",
                                    "BOOT-INF/classpath.idx");
  const auto jar = jarInMemory(zipOf({{.name = name, .statedSize = 16'000'001}}));
  CHECK_THROWS_WITH(jar->read(name), containsText("over the limit of 16000000"));
}

TEST_CASE("A jar with a manifest over the limit is skipped, and a property moves the limit") {
  const ClassPath path{jarInMemory(zipOf({manifestOf("Sealed: true\n"), {"who", "first"}})),
                       jarInMemory(zipOf({{"who", "second"}}))};
  const auto limitedTo = [](const char* limit) {
    return vm::SearchPath::Options{.jars = vm::JarSettings::from({{"jdk.jar.maxSignatureFileSize", limit}})};
  };
  const vm::SearchPath strict(path, limitedTo("5"));
  CHECK(textOf(strict, "who") == "second");
  CHECK_THAT(strict.elements().at(0)->skipReason, containsText("over the limit of 5 "));
  CHECK(textOf(vm::SearchPath(path, limitedTo("500")), "who") == "first");
}

TEST_CASE("A stream inflates no further than it is read") {
  // One stored block of four bytes, then a block of a type that does not exist.
  const auto jar = jarInMemory(zipOf({{.name = "a", .content = "text and more", .stream = "\0\4\0\xFB\xFFtext\7"s}}));
  const auto stream = vm::openFileStream(jar, "a");
  CHECK(stream->size() == 13);
  CHECK(readSome(*stream, 3) == "tex");
  CHECK_THROWS_WITH(readSome(*stream, 10), containsText("its compressed data is damaged"));
}

TEST_CASE("A stream gives a whole entry, and never that of a later version of the jar") {
  std::string content;
  for (unsigned number = 0; content.size() < 500'000; ++number) content += std::to_string(number * 2'654'435'761U);
  const bool deflated = GENERATE(true, false);
  const TempFolder folder;
  const std::string path = folder.write("a.jar", zipOf({{"a", content, deflated}}));
  boost::filesystem::last_write_time(path, 1'000'000'000);
  const auto stream = vm::openFileStream(std::make_shared<const JarSource>(path), "a");
  REQUIRE(readSome(*stream, 10) == content.substr(0, 10));

  SECTION("touched") {
    boost::filesystem::last_write_time(path, 1'000'000'001);
    CHECK((readSome(*stream, 200'000) == content.substr(10, 200'000)));
    CHECK((readSome(*stream, 600'000) == content.substr(200'010)));
    CHECK(readSome(*stream, 1).empty());
  }
  SECTION("overwritten") {
    content[150'000] = '!';
    folder.write("a.jar", zipOf({{"a", content, deflated}}));
    CHECK_THROWS_WITH(readSome(*stream, 200'000), containsText("has changed since it was opened"));
  }
}

}  // namespace classload::test
