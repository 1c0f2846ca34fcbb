#include <classload/crypto.hpp>

#include <boost/algorithm/hex.hpp>
#include <numeric>

#include "fixtures.hpp"
#include "support/catch.hpp"
#include "support/paths.hpp"

namespace classload::test {
namespace {

using Files = std::map<std::string, std::string>;

constexpr const char* kHeader = "META-INF/classload-encryption";
constexpr const char* kManifest = "META-INF/MANIFEST.MF";

/// The bytes `first`, `first` + 1, and so on.
crypto::Key keyFrom(std::uint8_t first) {
  std::array<std::uint8_t, crypto::Key::kSize> bytes{};
  std::iota(bytes.begin(), bytes.end(), first);
  return crypto::Key(bytes);
}

Files contentsOf(const ByteSource& source) {
  Files files;
  for (const std::string& name : filesOf(source)) files[name] = textOf(source, name);
  return files;
}

std::shared_ptr<const ByteSource> jarOf(const Files& files) {
  std::vector<ZipEntry> entries;
  for (const auto& [name, content] : files) entries.push_back({name, content});
  return std::make_shared<JarSource>(Bytes::copyOf(zipOf(entries)), "test.jar");
}

Files encrypted(const Files& plain) {
  const TempFolder folder;
  crypto::encrypt(*jarOf(plain), folder.path("out.jar"), keyFrom(0));
  return contentsOf(JarSource(folder.path("out.jar")));
}

/// A jar from jarsigner, and its signer's certificate.
struct SignedJar {
  explicit SignedJar(const std::string& algorithm) {
    const TempFolder folder;
    folder.write("a.jar", zipOf({manifestOf("Manifest-Version: 1.0\r\nMain-Class: p.A\r\n\r\n"),
                                 {"p/A.class", "class A"},
                                 {"p/" + std::string(80, 'x') + ".txt", "a name that wraps"}}));
    runTool(folder, {"keytool", "-genkeypair", "-keystore", "keys", "-storepass", "password", "-alias", "maker",
                     "-keyalg", algorithm, "-dname", "CN=Maker " + algorithm});
    runTool(folder,
            {"jarsigner", "-keystore", "keys", "-storepass", "password", "-digestalg", "SHA-256", "a.jar", "maker"});
    signer.certificates = runTool(
        folder, {"keytool", "-exportcert", "-rfc", "-keystore", "keys", "-storepass", "password", "-alias", "maker"});
    files = contentsOf(JarSource(folder.path("a.jar")));
  }

