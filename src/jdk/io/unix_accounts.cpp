// java.nio.file: the names and numbers of users and groups.

#include "jdk/io/io_natives.hpp"
#include "jdk/io/unix_calls.hpp"
#include "jdk/memory/native_memory.hpp"
#include "os/accounts.hpp"

namespace classload::vm {
namespace {

template <auto kFind>
Ref accountName(Thread& thread, std::int32_t id) {
  const std::optional<os::Account> account = systemCall(thread, kFind, id);
  if (!account) throwUnixException(thread, ENOENT);
  return newByteArray(thread, account->name);
}

template <auto kFind>
std::int32_t accountId(Thread& thread, std::int64_t name) {
  const std::optional<os::Account> account = systemCall(thread, kFind, nativeString(thread, name));
  return account ? static_cast<std::int32_t>(account->id) : -1;
}

}  // namespace

void addAccountNatives(NativeTable& natives) {
  natives.addIfNative(kUnixDispatcher, {
                                           {"getpwuid", native<accountName<os::userWithId>>},
                                           {"getgrgid", native<accountName<os::groupWithId>>},
                                           {"getpwnam", native<accountId<os::userNamed>>},
                                           {"getgrnam", native<accountId<os::groupNamed>>},
                                       });
}

}  // namespace classload::vm
