#include "jdk/boot/resource_streams.hpp"

#include <algorithm>

#include "heap/tracer.hpp"
#include "jdk/boot/bundled_classes.hpp"
#include "jdk/io/open_files.hpp"
#include "jdk/io/refusals.hpp"
#include "jdk/java_values.hpp"
#include "jdk/jdk.hpp"
#include "jdk/memory/native_memory.hpp"
#include "source/jar/zip_entry_stream.hpp"

namespace classload::vm {
namespace {

/// Gives -1 at the end of the file.
std::int32_t readFromResource(Thread& thread, Ref stream, std::span<std::uint8_t> buffer) {
  const auto reader = OpenFiles::of(thread).resourceStreams.readerOf(stream);
  if (buffer.empty()) return 0;
  const std::size_t bytes = reader->bytesToReserve;
  std::shared_ptr<const void> reservation =
      bytes != 0 ? Jdk::of(thread).nativeMemory().reserve(thread, bytes) : nullptr;
  std::size_t count = 0;
  try {
    const SafeRegion safe(thread);
    const std::lock_guard lock(reader->mutex);
    if (!reader->file) return -1;
    if (reader->bytesToReserve.exchange(0) != 0) reader->reservation = std::move(reservation);
    count = reader->file->read(buffer);
    reader->position += count;
    if (count < buffer.size() && reader->position >= reader->file->size()) {
      reader->file = nullptr;
      reader->reservation = nullptr;
    }
  } catch (const SourceError& error) {
    throwJava("java.io.IOException", error.what());
  }
  chargeForBytes(thread, count);
  return count == 0 ? -1 : static_cast<std::int32_t>(count);
}

std::int32_t readResourceByte(Thread& thread, Ref stream) {
  std::uint8_t value = 0;
  return readFromResource(thread, stream, {&value, 1}) < 0 ? -1 : value;
}

std::int32_t readResourceBytes(Thread& thread, Ref stream, Ref array, std::int32_t offset, std::int32_t length) {
  const ByteWindow window(array, offset, length);
  return readFromResource(thread, stream, {window.as<std::uint8_t>(), window.bytes().size()});
}

std::int32_t availableInResource(Thread& thread, Ref stream) {
  const auto reader = OpenFiles::of(thread).resourceStreams.readerOf(stream);
  const SafeRegion safe(thread);
  const std::lock_guard lock(reader->mutex);
  if (!reader->file) return 0;
  const std::uint64_t left = reader->file->size() - std::min(reader->position, reader->file->size());
  return static_cast<std::int32_t>(std::min<std::uint64_t>(left, INT32_MAX));
}

void closeResource(Thread& thread, Ref stream) { OpenFiles::of(thread).resourceStreams.close(thread, stream); }

/// Closes the file if it can be read. If not, it is left to a stream, which fails only when the program reads it.
std::optional<Bytes> takeWholeContent(Thread& thread, std::unique_ptr<FileStream>& file) {
  const SafeRegion safe(thread);
  try {
    Bytes content = file->readAll();
    file = nullptr;
    return content;
  } catch (const SourceError&) {
    return std::nullopt;
  }
}

}  // namespace

Ref ResourceStreams::newInputStream(Thread& thread, std::unique_ptr<FileStream> file) {
  if (const auto content = file->size() <= kSmallResource ? takeWholeContent(thread, file) : std::nullopt) {
    return construct(thread, "java/io/ByteArrayInputStream", "([B)V", newByteArray(thread, content->span()));
  }
  streamClass_.run(thread, [&] { defineResourceStreamClass(thread); });
  Ref stream = construct(thread, kResourceStream, "()V");
  auto reader = std::make_shared<Reader>();
  if (const auto* entry = dynamic_cast<const ZipEntryStream*>(file.get()))
    reader->bytesToReserve = entry->bufferBytes();
  reader->file = std::move(file);
  reader->owner = idOf(thread.owningPlugin());
  {
    const std::lock_guard lock(mutex_);
    readers_.emplace(stream, std::move(reader));
  }
  // With the buffer, mark() and reset() work whatever a resource's size.
  return construct(thread, "java/io/BufferedInputStream", "(Ljava/io/InputStream;)V", stream);
}

std::shared_ptr<ResourceStreams::Reader> ResourceStreams::readerOf(Ref stream) const {
  const std::lock_guard lock(mutex_);
  const auto found = readers_.find(stream);
  if (found == readers_.end()) throwJava("java.io.IOException", "Stream closed");
  return found->second;
}

void ResourceStreams::close(Thread& thread, Ref stream) {
  std::unique_lock lock(mutex_);
  auto closed = readers_.extract(stream);
  lock.unlock();
  const SafeRegion safe(thread);
  closed = {};
}

void ResourceStreams::closeAllOf(Thread& thread, std::uint64_t owner) {
  dropIf([&](Ref /*stream*/, const Reader& reader) { return reader.owner == owner; });
  afterCollection(thread);
}

void ResourceStreams::dropUnreached(const Tracer& tracer) {
  dropIf([&](Ref stream, const Reader& /*reader*/) { return !tracer.isLive(stream); });
}

void ResourceStreams::dropIf(FunctionRef<bool(Ref, const Reader&)> isOver) {
  const std::lock_guard lock(mutex_);
  std::erase_if(readers_, [&](const auto& entry) {
    if (!isOver(entry.first, *entry.second)) return false;
    unreached_.push_back(entry.second);
    return true;
  });
}

void ResourceStreams::afterCollection(Mutator& mutator) {
  std::unique_lock lock(mutex_);
  std::vector<std::shared_ptr<Reader>> unreached = std::exchange(unreached_, {});
  lock.unlock();
  if (unreached.empty()) return;
  const SafeRegion safe(mutator);
  unreached.clear();
}

void addResourceStreamNatives(NativeTable& natives) {
  natives.add(kResourceStream, {{"read()I", native<readResourceByte>},
                                {"read([BII)I", native<readResourceBytes>},
                                {"available", native<availableInResource>},
                                {"close", native<closeResource>}});
}

}  // namespace classload::vm
