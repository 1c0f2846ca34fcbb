// java.util.prefs keeps its nodes in files. These natives answer with an errno, or 0.

#include "jdk/io/io_natives.hpp"
#include "jdk/io/open_files.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

std::int32_t changePreferencesMode(Thread& thread, Ref name, std::int32_t mode) {
  const std::string path = toUtf8(name);
  OpenFiles::of(thread).guard().require(thread, path, FileUse::Write, LastLink::Follow);
  return errnoOf(systemCall(thread, [&] { return os::setMode(path, mode); }));
}

/// The descriptor that holds the lock, or 0; then the errno.
Ref lockPreferences(Thread& thread, Ref name, std::int32_t mode, bool shared) {
  Ref answer = newPrimitiveArray(thread, 'I', 2);
  OpenFiles& files = OpenFiles::of(thread);
  const os::OpenOptions forWriting{.access = os::OpenOptions::Access::Write, .create = true, .mode = mode};
  SystemResult result = files.open(thread, nullptr, toUtf8(name), shared ? os::OpenOptions{} : forWriting);
  const auto descriptor = static_cast<std::int32_t>(result);
  if (const InUse<OpenFile> file = files.find(thread, descriptor)) {
    result = file->setLock(thread, shared ? os::RangeLock::Shared : os::RangeLock::Exclusive, 0, INT64_MAX);
    if (result < 0) files.close(thread, descriptor);
  }
  storeElement<std::int32_t>(answer, 0, result < 0 ? 0 : descriptor);
  storeElement(answer, 1, errnoOf(result));
  return answer;
}

std::int32_t unlockPreferences(Thread& thread, std::int32_t descriptor) {
  return OpenFiles::of(thread).close(thread, descriptor) ? 0 : EBADF;
}

}  // namespace

void addPreferencesNatives(NativeTable& natives) {
  natives.addIfNative("java/util/prefs/FileSystemPreferences", {{"chmod", native<changePreferencesMode>},
                                                                {"lockFile", native<lockPreferences>},
                                                                {"unlockFile", native<unlockPreferences>}});
}

}  // namespace classload::vm
