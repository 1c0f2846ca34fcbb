#include "runtime/strings.hpp"

#include <algorithm>
#include <charconv>

#include "jdk/intrinsics/intrinsics.hpp"

namespace classload::vm {
namespace {

using Int = std::int32_t;
using Byte = std::uint8_t;

constexpr std::size_t kCharsPerInstruction = 4;

constexpr std::uint32_t kBuilderValueOffset = kHeaderBytes;
constexpr std::uint32_t kBuilderCountOffset = kBuilderValueOffset + sizeof(Ref);
constexpr std::uint32_t kBuilderCoderOffset = kBuilderCountOffset + sizeof(Int);

constexpr FieldLayout kStringValue{"java/lang/String", "value", "[B", StringView::kValueOffset};
constexpr FieldLayout kStringCoder{"java/lang/String", "coder", "B", StringView::kCoderOffset};
constexpr FieldLayout kStringLayout[] = {
    kStringValue, kStringCoder, {"java/lang/String", "hash", "I", StringView::kHashOffset}};
constexpr FieldLayout kBuilderLayout[] = {{"java/lang/StringBuilder", "value", "[B", kBuilderValueOffset},
                                          {"java/lang/StringBuilder", "count", "I", kBuilderCountOffset},
                                          {"java/lang/StringBuilder", "coder", "B", kBuilderCoderOffset},
                                          kStringValue,
                                          kStringCoder};

std::optional<Int> length(Thread& /*thread*/, Ref self) {
  return self != nullptr ? std::optional(static_cast<Int>(StringView(self).length())) : std::nullopt;
}

std::optional<char16_t> charAt(Thread& /*thread*/, Ref self, Int index) {
  if (self == nullptr) return std::nullopt;
  const StringView view(self);
  return static_cast<std::size_t>(index) < view.length() ? std::optional(view[index]) : std::nullopt;
}

std::optional<bool> equals(Thread& thread, Ref self, Ref other) {
  if (self == nullptr) return std::nullopt;
  if (self == other || other == nullptr || &other->type() != &self->type()) return self == other;
  const StringView left(self);
  const StringView right(other);
  thread.countWork(left.bytes.size() / kCharsPerInstruction);
  return left.isLatin1 == right.isLatin1 && left.bytes == right.bytes;
}

std::optional<Int> hashCode(Thread& thread, Ref self) {
  if (self == nullptr) return std::nullopt;
  auto hash = self->load<std::uint32_t>(StringView::kHashOffset);
  if (hash == 0) {
    const StringView view(self);
    thread.countWork(view.length());
    for (std::size_t i = 0; i < view.length(); ++i) hash = 31 * hash + view[i];
    storeField(self, StringView::kHashOffset, hash);
  }
  return static_cast<Int>(hash);
}

std::optional<Int> compareTo(Thread& thread, Ref self, Ref other) {
  if (self == nullptr || other == nullptr) return std::nullopt;
  const StringView left(self);
  const StringView right(other);
  const std::size_t common = std::min(left.length(), right.length());
  thread.countWork(common / kCharsPerInstruction);
  std::size_t i = 0;
  if (left.isLatin1 && right.isLatin1) {
    while (i < common && left.bytes[i] == right.bytes[i]) ++i;
  }
  for (; i < common; ++i) {
    if (left[i] != right[i]) return left[i] - right[i];
  }
  return static_cast<Int>(left.length()) - static_cast<Int>(right.length());
}

std::optional<Int> indexOfFrom(Thread& thread, Ref self, Int letter, Int from) {
  if (self == nullptr || letter < 0 || letter > UINT8_MAX || !StringView(self).isLatin1) return std::nullopt;
  const std::string_view text = StringView(self).bytes;
  const std::size_t found = text.find(static_cast<char>(letter), std::max(from, 0));
  thread.countWork(std::min(found, text.size()) / kCharsPerInstruction / 8);
  return static_cast<Int>(found);
}

std::optional<Int> indexOf(Thread& thread, Ref self, Int letter) { return indexOfFrom(thread, self, letter, 0); }

/// Nullopt for null, and for a String in UTF-16.
std::optional<std::string_view> latin1Of(Ref string) {
  return string != nullptr && StringView(string).isLatin1 ? std::optional(StringView(string).bytes) : std::nullopt;
}

std::optional<Int> lastIndexOfFrom(Thread& thread, Ref self, Int letter, Int from) {
  const auto text = latin1Of(self);
  if (!text || letter < 0 || letter > UINT8_MAX || from < 0) return std::nullopt;
  const auto found = static_cast<Int>(text->rfind(static_cast<char>(letter), from));
  thread.countWork((std::min<std::size_t>(from, text->size()) - std::max(found, 0)) / kCharsPerInstruction);
  return found;
}

std::optional<Int> indexOfText(Thread& thread, Ref self, Ref wanted) {
  // The search may be quadratic, and no limit can end a shortcut.
  constexpr std::size_t kLongestWanted = 64;
  const auto text = latin1Of(self);
  const auto part = latin1Of(wanted);
  if (!text || !part || part->size() > kLongestWanted) return std::nullopt;
  const std::size_t found = text->find(*part);
  thread.countWork(std::min(found, text->size()));
  return static_cast<Int>(found);
}

std::optional<bool> startsWithAt(Thread& thread, Ref self, Ref prefix, Int from) {
  const auto text = latin1Of(self);
  const auto part = latin1Of(prefix);
  if (!text || !part) return std::nullopt;
  thread.countWork(part->size() / kCharsPerInstruction);
  return static_cast<std::size_t>(from) <= text->size() && text->substr(from).starts_with(*part);
}

std::optional<bool> startsWith(Thread& thread, Ref self, Ref prefix) { return startsWithAt(thread, self, prefix, 0); }

std::optional<Int> parseInt(Thread& thread, Ref string, Int radix) {
  const auto text = latin1Of(string);
  if (!text || radix < 2 || radix > 36) return std::nullopt;
  thread.countWork(text->size());
  Int value = 0;
  const auto [end, error] = std::from_chars(text->data(), text->data() + text->size(), value, radix);
  return error == std::errc() && end == text->data() + text->size() ? std::optional(value) : std::nullopt;
}

std::optional<Done> inflate(Thread& thread, Ref source, Int from, Ref target, Int to, Int length) {
  if (!hasRange(source, from, length) || !hasRange(target, to, length)) return std::nullopt;
  thread.countWork(length / kCharsPerInstruction);
  std::copy_n(source->elements<Byte>().begin() + from, length, target->elements<char16_t>().begin() + to);
  return Done{};
}

// The versions differ in what they return for text that does not fit, so that is left to each.
std::optional<Int> compress(Thread& thread, Ref source, Int from, Ref target, Int to, Int length) {
  if (!hasRange(source, from, length) || !hasRange(target, to, length)) return std::nullopt;
  const std::span<char16_t> text = source->elements<char16_t>().subspan(from, length);
  if (std::any_of(text.begin(), text.end(), [](char16_t unit) { return unit > UINT8_MAX; })) return std::nullopt;
  thread.countWork(length / kCharsPerInstruction);
  std::copy(text.begin(), text.end(), target->elements<Byte>().begin() + to);
  return length;
}

std::optional<Int> countPositives(Thread& thread, Ref array, Int from, Int length) {
  if (!hasRange(array, from, length)) return std::nullopt;
  const std::span<std::int8_t> bytes = array->elements<std::int8_t>().subspan(from, length);
  thread.countWork(length / kCharsPerInstruction);
  return static_cast<Int>(std::find_if(bytes.begin(), bytes.end(), [](std::int8_t each) { return each < 0; }) -
                          bytes.begin());
}

std::optional<bool> hasNegatives(Thread& thread, Ref array, Int from, Int length) {
  const std::optional<Int> positives = countPositives(thread, array, from, length);
  return positives ? std::optional(*positives != length) : std::nullopt;
}

std::optional<char16_t> getChar(Thread& /*thread*/, Ref bytes, Int index) {
  return hasRange(bytes, std::int64_t{index} * 2, 2) ? std::optional(bytes->element<char16_t>(index)) : std::nullopt;
}

std::optional<Done> putChar(Thread& /*thread*/, Ref bytes, Int index, Int unit) {
  if (!hasRange(bytes, std::int64_t{index} * 2, 2)) return std::nullopt;
  storeElement(bytes, index, static_cast<char16_t>(unit));
  return Done{};
}

/// Appends to a Latin-1 builder that has room.
std::optional<Ref> appendLatin1(Ref builder, std::string_view text) {
  if (builder == nullptr || builder->load<std::int8_t>(kBuilderCoderOffset) != 0) return std::nullopt;
  Ref value = builder->load<Ref>(kBuilderValueOffset);
  const Int count = builder->load<Int>(kBuilderCountOffset);
  if (!hasRange(value, count, static_cast<Int>(text.size()))) return std::nullopt;
  std::copy(text.begin(), text.end(), value->elements<char>().begin() + count);
  storeField(builder, kBuilderCountOffset, count + static_cast<Int>(text.size()));
  return builder;
}

std::optional<Ref> appendChar(Thread& /*thread*/, Ref self, char16_t unit) {
  const char letter = static_cast<char>(unit);
  return unit <= UINT8_MAX ? appendLatin1(self, {&letter, 1}) : std::nullopt;
}

std::optional<Ref> appendString(Thread& thread, Ref self, Ref string) {
  if (string == nullptr || !StringView(string).isLatin1) return std::nullopt;
  thread.countWork(StringView(string).bytes.size() / kCharsPerInstruction / 8);
  return appendLatin1(self, StringView(string).bytes);
}

}  // namespace

void addStringIntrinsics(NativeTable& natives) {
  natives.requireForShortcuts("java/lang/String", kStringLayout);
  natives.add("java/lang/String", {{"length()I", shortcut<length>},
                                   {"charAt(I)C", shortcut<charAt>},
                                   {"equals(Ljava/lang/Object;)Z", shortcut<equals>},
                                   {"hashCode()I", shortcut<hashCode>},
                                   {"compareTo(Ljava/lang/String;)I", shortcut<compareTo>},
                                   {"indexOf(I)I", shortcut<indexOf>},
                                   {"indexOf(II)I", shortcut<indexOfFrom>},
                                   {"indexOf(Ljava/lang/String;)I", shortcut<indexOfText>},
                                   {"lastIndexOf(II)I", shortcut<lastIndexOfFrom>},
                                   {"startsWith(Ljava/lang/String;)Z", shortcut<startsWith>},
                                   {"startsWith(Ljava/lang/String;I)Z", shortcut<startsWithAt>}});
  natives.add("java/lang/Integer", {{"parseInt(Ljava/lang/String;I)I", shortcut<parseInt>}});
  natives.add("java/lang/StringLatin1", {{"inflate([BI[CII)V", shortcut<inflate>}});
  natives.add("java/lang/StringUTF16", {{"compress([CI[BII)I", shortcut<compress>},
                                        {"getChar([BI)C", shortcut<getChar>},
                                        {"putChar([BII)V", shortcut<putChar>}});
  natives.add("java/lang/StringCoding", {{"countPositives([BII)I", shortcut<countPositives>, since(21)},
                                         {"hasNegatives([BII)Z", shortcut<hasNegatives>}});
  natives.requireForShortcuts("java/lang/StringBuilder", kBuilderLayout);
  natives.add("java/lang/StringBuilder",
              {{"append(C)Ljava/lang/StringBuilder;", shortcut<appendChar>},
               {"append(Ljava/lang/String;)Ljava/lang/StringBuilder;", shortcut<appendString>}});
}

}  // namespace classload::vm
