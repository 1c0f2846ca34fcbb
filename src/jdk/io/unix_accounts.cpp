// java.nio.file: the names and numbers of users and groups.

#include <grp.h>
#include <pwd.h>

#include "jdk/io/io_natives.hpp"
#include "jdk/io/unix_calls.hpp"
#include "jdk/memory/native_memory.hpp"

namespace classload::vm {
namespace {

/// An entry of the user or group database, with the text that it points into.
template <class Record>
struct Account {
  template <class Key>
  Account(Thread& thread, int (*lookUp)(Key, Record*, char*, std::size_t, Record**), std::type_identity_t<Key> key) {
    const SafeRegion safe(thread);
    while (lookUp(key, &record, text.data(), text.size(), &found) == ERANGE) text.resize(text.size() * 2);
  }

  Record record{};
  Record* found = nullptr;
  std::vector<char> text = std::vector<char>(1024);
};

Ref userName(Thread& thread, std::int32_t id) {
  const Account<passwd> user(thread, ::getpwuid_r, id);
  if (user.found == nullptr) orUnixException(thread, -ENOENT);
  return newByteArray(thread, user.record.pw_name);
}

Ref groupName(Thread& thread, std::int32_t id) {
  const Account<struct group> group(thread, ::getgrgid_r, id);
  if (group.found == nullptr) orUnixException(thread, -ENOENT);
  return newByteArray(thread, group.record.gr_name);
}

std::int32_t userId(Thread& thread, std::int64_t name) {
  const Account<passwd> user(thread, ::getpwnam_r, nativeString(thread, name).c_str());
  return user.found == nullptr ? -1 : static_cast<std::int32_t>(user.record.pw_uid);
}

std::int32_t groupId(Thread& thread, std::int64_t name) {
  const Account<struct group> group(thread, ::getgrnam_r, nativeString(thread, name).c_str());
  return group.found == nullptr ? -1 : static_cast<std::int32_t>(group.record.gr_gid);
}

}  // namespace

void addAccountNatives(NativeTable& natives) {
  natives.addIfNative(kUnixDispatcher, {
                                           {"getpwuid", native<userName>},
                                           {"getgrgid", native<groupName>},
                                           {"getpwnam", native<userId>},
                                           {"getgrnam", native<groupId>},
                                       });
}

}  // namespace classload::vm
