#include "jdk/boot/standard_streams.hpp"

#include "base/text.hpp"
#include "jdk/boot/properties.hpp"
#include "jdk/jdk.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

/// Of its field in System, and of its descriptor's in FileDescriptor.
std::string_view nameOf(StandardStream stream) {
  constexpr std::array<std::string_view, 3> kNames{"in", "out", "err"};
  return kNames[static_cast<std::size_t>(stream)];
}

std::string encodingOf(Thread& thread, StandardStream stream) {
  const bool hasStandardKey = Jdk::of(thread).version() >= 19;
  const std::string key = concat("std", nameOf(stream), ".encoding");
  std::optional<std::string> name = hasStandardKey ? hostProperty(thread, key) : std::nullopt;
  if (!name) name = hostProperty(thread, "sun." + key);
  if (!name && !hasStandardKey) name = hostProperty(thread, "file.encoding");
  return name ? *name : standardStreamEncoding(thread);
}

Ref charsetOf(Thread& thread, StandardStream stream) {
  // Charset first: the other way round, its initializer may read the INSTANCE that is not there yet.
  initializedBootClass(thread, "java/nio/charset/Charset");
  Ref charset = nullptr;
  if (const std::string name = encodingOf(thread, stream); name != "UTF-8") {
    charset = callStatic<Ref>(thread, "java/nio/charset/Charset", "lookup",
                              "(Ljava/lang/String;)Ljava/nio/charset/Charset;", newString(thread, name));
  }
  return charset != nullptr ? charset : getStatic(thread, initializedBootClass(thread, "sun/nio/cs/UTF_8"), "INSTANCE");
}

Ref open(Thread& thread, StandardStream stream) {
  Ref descriptor = getStatic(thread, initializedBootClass(thread, "java/io/FileDescriptor"), nameOf(stream));
  if (stream == StandardStream::In) {
    Ref file = construct(thread, "java/io/FileInputStream", "(Ljava/io/FileDescriptor;)V", descriptor);
    return construct(thread, "java/io/BufferedInputStream", "(Ljava/io/InputStream;)V", file);
  }
  constexpr std::int32_t kBufferBytes = 128;
  Ref file = construct(thread, "java/io/FileOutputStream", "(Ljava/io/FileDescriptor;)V", descriptor);
  Ref buffered = construct(thread, "java/io/BufferedOutputStream", "(Ljava/io/OutputStream;I)V", file, kBufferBytes);
  return construct(thread, "java/io/PrintStream", "(Ljava/io/OutputStream;ZLjava/nio/charset/Charset;)V", buffered,
                   true, charsetOf(thread, stream));
}

}  // namespace

Ref StandardStreams::initial(Thread& thread, StandardStream stream) {
  return stateOf(stream).initial.get(thread, [&] { return open(thread, stream); });
}

void StandardStreams::install(Thread& thread, StandardStream stream) {
  if (!stateOf(stream).isSet) store(thread, stream, initial(thread, stream), false);
}

void StandardStreams::replace(Thread& thread, StandardStream stream, Ref replacement) {
  store(thread, stream, replacement, true);
}

void StandardStreams::store(Thread& thread, StandardStream stream, Ref value, bool overwrite) {
  const RuntimeClass& system = initializedBootClass(thread, "java/lang/System");
  const std::lock_guard guard(mutex_);
  if (overwrite || !stateOf(stream).isSet) setStatic(system, nameOf(stream), value);
  stateOf(stream).isSet = true;
}

}  // namespace classload::vm