  Files files;
  crypto::Signers signer;
};

const SignedJar& signedWith(const std::string& algorithm) {
  static std::map<std::string, SignedJar> jars;
  return jars.try_emplace(algorithm, algorithm).first->second;
}

/// The message of the SecurityException that reading `path` throws.
std::string refusalOf(const Files& files, std::string_view path, const crypto::Signers& required = {}) {
  try {
    return "none: " + textOf(*crypto::verify(jarOf(files), required), path);
  } catch (const SecurityException& error) {
    return error.message();
  }
}

void replace(std::string& text, const std::string& from, const std::string& to) {
  text.replace(text.find(from), from.size(), to);
}

}  // namespace

TEST_CASE("An encrypted jar gives its files back, and holds no plain text") {
  const TempFolder folder;
  const Files plain{{"p/Größe.class", "a secret recipe"}, {"empty", ""}};
  crypto::encrypt(*jarOf(plain), folder.path("out.jar"), keyFrom(0));
  CHECK(readFile(folder.path("out.jar")).find("secret") == std::string::npos);
  CHECK(contentsOf(*crypto::decrypt(std::make_shared<JarSource>(folder.path("out.jar")), keyFrom(0))) == plain);
  CHECK(filesOf(DirectorySource(folder.path())) == Texts{"out.jar"});
}

// This sample was made from docs/encrypted-jars.md with Python's cryptography package. It must stay readable.
TEST_CASE("A stored sample of format 1 opens") {
  const Files sample{
      {kHeader, boost::algorithm::unhex(std::string("434c454a01cc6ba9655758e68087a7e20266dd92f651f1fd0c59f6"
                                                    "697db84405d8ae54431e1c54f664eece1b5211f667a840f7a9b738"
                                                    "e9416b6392385a69fc068b3b0c6dd3e3d0da023ad5d4780891d493"))},
      {"a/hello.txt",
       boost::algorithm::unhex(std::string("a783b078e04a05532929a0d3f536077482bb451c3c90640160e430def17f33f8cf"))},
  };
  CHECK(textOf(*crypto::decrypt(jarOf(sample), keyFrom(0)), "a/hello.txt") == "hello");
}

// Release 0.1.0 wrote this file.
TEST_CASE("A jar that was encrypted in format 1 opens") {
  const ClassPath path{sourcePath("test/source/samples/encrypted-format-1.jar")};
  const vm::SearchPath searched(path.with(crypto::decryption(keyFrom(0))), {});
  CHECK(textOf(searched, "a/hello.txt") == "hello");
  CHECK(textOf(searched, kManifest).starts_with("Manifest-Version: 1.0"));
}

TEST_CASE("A wrong key says so") {
  CHECK_THROWS_WITH(crypto::decrypt(jarOf(encrypted({{"a", "1"}})), keyFrom(1)), containsText("wrong key"));
}

TEST_CASE("Any changed byte of an encrypted jar's entries is an error") {
  const Files files = encrypted({{"a", "content"}});
  for (const auto& [name, content] : files) {
    for (std::size_t at = 0; at < content.size(); ++at) {
      Files changed = files;
      changed[name][at] ^= 2;
      CHECK_THROWS_WITH(crypto::decrypt(jarOf(changed), keyFrom(0))->read("a"), containsText("has been changed"));
    }
  }
}

TEST_CASE("An encrypted jar of a later version says so") {
  Files files = encrypted({{"a", "content"}});
  files[kHeader][4] = 3;
  CHECK_THROWS_WITH(crypto::decrypt(jarOf(files), keyFrom(0)), containsText("format is version 3"));
}

TEST_CASE("An encrypted jar has the folders and the order of its plain one") {
  const TempFolder folder;
  const JarSource plain(folder.write("plain.jar", zipOf({{"z/"}, {"z/b", "1"}, {"empty/"}, {"a/c", "2"}})));
  const std::string path = folder.path("out.jar");
  crypto::encrypt(plain, path, keyFrom(0));
  const auto decrypted = crypto::decrypt(std::make_shared<JarSource>(path), keyFrom(0));
  const vm::SearchPath searched(
      GENERATE(true, false) ? ClassPath{path}.with(crypto::decryption(keyFrom(0))) : ClassPath{decrypted}, {});
  for (const char* name : {"z/", "z", "empty/"}) CHECK(searched.locate(name, 1).size() == 1);
  for (const char* name : {"a/", "META-INF/", kHeader}) CHECK(searched.locate(name, 1).empty());
  CHECK(decrypted->list() == Texts{"z/b", "a/c"});

  Files sorted = contentsOf(JarSource(path));
  CHECK_THROWS_WITH(crypto::decrypt(jarOf(sorted), keyFrom(0)), containsText("removing"));
  sorted.insert({{"z/", ""}, {"empty/", ""}});
  CHECK(crypto::decrypt(jarOf(sorted), keyFrom(0))->list() == Texts{"z/b", "a/c"});
}

TEST_CASE("A class under a folder's name survives encryption") {
  CHECK(textOf(*crypto::decrypt(jarOf(encrypted({{"p/A.class/", "class A"}})), keyFrom(0)), "p/A.class") == "class A");
}

TEST_CASE("An encrypted folder keeps its subfolders") {
  const TempFolder folder;
  folder.write("classes/a/b/c", "1");
  crypto::encrypt(DirectorySource(folder.path("classes")), folder.path("out.jar"), keyFrom(0));
  const vm::SearchPath searched(ClassPath{folder.path("out.jar")}.with(crypto::decryption(keyFrom(0))), {});
  CHECK(searched.locate("a/b/", 1).size() == 1);
  CHECK(textOf(searched, "a/b/c") == "1");
}

TEST_CASE("An encrypted jar without its header is an error, and no later copy wins") {
  Files files = encrypted(GENERATE(Files{{"who", "new"}}, Files{{"who", "new"}, {kManifest, "Class-Path: a.jar\n"}}));
  files.erase(kHeader);
  const ClassPath path{jarOf(files), jarOf({{"who", "old"}})};
  CHECK_THROWS_WITH(vm::SearchPath(path.with(crypto::decryption(keyFrom(0))), {}).find("who"),
                    containsText("removing or renaming its header"));
  if (files.contains(kManifest)) CHECK_THROWS_WITH(vm::SearchPath(path, {}).find("who"), containsText("its header"));
}

TEST_CASE("Encryption refuses a jar with a wrong checksum") {
  const TempFolder folder;
  const auto damaged =
      std::make_shared<JarSource>(Bytes::copyOf(zipOf({{.name = "a", .content = "1", .statedCrc = 7}})), "a.jar");
  const TransformingSource wrapped(damaged, [](std::string_view, Bytes content) { return content; });
  CHECK_THROWS_WITH(crypto::encrypt(*damaged, folder.path("out.jar"), keyFrom(0)), containsText("checksum"));
  CHECK_THROWS_WITH(crypto::encrypt(wrapped, folder.path("out.jar"), keyFrom(0)), containsText("checksum"));
  CHECK(filesOf(DirectorySource(folder.path())).empty());
}

TEST_CASE("Encryption replaces only an encrypted jar, unless it is told to") {
  const TempFolder folder;
  const std::string old = GENERATE(zipOf({{"a", "plain"}}), std::string("some notes"));
  const std::string path = folder.write("out.jar", old);
  CHECK_THROWS_WITH(crypto::encrypt(*jarOf({{"a", "1"}}), path, keyFrom(0)), containsText("an encrypted jar"));
  CHECK(readFile(path) == old);
  crypto::encrypt(*jarOf({{"a", "1"}}), path, keyFrom(0), crypto::Overwrite::AnyFile);
  crypto::encrypt(*jarOf({{"a", "2"}}), path, keyFrom(1));
  CHECK(textOf(*crypto::decrypt(std::make_shared<JarSource>(path), keyFrom(1)), "a") == "2");
}

TEST_CASE("No changed byte of an encrypted jar's file gives other content") {
  const TempFolder folder;
  crypto::encrypt(*jarOf({{"a", "content"}}), folder.path("out.jar"), keyFrom(0));
  const std::string whole = readFile(folder.path("out.jar"));
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] ^= 2;
    std::string outcome = "refused";
    try {
      const auto jar = std::make_shared<JarSource>(Bytes::copyOf(changed), "changed.jar");
      outcome = textOf(*crypto::decryption(keyFrom(0)).wrap(jar), "a");
    } catch (const SourceError&) {  // NOLINT(bugprone-empty-catch)
    }
    INFO("at " << at);
    CHECK((outcome == "refused" || outcome == "content"));
  }
}

