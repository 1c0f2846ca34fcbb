#include "classfile/annotations.hpp"

#include <array>

#include "base/input_limits.hpp"
#include "classfile/cursor.hpp"

namespace classload::vm {
namespace {

struct NestedTooDeeply : FormatFault {
  using FormatFault::FormatFault;
};

void skipValue(Cursor& in, std::size_t depth);

void skipPairs(Cursor& in, std::size_t depth) {
  for (unsigned count = in.u2(); count > 0; --count) {
    in.u2();
    skipValue(in, depth);
  }
}

void skipValue(Cursor& in, std::size_t depth) {
  checkValueDepth(in, depth);
  const auto tag = static_cast<char>(in.u1());
  const std::uint16_t first = in.u2();
  if (tag == 'e') {
    in.u2();
  } else if (tag == '@') {
    skipPairs(in, depth + 1);
  } else if (tag == '[') {
    for (unsigned count = first; count > 0; --count) skipValue(in, depth + 1);
  } else if (std::string_view("BCDFIJSZsc").find(tag) == std::string_view::npos) {
    faultAt(in.offset(), "Unknown kind of annotation value");
  }
}

void skipAnnotations(Cursor& in) {
  for (unsigned count = in.u2(); count > 0; --count) skipAnnotation(in);
}

}  // namespace

void checkValueDepth(const Cursor& in, std::size_t depth) {
  if (depth <= kMaxAnnotationDepth) return;
  throw NestedTooDeeply(in.offset(), concat("Annotations are over the limit of ", kMaxAnnotationDepth, " for nesting"));
}

void skipAnnotation(Cursor& in) {
  in.u2();
  skipPairs(in, 1);
}

void skipTypeTarget(Cursor& in) {
  // The lengths of target_info for the codes from 0x10 on (JVMS table 4.7.20-A).
  constexpr std::uint8_t kFirstOfDeclarations = 0x10;
  constexpr std::array<std::uint8_t, 8> kDeclarationBytes{2, 2, 2, 0, 0, 0, 1, 2};
  const std::uint8_t target = in.u1();
  if (target <= 1) {  // a type parameter
    in.u1();
  } else if (target >= kFirstOfDeclarations && target < kFirstOfDeclarations + kDeclarationBytes.size()) {
    in.take(kDeclarationBytes[target - kFirstOfDeclarations]);
  } else if (target == type_target::kLocalVariable || target == type_target::kResourceVariable) {
    in.take(std::size_t{in.u2()} * 6);
  } else if (target >= type_target::kCatch && target <= type_target::kLast) {
    in.take(target >= type_target::kCast ? 3 : 2);
  } else {
    faultAt(in.offset() - 1, "Unknown target of a type annotation");
  }
  in.take(std::size_t{in.u1()} * 2);  // type_path
}

void checkAnnotationDepth(Attribute attribute, Cursor body) {
  try {
    switch (attribute) {
      case Attribute::VisibleAnnotations:
      case Attribute::InvisibleAnnotations: return skipAnnotations(body);
      case Attribute::VisibleParameterAnnotations:
      case Attribute::InvisibleParameterAnnotations:
        for (unsigned count = body.u1(); count > 0; --count) skipAnnotations(body);
        return;
      case Attribute::AnnotationDefault: return skipValue(body, 1);
      default: return;
    }
  } catch (const NestedTooDeeply&) {
    throw;
  } catch (const FormatFault&) {  // JVMS 4.8 leaves these attributes unchecked
  }
}

bool containsAnnotation(ByteSpan body, const ConstantPool& pool, std::string_view descriptor) {
  try {
    Cursor in(body);
    for (unsigned count = in.u2(); count > 0; --count) {
      const std::uint16_t type = in.u2();
      if (pool.tag(type) == Tag::Utf8 && pool.utf8(type) == descriptor) return true;
      skipPairs(in, 1);
    }
    return false;
  } catch (const FormatFault&) {
    return false;
  }
}

}  // namespace classload::vm
