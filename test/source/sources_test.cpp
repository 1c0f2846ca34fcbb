#include <sys/stat.h>

#include <algorithm>
#include <boost/filesystem/operations.hpp>
#include <random>

#include "fixtures.hpp"
#include "source/jar/manifest.hpp"
#include "support/catch.hpp"

namespace classload::test {
namespace {

namespace fs = boost::filesystem;

JarSource jarOf(const std::string& zip) { return {Bytes::copyOf(zip), "test.jar"}; }
vm::Manifest parsed(const std::string& text) { return {Bytes::copyOf(text), "test.jar"}; }

}  // namespace

TEST_CASE("A class's file is found by its binary name") { CHECK(classFilePath("a.b.C$D") == "a/b/C$D.class"); }

TEST_CASE("No name reaches outside a folder") {
  const TempFolder folder;
  const std::string secret = folder.write("secret.txt", "secret");
  folder.write("root/a/inside.txt", "inside");
  fs::create_directory(folder.path("elsewhere"));
  fs::create_symlink("../elsewhere", folder.path("root/link"));
  const DirectorySource source(folder.path("root"));

  CHECK(textOf(source, "a/../a/inside.txt") == "inside");
  for (const std::string& name : Texts{"../secret.txt", "a/../../secret.txt", "link/../secret.txt", secret,
                                       std::string("a/inside.txt\0.class", 19)}) {
    CAPTURE(name);
    CHECK(textOf(source, name) == kAbsent);
    CHECK_FALSE(source.contains(name));
  }
}

TEST_CASE("A folder gives only regular files, and lists through a cycle of links") {
  const TempFolder folder;
  folder.write("a/one.txt", "1");
  folder.write("empty.txt", "");
  fs::create_symlink("..", folder.path("a/up"));
  fs::create_symlink("nowhere", folder.path("dangling"));
  REQUIRE(mkfifo(folder.path("pipe").c_str(), S_IRWXU) == 0);
  const DirectorySource source(folder.path());

  CHECK(filesOf(source) == Texts{"a/one.txt", "empty.txt"});
  CHECK(textOf(source, "empty.txt").empty());
  for (const char* name : {"a", "pipe", "dangling", "empty.txt/x"}) CHECK(textOf(source, name) == kAbsent);
}

TEST_CASE("A class file over the limit is refused by its stated size") {
  const TempFolder folder;
  fs::resize_file(folder.write("Huge.class", ""), (64U << 20U) + 1);
  const JarSource jar = jarOf(zipOf({{.name = "Huge.class", .statedSize = 4'000'000'000U},
                                     {.name = "huge.txt", .statedSize = 4'000'000'000U},
                                     {.name = "liar.txt", .statedSize = 900'000'000U},
                                     {"Small.class", "small"}}));

  CHECK_THROWS_AS(DirectorySource(folder.path()).read("Huge.class"), ClassFormatError);
  CHECK_THROWS_AS(jar.read("Huge.class"), ClassFormatError);
  CHECK_THROWS_WITH(jar.read("Huge.class"), containsText("over the limit of 64 MiB for a class file"));
  CHECK_THROWS_WITH(jar.read("huge.txt"), containsText("over the limit of 1024 MiB"));
  CHECK_THROWS_WITH(jar.read("liar.txt"), containsText("claims more data than there is"));
  CHECK(textOf(jar, "Small.class") == "small");
}

TEST_CASE("A jar is found behind a prefix and before a comment or padding") {
  const std::string large(100'000, 'x');
  const std::vector<ZipEntry> entries{{"a.txt", "deflated"}, {"b.txt", "stored", false}, {"large.txt", large, false},
                                      {"empty.txt", ""},     {"none.txt", "", false},    {"folder/", "", false}};
  const std::string zip = zipOf(entries);
  const TempFolder folder;
  for (const std::string& shape : {zip, "#!/bin/sh\n" + zip, zip + std::string(10'240, '\0'),
                                   zipOf(entries, std::string(65'535, 'c')), zipOf({{"a.txt", "first"}}) + zip}) {
    const JarSource jar(folder.write("shape.jar", shape));
    CHECK(textOf(jar, "a.txt") == "deflated");
    CHECK(textOf(jar, "b.txt") == "stored");
    CHECK((textOf(jar, "large.txt") == large));
    CHECK(textOf(jar, "empty.txt") + textOf(jar, "none.txt") == "");
    CHECK(textOf(jar, "folder/") == kAbsent);
    CHECK(filesOf(jar) == Texts{"a.txt", "b.txt", "empty.txt", "large.txt", "none.txt"});
  }
}

TEST_CASE("A zip64 jar is read, behind a prefix too") {
  const TempFolder folder;
  folder.write("a.txt", "wide");
  runTool(folder, {"zip", "-q", "-fz", "wide.jar", "a.txt"});
  const std::string zip = readFile(folder.path("wide.jar"));
  CHECK(textOf(jarOf(zip), "a.txt") == "wide");
  CHECK(textOf(jarOf("#!/bin/sh\n" + zip), "a.txt") == "wide");
}

TEST_CASE("Of two entries with one name, the last wins") {
  const JarSource jar = jarOf(zipOf({{"größe.txt", "first"}, {"größe.txt", "last"}}));
  CHECK(textOf(jar, "größe.txt") == "last");
  CHECK(filesOf(jar) == Texts{"größe.txt"});
}

TEST_CASE("An entry has its stated size, whatever its checksum") {
  const JarSource jar = jarOf(zipOf({{.name = "crc", .content = "deflated", .statedCrc = 0},
                                     {.name = "stored", .content = "stored", .deflated = false, .statedCrc = 0},
                                     {.name = "small", .content = "0123456789", .statedSize = 4},
                                     {.name = "tiny", .content = std::string(5000, 'a'), .statedSize = 4},
                                     {.name = "large", .content = "0123456789", .statedSize = 11}}));
  CHECK(textOf(jar, "crc") == "deflated");
  CHECK(textOf(jar, "stored") == "stored");
  CHECK(textOf(jar, "small") == "0123");
  CHECK(textOf(jar, "tiny") == "aaaa");
  CHECK_THROWS_AS(jar.read("large"), SourceError);
}

TEST_CASE("What follows an entry's stated size may be cut short") {
  using namespace std::string_literals;
  // RFC 1951, 3.2.4: a stored block starts with whether it is the last, its length, and that inverted.
  const auto entry = [](const char* name, const std::string& stream) {
    return ZipEntry{.name = name, .content = "text", .stream = stream};
  };
  const JarSource jar = jarOf(zipOf({
      entry("no last block", "\0\4\0\xFB\xFFtext"s),
      entry("longer, with no last block", "\0\6\0\xF9\xFFtext.."s),
      entry("longer, and cut short", "\1\6\0\xF9\xFFtext."s),
      entry("cut short before", "\1\4\0\xFB\xFFtex"s),
      entry("damaged", "\1\4\0\0\0text"s),
  }));
  CHECK(textOf(jar, "no last block") == "text");
  CHECK(textOf(jar, "longer, with no last block") == "text");
  CHECK(textOf(jar, "longer, and cut short") == "text");
  CHECK_THROWS_WITH(jar.read("cut short before"), containsText("its compressed data is damaged"));
  CHECK_THROWS_WITH(jar.read("damaged"), containsText("its compressed data is damaged"));
}

TEST_CASE("What is no zip file does not open") {
  const std::string zip = zipOf({{"a.txt", "a"}});
  CHECK_THROWS_WITH(jarOf(""), "cannot open test.jar: the file is empty");
  CHECK_THROWS_AS(jarOf("<html>404</html>"), UnusableLocation);
  CHECK_THROWS_AS(jarOf(zip.substr(0, zip.size() - 5)), UnusableLocation);
  CHECK(filesOf(jarOf(zipOf({}))).empty());
}

TEST_CASE("A jar that changes while it is open never gives another's bytes") {
  const TempFolder folder;
  const bool deflated = GENERATE(true, false);
  const std::string path = folder.write("a.jar", zipOf({{"a.txt", "version 1", deflated}}));
  fs::last_write_time(path, 1'000'000'000);
  const JarSource jar(path);
  const std::string next = zipOf({{"a.txt", "version 2", deflated}});
  REQUIRE(textOf(jar, "a.txt") == "version 1");

  SECTION("replaced by renaming") {
    fs::rename(folder.write("next.jar", next), path);
    CHECK(textOf(jar, "a.txt") == "version 1");
  }
  SECTION("overwritten") {
    folder.write("a.jar", next);
    CHECK_THROWS_WITH(jar.read("a.txt"), containsText("has changed since it was opened"));
  }
  SECTION("cut short") {
    fs::resize_file(path, GENERATE(0, 38));
    CHECK_THROWS_WITH(jar.read("a.txt"), containsText("has changed since it was opened"));
  }
}

TEST_CASE("Entries are read right in any order, and never from a later version of the file") {
  constexpr std::size_t kEntries = 400;
  const bool deflated = GENERATE(true, false);
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp): the same jar in every run
  std::vector<ZipEntry> entries;
  for (std::size_t number = 0; number < kEntries; ++number) {
    std::string content(number % 50 == 49 ? 10'000 + random() % 90'000 : 1 + random() % 3000, ' ');
    std::generate(content.begin(), content.end(), [&] { return static_cast<char>('a' + random() % 26); });
    entries.push_back({std::to_string(number), std::move(content), deflated});
  }
  const TempFolder folder;
  const std::string path = folder.write("a.jar", zipOf(entries));
  fs::last_write_time(path, 1'000'000'000);
  const JarSource jar(path);
  const auto isRight = [&](const ZipEntry& entry) { return textOf(jar, entry.name) == entry.content; };

  SECTION("forwards with jumps, and backwards") {
    for (std::size_t number = 0; number < kEntries; ++number) {
      REQUIRE(isRight(entries[number]));
      if (number % 7 == 6) REQUIRE(isRight(entries[random() % kEntries]));
    }
    CHECK(std::all_of(entries.rbegin(), entries.rend(), isRight));
  }
  SECTION("overwritten halfway") {
    REQUIRE(std::all_of(entries.begin(), entries.begin() + 20, isRight));
    std::vector<ZipEntry> later = entries;
    for (ZipEntry& entry : later) entry.content[0] = '!';
    folder.write("a.jar", zipOf(later));
    std::size_t refusals = 0;
    for (const ZipEntry& entry : entries) {
      bool isRightOrRefused = true;
      try {
        isRightOrRefused = isRight(entry);
      } catch (const SourceError&) {
        ++refusals;
      }
      REQUIRE(isRightOrRefused);
    }
    CHECK(refusals > kEntries / 2);
  }
}

TEST_CASE("A damaged jar gives its files or a typed error") {
  const std::string zip = zipOf({{"A.class", std::string(300, 'a')}, {"b.txt", "stored", false}});
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp): the same damage in every run
  int refusals = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string damaged = zip;
    for (int count = 0; count < 2; ++count) damaged[random() % damaged.size()] = static_cast<char>(random());
    try {
      const JarSource jar = jarOf(damaged);
      for (const std::string& name : filesOf(jar)) jar.read(name);
    } catch (const Error&) {
      ++refusals;
    }
  }
  CHECK(refusals > 0);
  CHECK(refusals < 3000);
}

TEST_CASE("A lone class file is served under the name that it declares") {
  const std::string content = classFileOf("shop.Café");
  const auto source = openBytes(Bytes::copyOf(content), "Download.class");
  CHECK(filesOf(*source) == Texts{"shop/Café.class"});
  CHECK(textOf(*source, "shop/Café.class") == content);
  CHECK(textOf(*source, "Download.class") == kAbsent);
  CHECK_THROWS_AS(openBytes(Bytes::copyOf(content.substr(0, 20)), "Cut.class"), UnusableLocation);
}

TEST_CASE("Files in memory come and go") {
  MemorySource source({{"a", Bytes::copyOf("old")}, {"b", Bytes{}}});
  source.put("a", Bytes::copyOf("new"));
  source.remove("b");
  CHECK(textOf(source, "a") == "new");
  CHECK(filesOf(source) == Texts{"a"});
}

TEST_CASE("A function changes or hides another source's files") {
  const auto jar = std::make_shared<JarSource>(Bytes::copyOf(zipOf({{"a", "abc"}, {"hidden", "x"}})), "test.jar");
  const TransformingSource source(jar, [](std::string_view path, const Bytes& content) {
    return path == "hidden" ? std::nullopt : std::optional(content.slice(1, 2));
  });
  CHECK(textOf(source, "a") == "bc");
  CHECK(textOf(source, "hidden") == kAbsent);
  CHECK(textOf(source, "missing") == kAbsent);
  CHECK(source.isArchive());
  CHECK_THROWS_AS(TransformingSource(jar, nullptr), Error);
}

TEST_CASE("A function makes a file each time that it is asked") {
  int calls = 0;
  const GeneratingSource source([&](std::string_view) { return Bytes::copyOf(std::to_string(++calls)); });
  CHECK(textOf(source, "a") == "1");
  CHECK(textOf(source, "a") == "2");
  CHECK_FALSE(source.list());
}

TEST_CASE("A manifest may have any line ending, case and wrapping") {
  const std::string end = GENERATE("\r\n", "\n", "\r");
  const std::string start = GENERATE("", "\xEF\xBB\xBF");
  const vm::Manifest manifest =
      parsed(start + "main-class: a.Ma" + end + " in " + end + "CLASS-PATH: a.jar" + end + "  b.jar\tc/" + end);
  CHECK(manifest.mainClass() == "a.Main");
  CHECK(manifest.classPath() == Texts{"a.jar", "b.jar", "c/"});
}

TEST_CASE("A manifest's attribute whose last line has no ending does not count") {
  CHECK(parsed("Main-Class: A\nClass-Path: a.jar").classPath().empty());
  CHECK(parsed("Main-Class: A\nClass-Path: a.jar\n  b.jar").classPath().empty());
  CHECK(parsed("Main-Class: A\nClass-Path: a.jar").mainClass() == "A");
}

TEST_CASE("A package's section overrides the manifest's main one") {
  const vm::Manifest manifest = parsed(
      "Sealed: TRUE\nImplementation-Version: 1\n\n\nName: a/open/\nSealed: false\n\nName: a/b/\n"
      "Implementation-Version: 2\n");
  CHECK(manifest.seals("a/b"));
  CHECK_FALSE(manifest.seals("a/open"));
  CHECK(manifest.packageAttribute("a/b", "Implementation-Version").value_or("") == "2");
  CHECK(manifest.packageAttribute("a/open", "Implementation-Version").value_or("") == "1");
}

TEST_CASE("A malformed manifest is refused with its line") {
  CHECK_THROWS_WITH(parsed("A: b\nMain-Class:A\n"), containsText("test.jar is malformed at line 2"));
  CHECK_THROWS_WITH(parsed("A: " + std::string(509, 'x') + "\n"), containsText("over 511 bytes"));
  CHECK_NOTHROW(parsed("A: " + std::string(508, 'x') + "\r\n"));
  CHECK_THROWS_WITH(parsed(" A: b\n"), containsText("continues no other"));
  CHECK_THROWS_WITH(parsed("A b: c\n"), containsText("a name has"));
  CHECK_THROWS_WITH(parsed("A: b\n\nSealed: true\n"), containsText("must start with \"Name: \""));
}

}  // namespace classload::test
