#pragma once

#include <cstdint>
#include <optional>
#include <string>

// Users and groups. A look-up may ask a server, and so may block.
namespace classload::os {

struct Account {
  std::uint32_t id = 0;
  std::string name{};
  /// Empty for a group.
  std::string home{};
};

std::optional<Account> userWithId(std::uint32_t id);
std::optional<Account> userNamed(const std::string& name);
std::optional<Account> groupWithId(std::uint32_t id);
std::optional<Account> groupNamed(const std::string& name);

// The ids under which this process runs.
std::uint32_t realUserId();
std::uint32_t effectiveUserId();
std::uint32_t realGroupId();
std::uint32_t effectiveGroupId();

}  // namespace classload::os
