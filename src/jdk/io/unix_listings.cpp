// java.nio.file: the entries of a folder, and of the table of mounted file systems.

#include <dirent.h>
#include <fcntl.h>
#include <mntent.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "jdk/io/io_natives.hpp"
#include "jdk/io/unix_calls.hpp"
#include "jdk/memory/native_memory.hpp"
#include "runtime/fields.hpp"

namespace classload::vm {

struct FolderStream {
  /// The Java descriptor that closes with it.
  std::int32_t descriptor;
  std::shared_ptr<const void> ticket;
  std::shared_ptr<DIR> entries;
};

struct MountTable {
  std::shared_ptr<const void> ticket;
  std::shared_ptr<FILE> lines;
};

namespace {

template <class T>
std::shared_ptr<T> required(Thread& thread, std::shared_ptr<T> resource, int error = EBADF) {
  if (!resource) orUnixException(thread, -error);
  return resource;
}

std::int64_t listDescriptor(Thread& thread, std::int32_t descriptor) {
  OpenFiles& files = OpenFiles::of(thread);
  const std::shared_ptr<OpenFile> file = unixFile(thread, descriptor);
  const std::shared_ptr<const void> ticket = required(thread, files.takeTicket(), EMFILE);
  DIR* entries = nullptr;
  unixCall(thread, [&] {
    const int own = ::openat(file->descriptor(), ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (own < 0) return -1;
    entries = ::fdopendir(own);
    if (entries == nullptr) ::close(own);
    return entries == nullptr ? -1 : 0;
  });
  return files.folderStreams.add(
      std::make_shared<FolderStream>(FolderStream{descriptor, ticket, {entries, ::closedir}}));
}

std::int64_t listPath(Thread& thread, std::int64_t address) {
  OpenFiles& files = OpenFiles::of(thread);
  const SystemResult opened = files.open(thread, nullptr, nativeString(thread, address), O_RDONLY | O_DIRECTORY);
  const auto descriptor = static_cast<std::int32_t>(orUnixException(thread, opened));
  try {
    return listDescriptor(thread, descriptor);
  } catch (...) {
    files.close(descriptor);
    throw;
  }
}

Ref nextName(Thread& thread, std::int64_t handle) {
  const auto stream = required(thread, OpenFiles::of(thread).folderStreams.find(handle));
  const dirent* entry = nullptr;
  unixCall(thread, [&] {
    errno = 0;
    entry = ::readdir(stream->entries.get());
    return entry == nullptr && errno != 0 ? -1 : 0;
  });
  return entry == nullptr ? nullptr : newByteArray(thread, entry->d_name);
}

void endListing(Thread& thread, std::int64_t handle) {
  OpenFiles& files = OpenFiles::of(thread);
  files.close(required(thread, files.folderStreams.remove(handle))->descriptor);
}

std::int64_t openMounts(Thread& thread, std::int64_t address) {
  OpenFiles& files = OpenFiles::of(thread);
  const PermittedPath path(thread, address, FileUse::Read, LastLink::Follow);
  const std::shared_ptr<const void> ticket = required(thread, files.takeTicket(), EMFILE);
  FILE* lines = ::setmntent(path.text(), "r");
  if (lines == nullptr) orUnixException(thread, -errno);
  return files.mountTables.add(std::make_shared<MountTable>(MountTable{ticket, {lines, ::endmntent}}));
}

std::shared_ptr<FILE> linesOf(Thread& thread, std::int64_t handle) {
  return required(thread, OpenFiles::of(thread).mountTables.find(handle))->lines;
}

std::int32_t nextLineLength(Thread& thread, std::int64_t handle) {
  char* line = nullptr;
  std::size_t capacity = 0;
  const auto length = static_cast<std::int32_t>(::getline(&line, &capacity, linesOf(thread, handle).get()));
  std::free(line);
  return length;
}

void rewindMounts(Thread& thread, std::int64_t handle) { std::rewind(linesOf(thread, handle).get()); }

std::int32_t nextMount(Thread& thread, std::int64_t handle, Ref entry, std::int64_t buffer, std::int32_t length) {
  const ByteWindow text(thread, buffer, length, Use::Write);
  mntent mount{};
  if (::getmntent_r(linesOf(thread, handle).get(), &mount, text.as<char>(), length) == nullptr) return -1;
  setField(entry, "name", newByteArray(thread, mount.mnt_fsname));
  setField(entry, "dir", newByteArray(thread, mount.mnt_dir));
  setField(entry, "fstype", newByteArray(thread, mount.mnt_type));
  setField(entry, "opts", newByteArray(thread, mount.mnt_opts));
  return 0;
}

void closeMounts(Thread& thread, std::int64_t handle) { OpenFiles::of(thread).mountTables.remove(handle); }

}  // namespace

void addListingNatives(NativeTable& natives) {
  natives.addIfNative(kUnixDispatcher, {
                                           {"opendir", native<listPath>},
                                           {"fdopendir", native<listDescriptor>},
                                           {"readdir", native<nextName>},
                                           {"closedir", native<endListing>},
                                           {"getlinelen", native<nextLineLength>},
                                           {"rewind", native<rewindMounts>},
                                       });
  natives.addIfNative("sun/nio/fs/LinuxNativeDispatcher", {
                                                              {"setmntent", native<openMounts>},
                                                              {"getmntent", native<nextMount>},
                                                              {"endmntent", native<closeMounts>},
                                                          });
}

}  // namespace classload::vm