TEST_CASE("An encrypted entry is bound to its name and its jar") {
  Files files = encrypted({{"a", "1"}, {"b", "2"}});
  SECTION("swapped") { std::swap(files["a"], files["b"]); }
  SECTION("from another jar") { files["a"] = encrypted({{"a", "1"}, {"b", "2"}})["a"]; }
  SECTION("beside a removed one") { files.erase("b"); }
  SECTION("cut short") { files["a"].resize(5); }
  CHECK_THROWS_WITH(crypto::decrypt(jarOf(files), keyFrom(0))->read("a"), containsText("has been changed"));
}

TEST_CASE("A class path decrypts what is encrypted, and names what lacks a key") {
  const TempFolder folder;
  crypto::encrypt(*jarOf({{"who", "a"}, {kManifest, "Class-Path: b.jar c.jar\n"}}), folder.path("a.jar"), keyFrom(0));
  crypto::encrypt(*jarOf({{"who", "b"}}), folder.path("b.jar"), keyFrom(0));
  folder.write("c.jar", zipOf({{"who", "plain"}}));
  const ClassPath path{folder.path("a.jar")};
  CHECK(copiesOf(vm::SearchPath(path.with(crypto::decryption(keyFrom(0))), {}), "who") == Texts{"a", "b", "plain"});
  CHECK_THROWS_WITH(vm::SearchPath(path.with(crypto::decryption(keyFrom(1))), {}).find("who"),
                    containsText("wrong key"));
  CHECK(vm::SearchPath(path, {}).elements().at(0)->skipReason == "the jar is encrypted, and no key was given");
  CHECK_THROWS_WITH(vm::Manifest::of(JarSource(folder.path("a.jar"))), containsText("no key was given"));
}

