#include "jdk/net/network_rules.hpp"
#include "network/peers.hpp"

namespace classload::test {
namespace {

vm::NetworkRule ruleOf(const std::string& entry) { return vm::NetworkRules({.connect = {entry}}).connect.front(); }

bool ruleCovers(const std::string& entry, const std::string& address, std::uint16_t port) {
  const vm::NetworkRule rule = ruleOf(entry);
  return rule.coversPort(port) && rule.coversAddress(os::IpAddress::parse(address).value_or(os::IpAddress{}));
}

TEST_CASE("an entry covers its addresses and ports, and no others") {
  CHECK(ruleCovers("10.0.0.0/8:80-90", "10.255.0.1", 90));
  CHECK(ruleCovers("10.0.0.0/8:80-90", "::ffff:10.0.0.1", 80));
  CHECK(!ruleCovers("10.0.0.0/8:80-90", "11.0.0.0", 80));
  CHECK(!ruleCovers("10.0.0.0/8:80-90", "10.0.0.1", 91));
  CHECK(!ruleCovers("10.0.0.0/8:80-90", "10.0.0.1", 79));
  CHECK(ruleCovers("10.0.0.128/25", "10.0.0.255", 1));
  CHECK(!ruleCovers("10.0.0.128/25", "10.0.0.127", 1));
  CHECK(ruleCovers("[::ffff:10.0.0.1]:*", "10.0.0.1", 1));
  CHECK(ruleCovers("[fd00::/8]:443", "fd12::1", 443));
  CHECK(ruleCovers("::1", "::1", 65535));
  CHECK(!ruleCovers("::/0", "10.0.0.1", 1));
  CHECK(!ruleCovers("0.0.0.0/0", "::1", 1));
  CHECK(ruleCovers("LocalHost.:80", "::1", 80));
  CHECK(!ruleCovers("localhost", "127.0.0.2", 80));
  CHECK(ruleCovers("*:80", "fd12::1", 80));
  CHECK(!ruleCovers("*:80", "fd12::1", 81));
  CHECK(!ruleCovers("unix:/", "127.0.0.1", 80));
}

TEST_CASE("only an entry for hosts that it does not list opens every look-up") {
  for (const char* entry : {"*", "*:443", "10.0.0.0/8", "::/0"}) CHECK(ruleOf(entry).coversUnlistedHosts());
  for (const char* entry : {"10.0.0.1", "127.0.0.0/8", "localhost", "unix:/"})
    CHECK(!ruleOf(entry).coversUnlistedHosts());
}

TEST_CASE("a malformed entry is an Error that names it") {
  for (const std::string entry : {"", "8080", ":80", "localhost:", "localhost:65536", "localhost:9-8", "localhost:http",
                                  "[::1", "[::1]80", "10.0.0", "10.0.0.256", "10.0.0.0/33", "10.0.0.1/8", "*.localhost",
                                  "http://localhost", "local host", "unix:socket", "/run/socket"}) {
    CHECK_THROWS_WITH(ruleOf(entry),
                      containsText("the entry \"" + entry + "\" of the permission \"connect\" is malformed"));
  }
  CHECK_THROWS_AS(Runtime({.permissions = {.listen = {"8080"}}}), Error);
  const Runtime runtime;
  const auto loader = UrlClassLoader::create("peer", runtime.systemLoader(), {peerClasses()});
  CHECK_THROWS_WITH(Plugin(loader, {.permissions = {.listen = {"8080"}}}), containsText("\"listen\" is malformed"));
  CHECK_NOTHROW(Plugin(loader, {.permissions = {.listen = {"*:8080"}}}));
}

}  // namespace
}  // namespace classload::test
