#include "source/credentials.hpp"

#include "fixtures.hpp"
#include "support/catch.hpp"

namespace classload::test {

TEST_CASE("A location shows itself without a URL's user information and query") {
  const auto [given, shown] = GENERATE(table<std::string, std::string>({
      {"https://me:hush@host:8443/a.jar?token=hush#sha256=00", "https://host:8443/a.jar#sha256=00"},
      {"https://hush@host/classes/?a=b/c@d", "https://host/classes/"},
      {"http://me:hu@sh@[::1]/a.jar", "http://[::1]/a.jar"},
      {"http://me:hu/s?h#@host/a.jar", "http://host/a.jar"},
      {"http://host?token=hush", "http://host"},
      {"http://host:80/@scope/a.jar", "http://host:80/@scope/a.jar"},
      {"jar:https://me:hush@host/a.war?token=hush!/lib/b.jar!/", "jar:https://host/a.war!/lib/b.jar!/"},
      {"jar:https://host/a.war!/classes/?token=hush", "jar:https://host/a.war!/classes/"},
      {"http://me:/hush@host/a.jar", "http://host/a.jar"},
      {" http:/me:hush@host/a.jar", " http:/host/a.jar"},
      {"sqlite:what?.db", "sqlite:what?.db"},
      {"vault:plugins?token=hush", "vault:plugins"},
      {"file:/what?.jar", "file:/what?.jar"},
      {"lib/me@home?.jar", "lib/me@home?.jar"},
  }));
  const Location location(given);
  CHECK(location.text() == shown);
  CHECK(location.textWithCredentials() == given);
  CHECK(ClassPath{location, "b.jar"}.text() == shown + ":b.jar");
  CHECK(Location(std::make_shared<MemorySource>(MemorySource::Files{}, given)).text() == shown);
}

TEST_CASE("A hook gets the whole URL, and the path shows none of its credentials") {
  std::string opened;
  const SourceHook hook{.open = [&](const std::string& url) {
    opened = url;
    return std::make_shared<MemorySource>(MemorySource::Files{}, url);
  }};
  const vm::SearchPath searched(ClassPath{"vault://me:hush@host/a?token=hush"}.with(hook), {});
  const vm::PathElementPtr element = searched.elements().at(0);
  CHECK(opened == "vault://me:hush@host/a?token=hush");
  CHECK(element->location == "vault://host/a");
  CHECK(element->url == "vault://host/a");
}

TEST_CASE("A URL on a path of file names is skipped whole, so that no piece shows its password") {
  const ClassPath path = ClassPath::parse("a.jar:https://me:hush@host:8443/b.jar?until=10:00&token=hush:/");
  CHECK(path.text() == "a.jar:https://host:8443/b.jar:/");
  CHECK(vm::SearchPath(path, {}).elements().at(1)->skipReason == "a class path takes file names, not URLs");
}

TEST_CASE("Credentials pass only to the same scheme, host and port") {
  const vm::RemoteUrl given("https://me:hush@host/a.jar?token=hush#sha256=00");
  const auto sent = [&](const char* url) { return vm::RemoteUrl(url).withCredentialsOf(given).withCredentials(); };
  CHECK(sent("https://HOST:443/b.jar") == "https://me:hush@HOST:443/b.jar?token=hush");
  CHECK(sent("https://you@host/b.jar?v=1#x") == "https://you@host/b.jar?v=1&token=hush#x");
  for (const char* other : {"http://host/b.jar", "https://host:444/b.jar", "https://host.example/b.jar", "file:/b"}) {
    CHECK(sent(other) == other);
  }
}

TEST_CASE("URLs within a text lose their credentials") {
  CHECK(vm::withoutCredentialsInText("--location=http://me:hush@a/b?c jar:https://d/e?f!/g what? ://") ==
        "--location=http://a/b jar:https://d/e!/g what? ://");
}

}  // namespace classload::test
