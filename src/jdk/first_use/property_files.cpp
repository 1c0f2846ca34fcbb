#include "jdk/first_use/first_use.hpp"
#include "runtime/fields.hpp"

namespace classload::vm {
namespace {

/// How many bytes the blank lines and the whole comment lines at the start of `text` take.
std::size_t lengthOfComments(std::string_view text) {
  std::size_t length = 0;
  for (;;) {
    const std::size_t start = text.find_first_not_of(" \t\f\r\n", length);
    if (start == std::string_view::npos || (text[start] != '#' && text[start] != '!')) return length;
    const std::size_t feed = text.find('\n', start);
    if (feed == std::string_view::npos) return length;
    length = std::min(feed, text.substr(0, feed).find('\r', start)) + 1;
  }
}

/// Much of the JDK reads java.security at its first use, and that is 60 KiB of comments. Each call begins at the start
/// of a line.
std::int32_t readPropertyLine(Thread& thread, const NativeCall& call, Ref reader) {
  Ref buffer = getField(thread, reader, "inByteBuf");
  const auto offset = getField<std::int32_t>(thread, reader, "inOff");
  const auto limit = getField<std::int32_t>(thread, reader, "inLimit");
  if (buffer != nullptr && offset >= 0 && offset < limit && limit <= buffer->length()) {
    const std::string_view unread(buffer->elements<char>().data() + offset, static_cast<std::size_t>(limit - offset));
    setField(reader, "inOff", offset + static_cast<std::int32_t>(lengthOfComments(unread)));
  }
  return call.finishInBytecode(thread).as<std::int32_t>();
}

}  // namespace

void addPropertyFilePatches(NativeTable& natives) {
  natives.add("java/util/Properties$LineReader", {{"readLine", patch<readPropertyLine>}});
}

}  // namespace classload::vm
