#include <openssl/cms.h>
#include <openssl/conf.h>
#include <openssl/evp.h>

#include <classload/crypto.hpp>

#include <array>

#include "fixtures.hpp"
#include "source/signing/openssl.hpp"
#include "support/catch.hpp"

namespace classload::test {
namespace {

using JarFiles = std::map<std::string, std::string>;

std::string base64DigestOf(const std::string& text, const char* algorithm = "SHA256") {
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  std::size_t size = 0;
  REQUIRE(EVP_Q_digest(nullptr, algorithm, nullptr, text.data(), text.size(), digest.data(), &size) == 1);
  std::array<unsigned char, std::size_t{2} * EVP_MAX_MD_SIZE> letters{};
  return {letters.data(), letters.data() + EVP_EncodeBlock(letters.data(), digest.data(), static_cast<int>(size))};
}

/// A jar with the one class p/A.class, signed with the openssl command, so that each part can be out of the ordinary.
struct HandSigned {
  std::string name = "p/A.class";
  std::string digests = "SHA-256-Digest: " + base64DigestOf("class A") + "\r\n";
  Texts signingOptions{};

  std::string section() const { return "Name: " + name + "\r\n" + digests + "\r\n"; }
  std::string manifest() const { return "Manifest-Version: 1.0\r\n\r\n" + section(); }

  JarFiles files() const {
    return filesWith("SHA-256-Digest-Manifest: " + base64DigestOf(manifest()) + "\r\n", base64DigestOf(section()));
  }

  JarFiles filesWith(const std::string& mainDigests, const std::string& sectionDigest) const {
    const std::string signatureFile = "Signature-Version: 1.0\r\n" + mainDigests + "\r\nName: " + name +
                                      "\r\nSHA-256-Digest: " + sectionDigest + "\r\n\r\n";
    const TempFolder folder;
    folder.write("signed", signatureFile);
    folder.write("maker.pem", keyAndCertificate());
    Texts command{"openssl", "cms",    "-sign", "-binary", "-signer",  "maker.pem",
                  "-in",     "signed", "-out",  "block",   "-outform", "DER"};
    command.insert(command.end(), signingOptions.begin(), signingOptions.end());
    runTool(folder, command);
    return {{"META-INF/MANIFEST.MF", manifest()},
            {"META-INF/MAKER.SF", signatureFile},
            {"META-INF/MAKER.RSA", readFile(folder.path("block"))},
            {"p/A.class", "class A"}};
  }

