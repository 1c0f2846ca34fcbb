// java.util.zip, on zlib.

#include <zlib.h>

#include "base/errors.hpp"
#include "jdk/io/io_natives.hpp"
#include "jdk/io/open_files.hpp"
#include "jdk/io/refusals.hpp"
#include "jdk/jdk.hpp"
#include "jdk/memory/native_memory.hpp"
#include "runtime/fields.hpp"

namespace classload::vm {

/// The state of an Inflater or a Deflater. Java code locks it.
class ZlibStream : public z_stream {
 public:
  ZlibStream(int (*end)(z_streamp), std::shared_ptr<const void> reservation)
      : z_stream{}, end_(end), reservation_(std::move(reservation)) {}
  ZlibStream(const ZlibStream&) = delete;
  ZlibStream& operator=(const ZlibStream&) = delete;
  ~ZlibStream() { end_(this); }

 private:
  int (*end_)(z_streamp);
  std::shared_ptr<const void> reservation_;
};

namespace {

// What zconf.h gives as the memory that a stream needs.
constexpr std::size_t kInflaterBytes = std::size_t{40} << 10;
constexpr std::size_t kDeflaterBytes = std::size_t{264} << 10;
constexpr int kMemoryLevel = 8;
// The most that zlib works on between two looks at the limits.
constexpr std::int32_t kSliceBytes = 1 << 18;

/// The rest of an input or an output: in `array`, or if that is null, at the address `start`.
struct Buffer {
  Ref array;
  std::int64_t start;
  std::int32_t length;
  std::int32_t used = 0;

  std::int32_t left() const { return length - used; }
  ByteWindow window(Thread& thread, Use use, std::int32_t most = kSliceBytes) const {
    const std::int32_t size = std::min(left(), most);
    return array != nullptr ? ByteWindow(array, static_cast<std::int32_t>(start + used), size)
                            : ByteWindow(thread, start + used, size, use);
  }
};

std::shared_ptr<ZlibStream> streamOf(Thread& thread, std::int64_t handle) {
  std::shared_ptr<ZlibStream> stream = OpenFiles::of(thread).zlibStreams.find(handle);
  if (!stream) throwJava("java.lang.NullPointerException", "the zlib stream has been closed");
  return stream;
}

void requireOk(int status, const z_stream& stream) {
  if (status == Z_OK) return;
  throwJava(status == Z_MEM_ERROR ? "java.lang.OutOfMemoryError" : "java.lang.IllegalArgumentException",
            stream.msg == nullptr ? "" : stream.msg);
}

/// ZipFile and shared libraries pool their streams for everyone, so only a plug-in's own code makes it the owner.
std::int64_t addStream(Thread& thread, const std::shared_ptr<ZlibStream>& stream) {
  const PluginState* owner = thread.owningPlugin();
  if (owner != nullptr) {
    const RuntimeClass* asker = askingClass(thread);
    if (asker == nullptr || asker->loader().plugin() != owner || isCalledThrough(thread, {{"java/util/zip/ZipFile"}})) {
      owner = nullptr;
    }
  }
  return OpenFiles::of(thread).zlibStreams.add(stream, idOf(owner));
}

std::int64_t newInflater(Thread& thread, bool isRaw) {
  const auto stream =
      std::make_shared<ZlibStream>(inflateEnd, Jdk::of(thread).nativeMemory().reserve(thread, kInflaterBytes));
  requireOk(inflateInit2(stream.get(), isRaw ? -MAX_WBITS : MAX_WBITS), *stream);
  return addStream(thread, stream);
}

std::int64_t newDeflater(Thread& thread, std::int32_t level, std::int32_t strategy, bool isRaw) {
  const auto stream =
      std::make_shared<ZlibStream>(deflateEnd, Jdk::of(thread).nativeMemory().reserve(thread, kDeflaterBytes));
  requireOk(deflateInit2(stream.get(), level, Z_DEFLATED, isRaw ? -MAX_WBITS : MAX_WBITS, kMemoryLevel, strategy),
            *stream);
  return addStream(thread, stream);
}

template <auto kSet>
void setDictionary(Thread& thread, std::int64_t handle, const ByteWindow& words) {
  const std::shared_ptr<ZlibStream> stream = streamOf(thread, handle);
  requireOk(kSet(stream.get(), words.as<Bytef>(), static_cast<uInt>(words.bytes().size())), *stream);
}

template <auto kSet>
void setArrayDictionary(Thread& thread, std::int64_t handle, Ref array, std::int32_t offset, std::int32_t length) {
  setDictionary<kSet>(thread, handle, ByteWindow(array, offset, length));
}

template <auto kSet>
void setNativeDictionary(Thread& thread, std::int64_t handle, std::int64_t address, std::int32_t length) {
  setDictionary<kSet>(thread, handle, ByteWindow(thread, address, length, Use::Read));
}

std::int32_t adlerOf(Thread& thread, std::int64_t handle) {
  return static_cast<std::int32_t>(streamOf(thread, handle)->adler);
}

template <auto kReset>
void reset(Thread& thread, std::int64_t handle) {
  const std::shared_ptr<ZlibStream> stream = streamOf(thread, handle);
  requireOk(kReset(stream.get()), *stream);
}

void end(Thread& thread, std::int64_t handle) { OpenFiles::of(thread).zlibStreams.remove(handle); }

/// Runs `step` as if once on the whole of both buffers. It is told whether it has all of the input.
int pump(Thread& thread, z_stream& stream, Buffer& input, Buffer& output, FunctionRef<int(bool)> step) {
  while (true) {
    const ByteWindow from = input.window(thread, Use::Read);
    const ByteWindow to = output.window(thread, Use::Write);
    Bytef nowhere = 0;  // zlib refuses a null output even if it is empty
    stream.next_in = from.as<Bytef>();
    stream.avail_in = static_cast<uInt>(from.bytes().size());
    stream.next_out = to.bytes().empty() ? &nowhere : to.as<Bytef>();
    stream.avail_out = static_cast<uInt>(to.bytes().size());
    const int status = [&] {
      const SafeRegion safe(thread);
      return step(input.left() <= kSliceBytes);
    }();
    const std::size_t taken = from.bytes().size() - stream.avail_in;
    const std::size_t given = to.bytes().size() - stream.avail_out;
    to.commit(given);
    input.used += static_cast<std::int32_t>(taken);
    output.used += static_cast<std::int32_t>(given);
    thread.charge(static_cast<std::int64_t>(taken + given));
    const bool endedWithSlice = stream.avail_out == 0 ? output.left() > 0 : stream.avail_in == 0 && input.left() > 0;
    if ((status != Z_OK && status != Z_BUF_ERROR) || !endedWithSlice) return status;
  }
}

/// The JDK's packing of a call's outcome.
std::int64_t outcome(const Buffer& input, const Buffer& output, bool isFinished, bool extraFlag) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(input.used) |
                                   static_cast<std::uint64_t>(output.used) << 31 | std::uint64_t{isFinished} << 62 |
                                   std::uint64_t{extraFlag} << 63);
}

