#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace classload::os {

/// An IPv6 address, or an IPv4 address in its mapped form. So each address has one spelling.
struct IpAddress {
  std::array<std::uint8_t, 16> bytes{};
  /// The interface of a link-local address, or 0. Comparisons leave it out.
  std::uint32_t scope = 0;

  /// Of 4 or 16 bytes, in network order.
  static IpAddress of(std::span<const std::uint8_t> raw, std::uint32_t scope = 0);
  static IpAddress ofVersion4(std::uint32_t number);
  static IpAddress loopback4() { return ofVersion4(0x7F000001); }
  static IpAddress loopback6();
  /// Nullopt unless `text` is an address in digits.
  static std::optional<IpAddress> parse(const std::string& text);

  bool isVersion4() const;
  /// 0.0.0.0 or ::.
  bool isWildcard() const;
  /// Its 4 or 16 bytes.
  std::span<const std::uint8_t> raw() const { return std::span(bytes).last(isVersion4() ? 4 : 16); }
  std::string text() const;

  bool operator==(const IpAddress& other) const { return bytes == other.bytes; }
};

struct Endpoint {
  IpAddress address{};
  std::uint16_t port = 0;

  /// As in "127.0.0.1:80" and "[::1]:80".
  std::string text() const;
};

}  // namespace classload::os
