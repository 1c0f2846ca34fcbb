#include "os/accounts.hpp"

#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include <cerrno>
#include <vector>

namespace classload::os {
namespace {

Account accountOf(const passwd& user) { return {user.pw_uid, user.pw_name, user.pw_dir}; }
Account accountOf(const group& group) { return {group.gr_gid, group.gr_name}; }

template <class Key, class Record>
std::optional<Account> findAccount(int (*lookUp)(Key, Record*, char*, std::size_t, Record**), Key key) {
  Record record{};
  Record* found = nullptr;
  std::vector<char> text(1024);
  while (lookUp(key, &record, text.data(), text.size(), &found) == ERANGE) text.resize(text.size() * 2);
  return found == nullptr ? std::nullopt : std::optional(accountOf(record));
}

}  // namespace

std::optional<Account> userWithId(std::uint32_t id) { return findAccount(::getpwuid_r, id); }
std::optional<Account> userNamed(const std::string& name) { return findAccount(::getpwnam_r, name.c_str()); }
std::optional<Account> groupWithId(std::uint32_t id) { return findAccount(::getgrgid_r, id); }
std::optional<Account> groupNamed(const std::string& name) { return findAccount(::getgrnam_r, name.c_str()); }

std::uint32_t realUserId() { return ::getuid(); }
std::uint32_t effectiveUserId() { return ::geteuid(); }
std::uint32_t realGroupId() { return ::getgid(); }
std::uint32_t effectiveGroupId() { return ::getegid(); }

}  // namespace classload::os
