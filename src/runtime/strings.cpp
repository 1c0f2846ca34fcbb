#include "runtime/strings.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "classfile/modified_utf8.hpp"
#include "loader/loading.hpp"

namespace classload::vm {
namespace {

/// Unlike modified UTF-8, the host's text may hold NUL as it is.
bool isAscii(std::string_view text) {
  unsigned char bits = 0;
  for (const char each : text) bits |= static_cast<unsigned char>(each);
  return bits < 0x80;
}

RuntimeClass& checkedStringClass(Mutator& mutator) {
  RuntimeClass& type = bootClass(mutator, "java/lang/String");
  const auto require = [&](std::string_view name, std::uint32_t offset) {
    const RuntimeField* field = type.findField(name);
    if (field != nullptr && field->offset == offset) return;
    throw Error(
        concat("this JDK's strings cannot be made, as the field java.lang.String.", name,
               " is not laid out as in JDK 17: classload loads and links against this JDK, but runs no code on it"));
  };
  require("value", StringView::kValueOffset);
  require("coder", StringView::kCoderOffset);
  require("hash", StringView::kHashOffset);
  return type;
}

}  // namespace

Ref StringTable::make(Mutator& mutator, std::string_view bytes, bool isLatin1) {
  if (stringClass_.load(std::memory_order_acquire) == nullptr) {
    byteArrayClass_ = &arrayClassOf(mutator, primitiveClass(mutator, 'B'));
    stringClass_ = &checkedStringClass(mutator);
  }
  Ref value =
      mutator.newArray(*byteArrayClass_, static_cast<std::int32_t>(std::min<std::size_t>(bytes.size(), INT32_MAX)));
  std::copy(bytes.begin(), bytes.end(), value->elements<char>().begin());
  Ref string = mutator.newObject(*stringClass_);
  storeField(string, StringView::kValueOffset, value);
  if (!isLatin1) storeField(string, StringView::kCoderOffset, std::int8_t{1});
  return string;
}

Ref StringTable::intern(Mutator& mutator, Ref string) {
  const std::lock_guard guard(mutex_);
  return mutator.keep(*interned_.insert(string).first);
}

void StringTable::dropUnreached(const Tracer& tracer) {
  const std::lock_guard guard(mutex_);
  std::erase_if(interned_, [&](Ref string) { return !tracer.isLive(string); });
}

std::size_t StringTable::Hash::operator()(Ref string) const { return hashText(StringView(string).bytes); }

bool StringTable::Equal::operator()(Ref left, Ref right) const {
  const StringView first(left);
  const StringView second(right);
  return first.isLatin1 == second.isLatin1 && first.bytes == second.bytes;
}

Ref newString(Mutator& mutator, std::u16string_view text) {
  StringTable& table = mutator.world().get<StringTable>();
  if (std::all_of(text.begin(), text.end(), [](char16_t unit) { return unit <= UINT8_MAX; })) {
    return table.make(mutator, std::string(text.begin(), text.end()), true);
  }
  return table.make(mutator, {reinterpret_cast<const char*>(text.data()), text.size() * 2}, false);
}

Ref newString(Mutator& mutator, std::string_view utf8) {
  return isAscii(utf8) ? mutator.world().get<StringTable>().make(mutator, utf8, true)
                       : newString(mutator, utf8ToUtf16(utf8));
}

Ref internedString(Mutator& mutator, std::string_view modifiedUtf8) {
  return internString(mutator, isPlainAscii(modifiedUtf8)
                                   ? mutator.world().get<StringTable>().make(mutator, modifiedUtf8, true)
                                   : newString(mutator, decodeModifiedUtf8(modifiedUtf8)));
}

Ref internString(Mutator& mutator, Ref string) { return mutator.world().get<StringTable>().intern(mutator, string); }

std::u16string toUtf16(Ref string) {
  const StringView view(string);
  std::u16string text(view.length(), u'\0');
  for (std::size_t i = 0; i < text.size(); ++i) text[i] = view[i];
  return text;
}

std::string toUtf8(Ref string) {
  const StringView view(string);
  return view.isLatin1 && isAscii(view.bytes) ? std::string(view.bytes) : utf16ToUtf8(toUtf16(string));
}

std::string toModifiedUtf8(Ref string) {
  const StringView view(string);
  return view.isLatin1 && isPlainAscii(view.bytes) ? std::string(view.bytes) : encodeModifiedUtf8(toUtf16(string));
}

}  // namespace classload::vm