/// `more` are the method's last arguments, of which inflating has none.
std::int64_t inflateInto(Thread& thread, Ref inflater, z_stream& stream, Buffer input, Buffer output,
                         const Slot* /*more*/) {
  const int status =
      pump(thread, stream, input, output, [&](bool /*isLast*/) { return inflate(&stream, Z_SYNC_FLUSH); });
  if (status == Z_DATA_ERROR) {
    setField(inflater, "inputConsumed", input.used);
    setField(inflater, "outputConsumed", output.used);
    throwJava("java.util.zip.DataFormatException", stream.msg == nullptr ? "" : stream.msg);
  }
  if (status == Z_MEM_ERROR || status == Z_STREAM_ERROR) requireOk(status, stream);
  return outcome(input, output, status == Z_STREAM_END, status == Z_NEED_DICT);
}

std::int64_t deflateInto(Thread& thread, Ref /*deflater*/, z_stream& stream, Buffer input, Buffer output,
                         const Slot* more) {
  const auto flush = more[0].as<std::int32_t>();
  const auto settings = more[1].as<std::int32_t>();  // level << 3 | strategy << 1 | whether they have changed
  const bool changes = (settings & 1) != 0;
  const int status = pump(thread, stream, input, output, [&](bool isLast) {
    return changes ? deflateParams(&stream, settings >> 3, settings >> 1 & 3)
                   : deflate(&stream, isLast ? flush : Z_NO_FLUSH);
  });
  if (status == Z_STREAM_ERROR) throwJava("java.lang.InternalError", stream.msg == nullptr ? "" : stream.msg);
  return outcome(input, output, status == Z_STREAM_END, changes && status == Z_BUF_ERROR);
}

