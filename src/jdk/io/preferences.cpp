// java.util.prefs keeps its nodes in files. These natives answer with an errno, or 0.

#include <fcntl.h>
#include <sys/stat.h>

#include "jdk/io/io_natives.hpp"
#include "jdk/io/open_files.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

std::int32_t errorNumberOf(SystemResult result) { return result < 0 ? static_cast<std::int32_t>(-result) : 0; }

std::int32_t changePreferencesMode(Thread& thread, Ref name, std::int32_t mode) {
  const std::string path = toUtf8(name);
  OpenFiles::of(thread).guard().require(thread, path, FileUse::Write, LastLink::Follow);
  return errorNumberOf(systemCall(thread, [&] { return ::chmod(path.c_str(), mode); }));
}

/// The descriptor that holds the lock, or 0; then the errno.
Ref lockPreferences(Thread& thread, Ref name, std::int32_t mode, bool shared) {
  Ref answer = newPrimitiveArray(thread, 'I', 2);
  OpenFiles& files = OpenFiles::of(thread);
  SystemResult result = files.open(thread, nullptr, toUtf8(name), shared ? O_RDONLY : O_WRONLY | O_CREAT, mode);
  const auto descriptor = static_cast<std::int32_t>(result);
  if (const std::shared_ptr<OpenFile> file = files.find(descriptor)) {
    result = file->setLock(thread, shared ? F_RDLCK : F_WRLCK, 0, INT64_MAX);
    if (result < 0) files.close(descriptor);
  }
  storeElement<std::int32_t>(answer, 0, result < 0 ? 0 : descriptor);
  storeElement(answer, 1, errorNumberOf(result));
  return answer;
}

std::int32_t unlockPreferences(Thread& thread, std::int32_t descriptor) {
  return OpenFiles::of(thread).close(descriptor) ? 0 : EBADF;
}

}  // namespace

void addPreferencesNatives(NativeTable& natives) {
  natives.addIfNative("java/util/prefs/FileSystemPreferences", {{"chmod", native<changePreferencesMode>},
                                                                {"lockFile", native<lockPreferences>},
                                                                {"unlockFile", native<unlockPreferences>}});
}

}  // namespace classload::vm
