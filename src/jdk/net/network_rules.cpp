#include "jdk/net/network_rules.hpp"

#include <algorithm>
#include <charconv>

#include "base/errors.hpp"

namespace classload::vm {
namespace {

constexpr int kAddressBits = 128;
constexpr int kVersion4Bits = 32;

os::IpAddress firstOfBlock(os::IpAddress address, int prefixLength) {
  for (int bit = prefixLength; bit < kAddressBits; ++bit) address.bytes.at(bit / 8) &= ~(0x80U >> (bit % 8));
  return address;
}

std::optional<int> numberUpTo(int most, std::string_view digits) {
  unsigned number = 0;
  const char* const last = std::to_address(digits.end());
  const auto [end, error] = std::from_chars(std::to_address(digits.begin()), last, number);
  if (error != std::errc() || end != last || number > static_cast<unsigned>(most)) return std::nullopt;
  return number;
}

/// A name whose last part is a number is a mistyped address, or a port on its own.
bool isHostName(std::string_view name) {
  const std::string_view lastPart = name.substr(name.rfind('.') + 1);
  return name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") == std::string_view::npos &&
         lastPart.find_first_not_of("0123456789-") != std::string_view::npos && !name.starts_with('.') &&
         name.find("..") == std::string_view::npos;
}

class RuleParser {
 public:
  RuleParser(std::string_view permission, std::string_view entry) : permission_(permission), entry_(entry) {}

  NetworkRule parse() && {
    constexpr std::string_view kUnixPrefix = "unix:";
    if (entry_ == "*") return {};
    if (entry_.starts_with(kUnixPrefix)) {
      const std::string_view path = entry_.substr(kUnixPrefix.size());
      if (!path.starts_with('/') || path.find('\0') != std::string_view::npos)
        fail("an absolute path must follow \"unix:\"");
      return {.kind = NetworkRule::Kind::Path, .text = std::string(path)};
    }
    if (entry_.starts_with('[')) {
      const std::size_t end = entry_.find(']');
      if (end == std::string_view::npos) fail("the closing bracket is missing");
      parseBlock(entry_.substr(1, end - 1));
      parsePorts(entry_.substr(end + 1));
    } else if (std::ranges::count(entry_, ':') > 1) {
      parseBlock(entry_);
    } else {
      const std::string_view host = entry_.substr(0, entry_.find(':'));
      parseHost(host);
      parsePorts(entry_.substr(host.size()));
    }
    return std::move(rule_);
  }

 private:
  [[noreturn]] void fail(std::string_view reason) const {
    throw Error(concat("the entry \"", entry_, "\" of the permission \"", permission_, "\" is malformed: ", reason));
  }

  void parseHost(std::string_view host) {
    if (host == "*") {
      rule_.kind = NetworkRule::Kind::AnyHost;
    } else if (std::string name = canonicalHostName(host); isHostName(name)) {
      rule_.kind = NetworkRule::Kind::Name;
      rule_.text = std::move(name);
    } else {
      parseBlock(host);
    }
  }

  void parseBlock(std::string_view text) {
    const std::string digits(text.substr(0, text.find('/')));
    const std::optional<os::IpAddress> address = os::IpAddress::parse(digits);
    if (!address)
      fail(
          "expected a host and its ports, as in \"db.example.com:5432\", \"10.0.0.0/8\", \"[::1]:80\" or \"*:443\", or "
          "\"unix:\" and a path");
    rule_.kind = NetworkRule::Kind::Block;
    rule_.block = *address;
    if (digits.size() == text.size()) return;
    const int bits = digits.find(':') == std::string::npos ? kVersion4Bits : kAddressBits;
    const std::optional<int> length = numberUpTo(bits, text.substr(digits.size() + 1));
    if (!length) fail(concat("the length of the prefix must be a number from 0 to ", bits));
    rule_.prefixLength = kAddressBits - bits + *length;
    const os::IpAddress first = firstOfBlock(*address, rule_.prefixLength);
    if (first != *address) fail(concat("that block begins at ", first.text()));
  }

  /// `text` is empty or begins with the colon.
  void parsePorts(std::string_view text) {
    if (text.empty() || text == ":*") return;
    const std::string_view ports = text.substr(1);
    const std::size_t dash = ports.find('-');
    const std::optional<int> first = numberUpTo(UINT16_MAX, ports.substr(0, dash));
    const std::optional<int> last =
        dash == std::string_view::npos ? first : numberUpTo(UINT16_MAX, ports.substr(dash + 1));
    if (!text.starts_with(':') || !first || !last || *first > *last) {
      fail("expected a colon and a port from 0 to 65535, a range such as 8000-8099, or *");
    }
    rule_.firstPort = static_cast<std::uint16_t>(*first);
    rule_.lastPort = static_cast<std::uint16_t>(*last);
  }

  std::string_view permission_;
  std::string_view entry_;
  NetworkRule rule_;
};

std::vector<NetworkRule> parseRules(std::string_view permission, const std::vector<std::string>& entries) {
  std::vector<NetworkRule> rules;
  rules.reserve(entries.size());
  for (const std::string& entry : entries) rules.push_back(RuleParser(permission, entry).parse());
  return rules;
}

}  // namespace

bool NetworkRule::coversAddress(const os::IpAddress& address) const {
  switch (kind) {
    case Kind::Everything:
    case Kind::AnyHost: return true;
    case Kind::Name:
      return text == "localhost" && (address == os::IpAddress::loopback4() || address == os::IpAddress::loopback6());
    case Kind::Block: return address.isVersion4() == block.isVersion4() && firstOfBlock(address, prefixLength) == block;
    case Kind::Path: break;
  }
  return false;
}

bool NetworkRule::coversUnlistedHosts() const {
  const bool isLoopbackBlock = block.isVersion4() && block.raw().front() == 127;
  return kind == Kind::Everything || kind == Kind::AnyHost ||
         (kind == Kind::Block && prefixLength < kAddressBits && !isLoopbackBlock);
}

NetworkRules::NetworkRules(const Permissions& permissions)
    : connect(parseRules("connect", permissions.connect)), listen(parseRules("listen", permissions.listen)) {}

std::string canonicalHostName(std::string_view name) {
  std::string canonical(name.ends_with('.') ? name.substr(0, name.size() - 1) : name);
  for (char& letter : canonical) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return canonical;
}

}  // namespace classload::vm
