// java.nio.file: the entries of a folder, and of the table of mounted file systems.

#include "jdk/io/io_natives.hpp"
#include "jdk/io/refusals.hpp"
#include "jdk/io/unix_calls.hpp"
#include "jdk/memory/native_memory.hpp"
#include "os/listings.hpp"
#include "runtime/fields.hpp"

namespace classload::vm {

struct FolderStream {
  /// The Java descriptor that closes with it.
  std::int32_t descriptor;
  std::shared_ptr<const void> ticket;
  os::FolderReader entries;
};

struct MountTable {
  std::shared_ptr<const void> ticket;
  os::MountReader lines;
};

namespace {

template <class T>
InUse<T> required(Thread& thread, std::shared_ptr<T> resource) {
  if (!resource) throwUnixException(thread, EBADF);
  return {thread, std::move(resource)};
}

std::shared_ptr<const void> requiredTicket(Thread& thread, PluginState* owner) {
  std::shared_ptr<const void> ticket = OpenFiles::of(thread).quota.takeTicket(thread, owner);
  if (!ticket) throwUnixException(thread, EMFILE);
  return ticket;
}

std::int64_t listDescriptor(Thread& thread, std::int32_t descriptor) {
  const InUse<OpenFile> file = unixFile(thread, descriptor);
  // The plug-in has been charged for the folder already.
  FolderStream stream{descriptor, requiredTicket(thread, nullptr),
                      unixCall(thread, os::FolderReader::open, file->descriptor())};
  return OpenFiles::of(thread).folderStreams.add(std::make_shared<FolderStream>(std::move(stream)),
                                                 idOf(ownerOfNewFiles(thread)));
}

std::int64_t listPath(Thread& thread, std::int64_t address) {
  OpenFiles& files = OpenFiles::of(thread);
  const SystemResult opened = files.open(thread, nullptr, nativeString(thread, address), {.folderOnly = true});
  const auto descriptor = static_cast<std::int32_t>(orUnixException(thread, opened));
  try {
    return listDescriptor(thread, descriptor);
  } catch (...) {
    files.close(thread, descriptor);
    throw;
  }
}

Ref nextName(Thread& thread, std::int64_t handle) {
  const auto stream = required(thread, OpenFiles::of(thread).folderStreams.find(handle));
  const std::string name = unixCall(thread, &os::FolderReader::next, stream->entries);
  return name.empty() ? nullptr : newByteArray(thread, name);
}

void endListing(Thread& thread, std::int64_t handle) {
  OpenFiles& files = OpenFiles::of(thread);
  files.close(thread, required(thread, files.folderStreams.remove(handle))->descriptor);
}

std::int64_t openMounts(Thread& thread, std::int64_t address) {
  const PermittedPath path(thread, address, FileUse::Read, LastLink::Follow);
  PluginState* owner = ownerOfNewFiles(thread);
  MountTable table{requiredTicket(thread, owner), unixCall(thread, os::MountReader::open, path.text())};
  return OpenFiles::of(thread).mountTables.add(std::make_shared<MountTable>(std::move(table)), idOf(owner));
}

InUse<MountTable> mountTable(Thread& thread, std::int64_t handle) {
  return required(thread, OpenFiles::of(thread).mountTables.find(handle));
}

std::int32_t nextLineLength(Thread& thread, std::int64_t handle) {
  return static_cast<std::int32_t>(systemCall(thread, &os::MountReader::skipLine, mountTable(thread, handle)->lines));
}

void rewindMounts(Thread& thread, std::int64_t handle) {
  systemCall(thread, &os::MountReader::rewind, mountTable(thread, handle)->lines);
}

std::int32_t nextMount(Thread& thread, std::int64_t handle, Ref entry, std::int64_t buffer, std::int32_t length) {
  const ByteWindow text(thread, buffer, length, Use::Write);
  const std::optional<os::Mount> mount = systemCall(thread, &os::MountReader::next, mountTable(thread, handle)->lines,
                                                    std::span(text.as<char>(), text.bytes().size()));
  if (!mount) return -1;
  setField(entry, "name", newByteArray(thread, mount->device));
  setField(entry, "dir", newByteArray(thread, mount->folder));
  setField(entry, "fstype", newByteArray(thread, mount->type));
  setField(entry, "opts", newByteArray(thread, mount->options));
  return 0;
}

void closeMounts(Thread& thread, std::int64_t handle) {
  const InUse<MountTable> closing(thread, OpenFiles::of(thread).mountTables.remove(handle));
}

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