  static const std::string& keyAndCertificate() {
    static const std::string pem = runTool(TempFolder(), {"openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes",
                                                          "-subj", "/CN=Maker", "-keyout", "-"});
    return pem;
  }
};

std::shared_ptr<const JarSource> zipped(const JarFiles& files) {
  std::vector<ZipEntry> entries;
  for (const auto& [name, content] : files) entries.push_back({name, content});
  return std::make_shared<JarSource>(Bytes::copyOf(zipOf(entries)), "test.jar");
}

JarFiles withClass(JarFiles files, const std::string& content) {
  files["p/A.class"] = content;
  return files;
}

/// The content of p/A.class, or the message of the SecurityException that reading it throws.
template <class Source>
std::string outcomeOf(const Source& source) {
  try {
    return textOf(source, "p/A.class");
  } catch (const SecurityException& error) {
    return error.message();
  }
}

void checkIsProtected(const JarFiles& files, const std::string& digestName = "SHA-256") {
  CHECK(outcomeOf(*zipped(files)) == "class A");
  CHECK(outcomeOf(*zipped(withClass(files, "class B"))) == digestName + " digest error for p/A.class");
}

void checkIsUnsigned(const JarFiles& files) { CHECK(outcomeOf(*zipped(withClass(files, "class B"))) == "class B"); }

/// `source` with the text of each class reversed.
std::shared_ptr<const ByteSource> reversing(std::shared_ptr<const ByteSource> source) {
  return std::make_shared<TransformingSource>(std::move(source), [](std::string_view path, const Bytes& content) {
    const std::string_view text = content.text();
    return path.ends_with(".class") ? Bytes::copyOf(std::string(text.rbegin(), text.rend())) : content;
  });
}

/// `block` with a timestamp of `time`. Nobody has signed the timestamp, as only its date is read.
std::string withTimestamp(const std::string& block, const char* time) {
  using Message = vm::Owned<CMS_ContentInfo, CMS_ContentInfo_free>;
  const auto derOf = [](auto encode, const auto* object) {
    std::vector<unsigned char> der(encode(object, nullptr));
    unsigned char* cursor = der.data();
    encode(object, &cursor);
    return std::string(der.begin(), der.end());
  };
  const vm::Owned<ASN1_TYPE, ASN1_TYPE_free> info = [&] {
    const vm::Owned<CONF, NCONF_free> layout(NCONF_new(nullptr));
    const std::string text = std::string("[info]\nversion=INTEGER:1\npolicy=OID:1.2.3\nimprint=SEQUENCE:imprint\n") +
                             "serial=INTEGER:1\ntime=GENERALIZEDTIME:" + time +
                             "\n[imprint]\nalgorithm=SEQUENCE:sha1\ndigest=OCTETSTRING:x\n[sha1]\nname=OID:sha1\n";
    REQUIRE(NCONF_load_bio(layout.get(), vm::readerOf(text).get(), nullptr) == 1);
    return vm::Owned<ASN1_TYPE, ASN1_TYPE_free>(ASN1_generate_nconf("SEQUENCE:info", layout.get()));
  }();
  const Message stamp(CMS_data_create(vm::readerOf(derOf(i2d_ASN1_TYPE, info.get())).get(), CMS_BINARY));
  const std::string token = derOf(i2d_CMS_ContentInfo, stamp.get());
  const Message message(d2i_CMS_bio(vm::readerOf(block).get(), nullptr));
  REQUIRE(CMS_unsigned_add1_attr_by_NID(sk_CMS_SignerInfo_value(CMS_get0_SignerInfos(message.get()), 0),
                                        NID_id_smime_aa_timeStampToken, V_ASN1_SEQUENCE, token.data(),
                                        static_cast<int>(token.size())) == 1);
  return derOf(i2d_CMS_ContentInfo, message.get());
}

constexpr const char* kDigestError = "SHA-256 digest error for p/A.class";

}  // namespace

TEST_CASE("A digest is checked under each name that the JDK has for it") {
  const auto [name, algorithm] = GENERATE(table<std::string, const char*>({{"SHA256", "SHA256"},
                                                                           {"sha-256", "SHA256"},
                                                                           {"SHA224", "SHA224"},
                                                                           {"Sha384", "SHA384"},
                                                                           {"SHA512", "SHA512"},
                                                                           {"SHA3-224", "SHA3-224"},
                                                                           {"sha3-512", "SHA3-512"},
                                                                           {"SHA", "SHA1"},
                                                                           {"sha-1", "SHA1"}}));
  checkIsProtected(HandSigned{.digests = name + "-DIGEST: " + base64DigestOf("class A", algorithm) + "\r\n"}.files(),
                   name);
}

TEST_CASE("JDK 25's SHAKE digests are checked") {
  // From Python's hashlib.
  checkIsProtected(HandSigned{.digests = "SHAKE128-Digest: wAxB8HAYOe1O42yizHRE/enWB7qSsjbQVDFiTzv9vUM=\r\n"}.files(),
                   "SHAKE128");
  checkIsProtected(HandSigned{.digests = "SHAKE256-512-Digest: m9pgOSUYdgqH4UhVbgCIty5/dFH0J944iAc6jZpvCwdv\r\n"
                                         " q4+utpSlJ0FL+rBIalJ4F3l3PF3+U8TDS8S5BTUHLw==\r\n"}
                       .files(),
                   "SHAKE256-512");
}

TEST_CASE("A signed entry with no known digest is refused, and one with a banned digest is unsigned") {
  CHECK(outcomeOf(*zipped(HandSigned{.digests = "Tiger-Digest: AAAA\r\n"}.files())) == "digest missing for p/A.class");
  CHECK(outcomeOf(*zipped(HandSigned{.digests = "More: 1\r\n"}.files())) == "digest missing for p/A.class");
  checkIsUnsigned(HandSigned{.digests = "MD5-Digest: " + base64DigestOf("class A", "MD5") + "\r\n"}.files());
  for (const std::string name : {"SHA-1", "SHA1", "sha1"}) {
    checkIsUnsigned(HandSigned{.digests = name + "-Digest: " + base64DigestOf("class A", "SHA1") + "\r\n"}.files());
  }
}

TEST_CASE("A signature that the JDK reads leniently still protects its entries") {
  const std::string digest = base64DigestOf("class A");
  SECTION("a name that starts with ./ or /") {
    checkIsProtected(HandSigned{GENERATE("./p/A.class", "/p/A.class")}.files());
  }
  SECTION("Base64 with a blank and no padding") {
    checkIsProtected(
        HandSigned{.digests = "SHA-256-Digest: " + digest.substr(0, 8) + " " + digest.substr(8, 35) + "\r\n"}.files());
  }
  SECTION("an attribute that is repeated") {
    checkIsProtected(HandSigned{.digests = "SHA-256-Digest: AAAA\r\nSHA-256-Digest: " + digest + "\r\n"}.files());
  }
  SECTION("one right digest of the manifest") {
    const HandSigned jar;
    checkIsProtected(jar.filesWith(
        "SHA-512-Digest-Manifest: AAAA\r\nSHA256-Digest-Manifest: " + base64DigestOf(jar.manifest()) + "\r\n", "AAAA"));
  }
  SECTION("a section's digest without its blank line") {
    const HandSigned jar;
    checkIsProtected(jar.filesWith("", base64DigestOf(jar.section().substr(0, jar.section().size() - 2))));
  }
  SECTION("a signature file within the block") {
    JarFiles files = HandSigned{.signingOptions = {"-nodetach"}}.files();
    files["META-INF/MAKER.SF"] = "ignored";
    checkIsProtected(files);
    files.erase("META-INF/MAKER.SF");
    checkIsProtected(files);
  }
  SECTION("another signature file of the same name in other case, before it or after it") {
    const std::string name = GENERATE("META-INF/MAKER.sf", "META-INF/Maker.SF", "meta-inf/maker.sf");
    const std::string junk = GENERATE("x", "Signature-Version: 1.0\r\n\r\n");
    JarFiles files = HandSigned{}.files();
    files[name] = junk;
    checkIsProtected(files);
    std::swap(files[name], files["META-INF/MAKER.SF"]);
    checkIsProtected(files);
  }
  SECTION("names in lower case, or in a subfolder") {
    const std::string name = GENERATE("meta-inf/maker", "META-INF/more/MAKER");
    JarFiles files = HandSigned{}.files();
    files[name + ".sf"] = files.extract("META-INF/MAKER.SF").mapped();
    files[name + ".rsa"] = files.extract("META-INF/MAKER.RSA").mapped();
    checkIsProtected(files);
  }
}

TEST_CASE("A signature block is checked with each digest that the JDK has") {
  const Texts options = GENERATE(Texts{"-md", "sha224"}, Texts{"-md", "sha512-256"}, Texts{"-md", "sha3-224"},
                                 Texts{"-noattr"}, Texts{"-keyopt", "rsa_padding_mode:pss"});
  JarFiles files = HandSigned{.signingOptions = options}.files();
  checkIsProtected(files);
  files["META-INF/MAKER.SF"] += "\r\n";
  CHECK(outcomeOf(*zipped(files)) == "cannot verify signature block file META-INF/MAKER");
}

TEST_CASE("A signature that cannot be checked is an error where the JDK would check it") {
  SECTION("the certificate is missing") {
    CHECK(outcomeOf(*zipped(HandSigned{.signingOptions = {"-nocerts"}}.files())) ==
          "cannot verify signature block file META-INF/MAKER");
  }
  SECTION("the manifest is malformed") {
    JarFiles files = HandSigned{}.files();
    files["META-INF/MANIFEST.MF"] += "no colon\r\n";
    CHECK_THROWS_WITH(zipped(files)->read("p/A.class"), containsText("the manifest of test.jar is malformed"));
  }
  SECTION("the algorithm is ML-DSA") {
    JarFiles files = HandSigned{}.files();
    std::string& block = files["META-INF/MAKER.RSA"];
    const std::string rsa = "\x2A\x86\x48\x86\xF7\x0D\x01\x01\x01";
    block.replace(block.rfind(rsa), rsa.size(), "\x60\x86\x48\x01\x65\x03\x04\x03\x11");
    CHECK_THROWS_WITH(zipped(files)->read("p/A.class"),
                      containsText("2.16.840.1.101.3.4.3.17, which classload cannot"));
  }
}

TEST_CASE("A weak or unreadable signature block leaves a jar unsigned") {
  checkIsUnsigned(HandSigned{.signingOptions = {"-md", "sha1"}}.files());
  JarFiles files = HandSigned{}.files();
  files["META-INF/MAKER.RSA"].resize(100);
  checkIsUnsigned(files);
}

TEST_CASE("SHA-1 is checked only under a timestamp from before 2019") {
  JarFiles files = HandSigned{.digests = "SHA1-Digest: " + base64DigestOf("class A", "SHA1") + "\r\n",
                              .signingOptions = {"-md", "sha1"}}
                       .files();
  const std::string block = files["META-INF/MAKER.RSA"];
  files["META-INF/MAKER.RSA"] = withTimestamp(block, "20181231235959Z");
  checkIsProtected(files, "SHA1");
  files["META-INF/MAKER.RSA"] = withTimestamp(block, "20190101000001Z");
  checkIsUnsigned(files);
}

TEST_CASE("A class path with no hooks checks signatures, and knows the signers") {
  const JarFiles files = HandSigned{}.files();
  CHECK_FALSE(vm::SearchPath({zipped(files)}, {}).find("p/A.class").value().signers.empty());
  CHECK(outcomeOf(vm::SearchPath({zipped(withClass(files, "class B"))}, {})) == kDigestError);
}

TEST_CASE("The boot class path checks no signatures") {
  const vm::SearchPath boot({zipped(withClass(HandSigned{}.files(), "class B"))}, {.followManifests = false});
  CHECK(outcomeOf(boot) == "class B");
}

TEST_CASE("A host may change the classes of a signed jar, which are checked before or after that") {
  const JarFiles files = HandSigned{}.files();
  const vm::SignerList signers = vm::SearchPath({zipped(files)}, {}).find("p/A.class").value().signers;
  const TempFolder folder;
  const bool byHook = GENERATE(false, true);
  const auto pathWith = [&](const std::string& content) {
    std::vector<ZipEntry> entries;
    for (const auto& [name, text] : withClass(files, content)) entries.push_back({name, text});
    const auto jar = std::make_shared<JarSource>(folder.write("a.jar", zipOf(entries)));
    return vm::SearchPath(byHook ? ClassPath{jar}.with({.wrap = reversing}) : ClassPath{reversing(jar)}, {});
  };
  CHECK(outcomeOf(pathWith("class A")) == "A ssalc");
  CHECK(outcomeOf(pathWith("A ssalc")) == "class A");
  CHECK(pathWith("A ssalc").locate("p/A.class", 1).size() == 1);
  CHECK(outcomeOf(pathWith("class B")) == kDigestError);
  CHECK(pathWith("class A").find("p/A.class").value().signers == signers);
}

TEST_CASE("A signed jar is still checked after it was encrypted") {
  const TempFolder folder;
  const crypto::Key key(Bytes::copyOf(std::string(crypto::Key::kSize, 'k')).span());
  const auto encryptedWith = [&](const std::string& content) {
    crypto::encrypt(*zipped(withClass(HandSigned{}.files(), content)), folder.path("a.jar"), key);
    return vm::SearchPath(ClassPath{folder.path("a.jar")}.with(crypto::decryption(key)), {});
  };
  CHECK_FALSE(encryptedWith("class A").find("p/A.class").value().signers.empty());
  CHECK(outcomeOf(encryptedWith("class B")) == kDigestError);
}

TEST_CASE("The alias SHA is not enough for a required signer") {
  const crypto::Signers maker{HandSigned::keyAndCertificate()};
  CHECK(outcomeOf(*crypto::verify(zipped(HandSigned{}.files()), maker)) == "class A");
  const JarFiles files = HandSigned{.digests = "SHA-Digest: " + base64DigestOf("class A", "SHA1") + "\r\n"}.files();
  CHECK(outcomeOf(*crypto::verify(zipped(files), maker)) == "p/A.class in test.jar is not signed by a trusted signer");
}

}  // namespace classload::test
