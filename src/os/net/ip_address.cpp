#include "os/net/ip_address.hpp"

#include <arpa/inet.h>

#include <algorithm>

namespace classload::os {
namespace {

constexpr std::array<std::uint8_t, 12> kMappedPrefix{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF};

}  // namespace

IpAddress IpAddress::of(std::span<const std::uint8_t> raw, std::uint32_t scope) {
  IpAddress address{.scope = scope};
  std::ranges::copy(kMappedPrefix, address.bytes.begin());
  std::ranges::copy(raw, std::span(address.bytes).last(raw.size()).begin());
  return address;
}

IpAddress IpAddress::ofVersion4(std::uint32_t number) {
  const std::uint32_t inNetworkOrder = htonl(number);
  return of({reinterpret_cast<const std::uint8_t*>(&inNetworkOrder), sizeof inNetworkOrder});
}

IpAddress IpAddress::loopback6() {
  IpAddress address;
  address.bytes.back() = 1;
  return address;
}

std::optional<IpAddress> IpAddress::parse(const std::string& text) {
  std::array<std::uint8_t, 16> raw{};
  if (text.find('\0') != std::string::npos) return std::nullopt;
  if (::inet_pton(AF_INET, text.c_str(), raw.data()) == 1) return of(std::span(raw).first(4));
  if (::inet_pton(AF_INET6, text.c_str(), raw.data()) == 1) return of(raw);
  return std::nullopt;
}

bool IpAddress::isVersion4() const { return std::equal(kMappedPrefix.begin(), kMappedPrefix.end(), bytes.begin()); }

bool IpAddress::isWildcard() const { return *this == IpAddress{} || *this == ofVersion4(0); }

std::string IpAddress::text() const {
  std::array<char, INET6_ADDRSTRLEN> digits{};
  ::inet_ntop(isVersion4() ? AF_INET : AF_INET6, raw().data(), digits.data(), digits.size());
  return digits.data();
}

std::string Endpoint::text() const {
  return (address.isVersion4() ? address.text() : '[' + address.text() + ']') + ':' + std::to_string(port);
}

}  // namespace classload::os
