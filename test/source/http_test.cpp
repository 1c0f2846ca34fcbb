#include <classload/http.hpp>

#include "fixtures.hpp"
#include "support/catch.hpp"
#include "support/variable.hpp"
#include "support/web_server.hpp"

namespace classload::test {
namespace {

http::Options direct() { return {.proxy = ""}; }

struct Site {
  TempFolder folder;
  std::string abc = folder.write("abc.txt", "abc");
  WebServer server{folder.path()};
};

std::string fetched(const std::string& url, const http::Options& options = direct()) {
  const std::optional<Bytes> content = http::download(url, options);
  return std::string(content ? content->text() : kAbsent);
}

/// Makes a key and a certificate for `name`, and gives the file that has both.
std::string certificateFor(const TempFolder& folder, const std::string& name) {
  runTool(folder, {"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj",
                   "/CN=test", "-addext", "subjectAltName=" + name, "-keyout", "key.pem", "-out", "cert.pem"});
  return folder.write(name + ".pem", readFile(folder.path("key.pem")) + readFile(folder.path("cert.pem")));
}

}  // namespace

TEST_CASE_METHOD(Site, "A folder's URL gives its files, and 404 is not here") {
  folder.write("classes/p/é #?.txt", "odd");
  const auto source = http::open(server.url("classes/?token=1"), direct());
  CHECK(textOf(*source, "p/é #?.txt") == "odd");
  CHECK(textOf(*source, "missing") == kAbsent);
  CHECK(textOf(*source, "../abc.txt") == kAbsent);
  CHECK(source->location() == server.url("classes/"));
}

TEST_CASE_METHOD(Site, "A class path takes jars, WARs and class files by URL") {
  folder.write("lib/a.jar", zipOf({manifestOf("Class-Path: more/b.jar ../outside.jar\n"), {"who", "a"}}));
  folder.write("lib/more/b.jar", zipOf({{"who", "b"}}));
  folder.write("outside.jar", zipOf({{"who", "outside"}}));
  folder.write("app.war", zipOf({{"WEB-INF/classes/who", "war"}}));
  folder.write("Lone.class", classFileOf("shop.Cart"));
  const ClassPath path{server.url("missing.jar"), server.url("lib/a.jar"), server.url("app.war?version=2"),
                       server.url("Lone.class")};
  const vm::SearchPath searched(path.with(http::urls(direct())), {});
  CHECK(copiesOf(searched, "who") == Texts{"a", "b", "war"});
  CHECK(searched.find("shop/Cart.class"));
  CHECK(searched.elements().at(0)->skipReason == "the server answered 404");
}

TEST_CASE_METHOD(Site, "A server that fails is an error, never a miss") {
  CHECK_THROWS_WITH(fetched(server.url("error/a")), containsText("the server answered 500"));
  CHECK_THROWS_AS(fetched(server.url("cut/abc.txt")), SourceError);
  CHECK_THROWS_WITH(fetched(server.url("stall/a"), {.timeout = std::chrono::milliseconds(200), .proxy = ""}),
                    containsText("timed out"));
  const vm::SearchPath searched(ClassPath{server.url("error/a.jar"), folder.path()}.with(http::urls(direct())), {});
  CHECK_THROWS_AS(searched.find("abc.txt"), SourceError);
}

TEST_CASE_METHOD(Site, "A download over the size limit is stopped, announced or not") {
  for (const char* path : {"abc.txt", "unsized/abc.txt"}) {
    CHECK(fetched(server.url(path), {.maxBytes = 3, .proxy = ""}) == "abc");
    CHECK_THROWS_WITH(fetched(server.url(path), {.maxBytes = 2, .proxy = ""}),
                      containsText("over the limit of 2 bytes"));
  }
}

TEST_CASE_METHOD(Site, "Redirects are followed, but not for ever and not to files") {
  CHECK(fetched(server.url("to?/abc.txt")) == "abc");
  CHECK_THROWS_WITH(fetched(server.url("loop/a")), containsText("more than 5 redirects"));
  CHECK_THROWS_WITH(fetched(server.url("to?file://" + abc)), containsText("refusing a redirect"));
  CHECK_THROWS_WITH(fetched("file://" + abc), containsText("not an http or https URL"));
}

TEST_CASE_METHOD(Site, "The host's headers go to its server and no other") {
  const WebServer other(folder.path());
  const http::Options options{.headers = {"Accept: */*", "X-Token: secret"}, .proxy = ""};
  CHECK(fetched(server.url("to?/private/abc.txt"), options) == "abc");
  CHECK_THROWS_WITH(fetched(server.url("private/abc.txt")), containsText("403"));
  CHECK_THROWS_WITH(fetched(server.url("to?" + other.url("private/abc.txt")), options), containsText("403"));
  CHECK_THROWS_WITH(fetched(server.url(), {.headers = {"A: b\r\nC: d"}, .proxy = ""}), containsText("one line"));
}

TEST_CASE_METHOD(Site, "A password in a URL stays out of messages") {
  const std::string url = server.url("error/a").insert(std::string_view("http://").size(), "me:hush@");
  CHECK_THROWS_WITH(fetched(url), "cannot fetch " + server.url("error/a") + ": the server answered 500");
}

TEST_CASE_METHOD(Site, "A download must have its pinned SHA-256") {
  const std::string right = "BA7816BF8F01CFEA414140DE5DAE2223B00361A396177A9CB410FF61F20015AD";  // FIPS 180's "abc"
  CHECK(fetched(server.url("abc.txt"), {.sha256 = right, .proxy = ""}) == "abc");
  CHECK(fetched(server.url("abc.txt#sha256=" + right)) == "abc");
  folder.write("abc.txt", "abd");
  CHECK_THROWS_WITH(fetched(server.url("abc.txt"), {.sha256 = right, .proxy = ""}), containsText("not the pinned"));
  CHECK_THROWS_WITH(fetched(server.url("abc.txt#sha256=" + right)), containsText("not the pinned"));
  CHECK_THROWS_WITH(fetched(server.url("abc.txt#SHA256=" + right)), containsText("not the pinned"));
  CHECK_THROWS_WITH(fetched(server.url("abc.txt#sha-256=" + right)), containsText("not of the form #sha256=HEX"));
  CHECK_THROWS_WITH(http::open(server.url(), {.sha256 = right, .proxy = ""}), containsText("is a folder"));
}

TEST_CASE_METHOD(Site, "TLS needs a trusted certificate for the server's own name") {
  const std::string ours = certificateFor(folder, "IP:127.0.0.1");
  const WebServer secure(folder.path(), ours);
  const http::Options trusting{.caFile = ours, .proxy = ""};
  CHECK(fetched(secure.url("abc.txt"), trusting) == "abc");
  CHECK_THROWS_WITH(fetched(secure.url("abc.txt")), containsText("certificate"));
  CHECK_THROWS_AS(fetched(secure.url("cut/abc.txt"), trusting), SourceError);
  CHECK_THROWS_WITH(fetched(secure.url("error/a"), trusting), containsText("500"));
  CHECK_THROWS_WITH(fetched(secure.url("to?" + server.url("abc.txt")), trusting), containsText("refusing a redirect"));

  const std::string anothers = certificateFor(folder, "DNS:example.invalid");
  const WebServer misnamed(folder.path(), anothers);
  CHECK_THROWS_WITH(fetched(misnamed.url("abc.txt"), {.caFile = anothers, .proxy = ""}), containsText("name"));

  const Variable bundle("SSL_CERT_FILE", ours);
  CHECK(fetched(secure.url("abc.txt")) == "abc");
  CHECK_THROWS_WITH(fetched(secure.url("abc.txt"), {.caFile = anothers, .proxy = ""}), containsText("certificate"));
}

}  // namespace classload::test