TEST_CASE("Encryption refuses what it cannot do") {
  const TempFolder folder;
  CHECK_THROWS_WITH(crypto::decrypt(jarOf({{"a", "1"}}), keyFrom(0)), containsText("not an encrypted jar"));
  CHECK_THROWS_WITH(encrypted(encrypted({{"a", "1"}})), containsText("encrypted already"));
  CHECK_THROWS_WITH(crypto::encrypt(*jarOf({}), folder.path("no/folder.jar"), keyFrom(0)),
                    containsText("cannot write"));
}

TEST_CASE("A key file has exactly 32 bytes") {
  const TempFolder folder;
  CHECK(crypto::Key::fromFile(folder.write("key", std::string(32, '\n'))).bytes().back() == '\n');
  CHECK_THROWS_WITH(crypto::Key::fromFile(folder.write("short", "abc")), containsText("but has 3"));
  CHECK_THROWS_WITH(crypto::Key::fromFile(folder.write("hex", std::string(64, 'f'))), containsText("but has more"));
  CHECK_THROWS_WITH(crypto::Key::fromFile(folder.path("none")), containsText("No such file"));
}

TEST_CASE("A jar from jarsigner is read, and an altered entry refused") {
  const SignedJar& jar = signedWith(GENERATE("RSA", "EC", "DSA", "Ed25519", "Ed448", "RSASSA-PSS"));
  CHECK(contentsOf(*crypto::verify(jarOf(jar.files))) == jar.files);
  CHECK(contentsOf(*crypto::verify(jarOf(jar.files), jar.signer)) == jar.files);
  Files altered = jar.files;
  altered["p/A.class"] = "class B";
  CHECK(refusalOf(altered, "p/A.class") == "SHA-256 digest error for p/A.class");
}

TEST_CASE("An EdDSA signature covers its signature file") {
  const SignedJar& jar = signedWith(GENERATE("Ed25519", "Ed448"));
  Files files = jar.files;
  SECTION("a changed signature file") { files["META-INF/MAKER.SF"] += "\r\n"; }
  SECTION("a changed signature") { files["META-INF/MAKER.EC"].back() ^= 1; }
  CHECK(refusalOf(files, "p/A.class") == "cannot verify signature block file META-INF/MAKER");
  CHECK(refusalOf(files, "p/A.class", jar.signer) == "cannot verify signature block file META-INF/MAKER");
}

