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

std::string withUser(std::string url) { return url.insert(url.find("//") + 2, "me:hush@"); }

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

TEST_CASE_METHOD(Site, "A password or a token in a URL stays out of messages") {
  const std::string failure = "cannot fetch " + server.url("error/a") + ": the server answered 500";
  CHECK_THROWS_WITH(fetched(withUser(server.url("error/a?token=hush"))), failure);
  CHECK_THROWS_WITH(fetched(server.url("to?ftp://me:hush@127.0.0.1/a?token=hush")),
                    containsText("a redirect to ftp://127.0.0.1/a") && !containsText("hush"));
  CHECK_THROWS_WITH(fetched(server.url("abc.txt?token=hush#pin")), containsText("fragment") && !containsText("hush"));
  CHECK_THROWS_WITH(fetched(server.url("abc.txt"), {.proxy = "http://me:hush@127.0.0.1:port"}), !containsText("hush"));
}

TEST_CASE_METHOD(Site, "The jars of a Class-Path get the credentials of the URL that led to them") {
  folder.write("a.jar", zipOf({manifestOf("Class-Path: b.jar?v=1 gone.jar\n"), {"who", "a"}}));
  folder.write("b.jar", zipOf({manifestOf("Class-Path: /guarded/c.jar b.jar?v=1 /b.jar\n"), {"who", "b"}}));
  folder.write("c.jar", zipOf({manifestOf("Class-Path: a.jar\n"), {"who", "c"}}));
  for (const std::string& url : {withUser(server.url("guarded/a.jar")), server.url("guarded/a.jar?token=hush")}) {
    const vm::SearchPath searched(ClassPath{url}.with(http::urls(direct())), {});
    CHECK(copiesOf(searched, "who") == Texts{"a", "b", "c"});
    for (const vm::PathElementPtr& element : searched.elements()) {
      CHECK_THAT(element->location + element->url + element->addedBy + element->skipReason, !containsText("hush"));
    }
  }
}

TEST_CASE_METHOD(Site, "A jar: URL may have its server's token at its end") {
  folder.write("app.zip", zipOf({{"classes/who", "inner"}}));
  const ClassPath path{"jar:" + server.url("guarded/app.zip!/classes/?token=hush")};
  CHECK(copiesOf(vm::SearchPath(path.with(http::urls(direct())), {}), "who") == Texts{"inner"});
}

TEST_CASE_METHOD(Site, "A URL's user goes with a redirect on its own server, and to no other") {
  const WebServer other(folder.path());
  CHECK(fetched(withUser(server.url("to?" + server.url("guarded/abc.txt")))) == "abc");
  CHECK_THROWS_WITH(fetched(withUser(server.url("to?" + other.url("guarded/abc.txt")))), containsText("401"));
}