/// A buffer is an array and an offset, or an address; then a length. Either way it takes three slots.
template <bool kIsArray>
Buffer bufferAt(const Slot* slots) {
  const auto length = slots[2].as<std::int32_t>();
  if (kIsArray) return {slots[0].as<Ref>(), slots[1].as<std::int32_t>(), length};
  return {nullptr, slots[0].as<std::int64_t>(), length};
}

template <auto kWork, bool kFromArray, bool kToArray>
std::int64_t convert(Thread& thread, const NativeCall& call, Ref self, std::int64_t handle) {
  const Slot* rest = call.arguments + 3;
  return kWork(thread, self, *streamOf(thread, handle), bufferAt<kFromArray>(rest), bufferAt<kToArray>(rest + 3),
               rest + 6);
}

template <auto kSum>
std::int32_t sumBuffer(Thread& thread, std::int32_t sum, Buffer buffer) {
  uLong value = static_cast<std::uint32_t>(sum);
  while (buffer.left() > 0) {
    const ByteWindow slice = buffer.window(thread, Use::Read);
    value = kSum(value, slice.as<Bytef>(), static_cast<uInt>(slice.bytes().size()));
    buffer.used += static_cast<std::int32_t>(slice.bytes().size());
    chargeForBytes(thread, slice.bytes().size());
  }
  return static_cast<std::int32_t>(value);
}

template <auto kSum>
std::int32_t sumByte(Thread& /*thread*/, std::int32_t sum, std::int32_t value) {
  const auto low = static_cast<Bytef>(value);
  return static_cast<std::int32_t>(kSum(static_cast<std::uint32_t>(sum), &low, 1));
}

template <auto kSum>
std::int32_t sumArray(Thread& thread, std::int32_t sum, Ref array, std::int32_t offset, std::int32_t length) {
  return sumBuffer<kSum>(thread, sum, {array, offset, length});
}

template <auto kSum>
std::int32_t sumNative(Thread& thread, std::int32_t sum, std::int64_t address, std::int32_t offset,
                       std::int32_t length) {
  return sumBuffer<kSum>(thread, sum, {nullptr, address + offset, length});
}

template <auto kSum>
void addChecksum(NativeTable& natives, std::string_view className) {
  natives.addIfNative(className, {
                                     {"update", native<sumByte<kSum>>},
                                     {"updateBytes", native<sumArray<kSum>>},
                                     {"updateByteBuffer", native<sumNative<kSum>>},
                                 });
}

}  // namespace

void addZlibNatives(NativeTable& natives) {
  natives.addIfNative("java/util/zip/Inflater",
                      {
                          {"init", native<newInflater>},
                          {"setDictionary", native<setArrayDictionary<inflateSetDictionary>>},
                          {"setDictionaryBuffer", native<setNativeDictionary<inflateSetDictionary>>},
                          {"inflateBytesBytes", native<convert<inflateInto, true, true>>},
                          {"inflateBytesBuffer", native<convert<inflateInto, true, false>>},
                          {"inflateBufferBytes", native<convert<inflateInto, false, true>>},
                          {"inflateBufferBuffer", native<convert<inflateInto, false, false>>},
                          {"getAdler", native<adlerOf>},
                          {"reset", native<reset<inflateReset>>},
                          {"end", native<end>},
                      });
  natives.addIfNative("java/util/zip/Deflater",
                      {
                          {"init", native<newDeflater>},
                          {"setDictionary", native<setArrayDictionary<deflateSetDictionary>>},
                          {"setDictionaryBuffer", native<setNativeDictionary<deflateSetDictionary>>},
                          {"deflateBytesBytes", native<convert<deflateInto, true, true>>},
                          {"deflateBytesBuffer", native<convert<deflateInto, true, false>>},
                          {"deflateBufferBytes", native<convert<deflateInto, false, true>>},
                          {"deflateBufferBuffer", native<convert<deflateInto, false, false>>},
                          {"getAdler", native<adlerOf>},
                          {"reset", native<reset<deflateReset>>},
                          {"end", native<end>},
                      });
  addChecksum<crc32>(natives, "java/util/zip/CRC32");
  addChecksum<adler32>(natives, "java/util/zip/Adler32");
}

}  // namespace classload::vm