TEST_CASE("An altered manifest or signature file is refused with HotSpot's message") {
  Files files = signedWith("EC").files;
  SECTION("a main attribute") {
    replace(files[kManifest], "p.A", "p.B");
    CHECK(refusalOf(files, "p/A.class") == "Invalid signature file digest for Manifest main attributes");
  }
  SECTION("an entry's section") {
    replace(files[kManifest], "Name: p/A.class\r\n", "Name: p/A.class\r\nMore: 1\r\n");
    CHECK(refusalOf(files, "p/A.class") == "invalid SHA-256 signature file digest for p/A.class");
  }
  SECTION("a missing section") {
    replace(files[kManifest], "Name: p/A.class", "Name: p/B.class");
    CHECK(refusalOf(files, "p/A.class") == "no manifest section for signature file entry p/A.class");
  }
  SECTION("the signature file") {
    files["META-INF/MAKER.SF"] += "\r\n";
    CHECK(refusalOf(files, "p/A.class") == "cannot verify signature block file META-INF/MAKER");
  }
  CHECK(refusalOf(files, "q/Elsewhere.class") == "none: (absent)");
}

TEST_CASE("A file's signers are those of its own jar's signature, and what was added has none") {
  const auto signersOf = [](const Files& files, std::string_view path) {
    return vm::SearchPath(ClassPath{jarOf(files)}.with(crypto::signatures()), {}).find(path).value().signers;
  };
  Files files = signedWith("EC").files;
  const vm::SignerList signers = signersOf(files, "p/A.class");
  CHECK_FALSE(signers.empty());
  CHECK(signersOf(signedWith("RSA").files, "p/A.class") != signers);
  files[kManifest] += "Name: q/B.class\r\nMore: 1\r\n\r\n";
  files["q/B.class"] = "added";
  CHECK(signersOf(files, "p/A.class") == signers);
  CHECK(signersOf(files, "q/B.class").empty());
}

TEST_CASE("A required signer must have signed every file") {
  const SignedJar& jar = signedWith("EC");
  const std::string untrusted = "p/A.class in test.jar is not signed by a trusted signer";
  Files files = jar.files;
  SECTION("another signer") {
    CHECK(refusalOf(signedWith("RSA").files, "p/A.class", jar.signer) == untrusted);
    CHECK_THROWS_WITH(crypto::verify(jarOf(signedWith("RSA").files), jar.signer)->read(kManifest),
                      containsText("CN=Maker RSA: self"));
  }
  SECTION("a stripped signature") {
    files.erase("META-INF/MAKER.EC");
    CHECK(refusalOf(files, "p/A.class") == "none: class A");
    CHECK(refusalOf(files, "p/A.class", jar.signer) == untrusted);
  }
  SECTION("an added entry") {
    files["added"] = "x";
    CHECK(refusalOf(files, "added", jar.signer) == "added in test.jar is not signed by a trusted signer");
  }
  SECTION("a removed entry") {
    files.erase("p/A.class");
    CHECK(refusalOf(files, kManifest, jar.signer) == "the signed entry p/A.class has been removed from test.jar");
  }
  SECTION("a folder on the path") {
    const TempFolder folder;
    folder.write("who", "x");
    const vm::SearchPath searched(ClassPath{folder.path()}.with(crypto::signatures(jar.signer)), {});
    CHECK_THROWS_AS(searched.find("who"), SecurityException);
  }
}

TEST_CASE("An archive of the host's own is checked on request") {
  Files files = signedWith("EC").files;
  files["p/A.class"] = "class B";
  struct Archive : ByteSource {
    explicit Archive(Files content) : files(std::move(content)) {}
    std::optional<Bytes> read(std::string_view path) const override {
      return Bytes::copyOf(files.at(std::string(path)));
    }
    std::string location() const override { return "archive"; }
    std::optional<Texts> list() const override { return jarOf(files)->list(); }
    bool isArchive() const override { return true; }
    Files files;
  };
  CHECK_THROWS_WITH(crypto::verify(std::make_shared<Archive>(files))->read("p/A.class"), containsText("digest error"));
}

TEST_CASE("An unsigned jar passes unwrapped, and certificates must be PEM") {
  const auto jar = jarOf({{"a", "1"}});
  CHECK(crypto::verify(jar) == jar);
  CHECK_THROWS_WITH(crypto::signatures({"signer.pem"}), containsText("PEM"));
}

}  // namespace classload::test