TEST_CASE_METHOD(Site, "A gzip-encoded download is decoded, and its limit counts what comes out") {
  folder.write("a.jar", zipOf({{"who", "a"}}));
  CHECK(textOf(*http::open(server.url("gzip/a.jar"), direct()), "who") == "a");
  CHECK(textOf(*http::open(server.url("gzip/"), direct()), "abc.txt") == "abc");
  CHECK_THROWS_WITH(fetched(server.url("cut-gzip/abc.txt")), containsText("cut short"));
  folder.write("zeros", std::string(100'000, '\0'));
  CHECK_THROWS_WITH(fetched(server.url("gzip/zeros"), {.maxBytes = 1000, .proxy = ""}), containsText("over the limit"));
}

TEST_CASE_METHOD(Site, "An answer that is not the file lets no later copy of a class win") {
  const std::string path = "shop/Cart.class";
  folder.write(path, classFileOf("shop.Cart"));
  folder.write("a.jar", zipOf({{path, classFileOf("shop.Cart")}}));
  folder.write("empty.jar", "");
  // Cut within its next entry, it ends in what looks like the jar that it stores.
  folder.write("cut.war", "PK\3\4" + zipOf({{"who", "inner"}}) + "PK\3\4 and so on");
  const auto [url, reason] = GENERATE(table<std::string, std::string>({{"login/a.jar", "web page"},
                                                                       {"login/", "web page"},
                                                                       {"cut-unsized/a.jar", "cut short"},
                                                                       {"cut-unsized/", "cut short"},
                                                                       {"cut-unsized/shop/Cart.class", "Cart.class"},
                                                                       {"cut.war", "cut short"},
                                                                       {"empty.jar", "empty"},
                                                                       {"status/204/a.jar", "204"},
                                                                       {"status/206/a.jar", "206"},
                                                                       {"status/304/a.jar", "304"},
                                                                       {"status/429/a.jar", "429"},
                                                                       {"status/503/a.jar", "503"}}));
  CAPTURE(url);
  const vm::SearchPath searched(ClassPath{server.url(url), folder.path()}.with(http::urls(direct())), {});
  CHECK_THROWS_AS(searched.find(path), SourceError);
  CHECK_THROWS_WITH(searched.find(path), containsText(reason));
}

TEST_CASE_METHOD(Site, "A login page is no resource, but a folder may hold web pages") {
  const auto gate = http::open(server.url("login/"), direct());
  CHECK_THROWS_WITH(gate->read("app.properties"), containsText("web page"));
  CHECK_THAT(textOf(*gate, "help/index.html"), containsText("<title>"));
  folder.write("mail.ftl", "<html>${body}</html>");
  folder.write("p/A.class", classFileOf("p.A"));
  const auto plain = http::open(server.url("unsized/"), direct());
  CHECK(textOf(*plain, "mail.ftl") == "<html>${body}</html>");
  CHECK(plain->read("p/A.class"));
}

TEST_CASE_METHOD(Site, "The host says which statuses mean that there is no such file") {
  const http::Options s3{.proxy = "", .notFoundStatuses = {403, 404}};
  CHECK(fetched(server.url("private/abc.txt"), s3) == kAbsent);
  const vm::SearchPath searched(ClassPath{server.url("private/a.jar")}.with(http::urls(s3)), {});
  CHECK(searched.elements().at(0)->skipReason == "the server answered 403");
  CHECK_THROWS_WITH(fetched(server.url("missing"), {.proxy = "", .notFoundStatuses = {}}), containsText("404"));
  CHECK_THROWS_WITH(fetched(server.url("abc.txt"), {.notFoundStatuses = {200}}), containsText("cannot mean"));
}

TEST_CASE_METHOD(Site, "A busy server is asked again if it says when, and that is soon") {
  CHECK(fetched(server.url("busy/1/abc.txt")) == "abc");
  CHECK_THROWS_WITH(fetched(server.url("busy/3600/abc.txt")), containsText("503, and asks to try again in 3600 s"));
}

TEST_CASE_METHOD(Site, "A timeout of zero is no limit, and an error page that never ends is left unread") {
  using std::chrono::milliseconds;
  for (const milliseconds timeout : {milliseconds(0), milliseconds::max()}) {
    CHECK(fetched(server.url("busy/1/abc.txt"), {.timeout = timeout, .proxy = ""}) == "abc");
    CHECK(fetched(server.url("endless/a"), {.timeout = timeout, .proxy = ""}) == kAbsent);
  }
  CHECK_THROWS_WITH(fetched(server.url("abc.txt"), {.timeout = milliseconds(-1)}), containsText("negative"));
}

TEST_CASE_METHOD(Site, "The host's choice of proxy wins over the environment's") {
  const TempFolder proxied;
  proxied.write("abc.txt", "by proxy");
  const WebServer proxy(proxied.path());
  const Variable chosen("http_proxy", proxy.url());
  const Variable none("no_proxy", "unrelated.invalid");
  CHECK(fetched(server.url("abc.txt"), {}) == "by proxy");
  CHECK(fetched(server.url("abc.txt")) == "abc");
  const Variable all("no_proxy", "*");
  CHECK(fetched(server.url("abc.txt"), {}) == "abc");
  CHECK(fetched(server.url("abc.txt"), {.proxy = proxy.url()}) == "by proxy");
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
