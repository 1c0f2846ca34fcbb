#include "jdk/invoke/text_builder.hpp"

#include <charconv>
#include <utility>

#include "base/errors.hpp"
#include "runtime/calls.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kString = "java/lang/String";

std::string_view bytesOf(const char16_t& character) {
  return {reinterpret_cast<const char*>(&character), sizeof(character)};
}

}  // namespace

// The text is outside the heap until it is finished, so it must not outgrow what the heap could hold.
void TextBuilder::checkRoomFor(std::size_t characters) const {
  const std::size_t bytes = bytes_.size() + (isLatin1_ ? characters : 2 * characters);
  if (bytes > INT32_MAX) throwJava("java.lang.OutOfMemoryError", "Overflow: String length out of range");
  if (bytes > thread_.world().get<Heap>().limitBytes()) thread_.world().get<Heap>().throwOutOfMemory();
}

void TextBuilder::appendLatin1(std::string_view text) {
  checkRoomFor(text.size());
  if (isLatin1_) {
    bytes_ += text;
    return;
  }
  for (const char letter : text) bytes_ += bytesOf(static_cast<unsigned char>(letter));
}

void TextBuilder::appendUtf16(std::string_view bytes) {
  if (std::exchange(isLatin1_, false)) appendLatin1(std::exchange(bytes_, {}));
  checkRoomFor(bytes.size() / 2);
  bytes_ += bytes;
}

void TextBuilder::appendString(Ref string) {
  const StringView view(string);
  if (view.isLatin1) {
    appendLatin1(view.bytes);
  } else {
    appendUtf16(view.bytes);
  }
}

void TextBuilder::appendObject(Ref object) {
  if (object != nullptr && object->type().name != kString) {
    RuntimeClass& type = object->type();
    object = call<Ref>(thread_, dispatch(type, *type.lineage[0]->findMethod("toString")), object);
  }
  if (object == nullptr) {
    appendLatin1("null");
  } else {
    appendString(object);
  }
}

void TextBuilder::appendValue(char type, Slot value) {
  switch (type) {
    case 'L':
    case '[': return appendObject(value.as<Ref>());
    case 'Z': return appendLatin1((value.bits & 1U) != 0 ? "true" : "false");
    case 'F':
      return appendString(callStatic<Ref>(thread_, kString, "valueOf", "(F)Ljava/lang/String;", value.as<float>()));
    case 'D':
      return appendString(callStatic<Ref>(thread_, kString, "valueOf", "(D)Ljava/lang/String;", value.as<double>()));
    case 'C': {
      const auto character = value.as<char16_t>();
      const auto narrow = static_cast<char>(character);
      return character <= UINT8_MAX ? appendLatin1({&narrow, 1}) : appendUtf16(bytesOf(character));
    }
    default: {
      std::array<char, 20> digits{};
      const std::int64_t number = type == 'J' ? value.as<std::int64_t>() : value.as<std::int32_t>();
      return appendLatin1({digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr});
    }
  }
}

Ref TextBuilder::finish() { return thread_.world().get<StringTable>().make(thread_, bytes_, isLatin1_); }

}  // namespace classload::vm
