#pragma once

#include <mutex>
#include <string>
#include <unordered_set>

#include "heap/heap.hpp"

// java.lang.String to and from C++, with no bytecode run. A String argument must not be null.
namespace classload::vm {

Ref newString(Mutator& mutator, std::string_view utf8);
Ref newString(Mutator& mutator, std::u16string_view text);
/// The interned String for a name or a constant of a class file, which is in modified UTF-8.
Ref internedString(Mutator& mutator, std::string_view modifiedUtf8);
/// String.intern().
Ref internString(Mutator& mutator, Ref string);

std::string toUtf8(Ref string);
std::u16string toUtf16(Ref string);
std::string toModifiedUtf8(Ref string);

/// The inside of a String, valid while the String is kept.
struct StringView {
  /// Where model/layout.cpp puts a String's fields. StringTable checks them before it makes the first String.
  static constexpr std::uint32_t kValueOffset = kHeaderBytes;
  static constexpr std::uint32_t kHashOffset = kValueOffset + 8;
  static constexpr std::uint32_t kCoderOffset = kHashOffset + 4;

  explicit StringView(Ref string) : isLatin1(string->load<std::int8_t>(kCoderOffset) == 0) {
    // A String that no constructor has run on has no value.
    if (Ref value = string->load<Ref>(kValueOffset))
      bytes = {value->elements<char>().data(), value->elements<char>().size()};
  }

  std::size_t length() const { return isLatin1 ? bytes.size() : bytes.size() / 2; }
  char16_t operator[](std::size_t index) const {
    return isLatin1 ? static_cast<unsigned char>(bytes[index]) : reinterpret_cast<const char16_t*>(bytes.data())[index];
  }

  /// Latin-1, or UTF-16 in the machine's byte order.
  std::string_view bytes;
  bool isLatin1;
};

/// The interned strings of one Runtime, held weakly. Thread-safe.
class StringTable final : public CollectionParticipant {
 public:
  static constexpr PartId kPart = PartId::Strings;

  /// A String of `bytes`, as StringView has them; they are Latin-1 whenever that can hold them.
  Ref make(Mutator& mutator, std::string_view bytes, bool isLatin1);
  Ref intern(Mutator& mutator, Ref string);

  void dropUnreached(const Tracer& tracer) override;

 private:
  struct Hash {
    std::size_t operator()(Ref string) const;
  };
  struct Equal {
    bool operator()(Ref left, Ref right) const;
  };

  std::atomic<RuntimeClass*> stringClass_{nullptr};
  std::atomic<RuntimeClass*> byteArrayClass_{nullptr};
  std::mutex mutex_;
  std::unordered_set<Ref, Hash, Equal, PoolAllocator<Ref>> interned_;
};

}  // namespace classload::vm
