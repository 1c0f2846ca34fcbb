#pragma once

#include <string_view>

#include "classfile/attributes.hpp"
#include "classfile/cursor.hpp"

namespace classload::vm {

/// Throws FormatFault if `attribute` holds annotations that are nested beyond kMaxAnnotationDepth. Other damage passes.
void checkAnnotationDepth(Attribute attribute, Cursor body);

/// Throws FormatFault if an annotation's value at `in` lies `depth` levels deep, and that is over the limit.
void checkValueDepth(const Cursor& in, std::size_t depth);

/// Skips one `annotation` (JVMS 4.7.16). Throws FormatFault.
void skipAnnotation(Cursor& in);

/// The codes of a type annotation's `target_type` that name a place in a method's code (JVMS table 4.7.20-B).
namespace type_target {
inline constexpr std::uint8_t kLocalVariable = 0x40;
inline constexpr std::uint8_t kResourceVariable = 0x41;
inline constexpr std::uint8_t kCatch = 0x42;
inline constexpr std::uint8_t kInstanceof = 0x43;  ///< from here on, the target starts with an instruction's offset
inline constexpr std::uint8_t kCast = 0x47;        ///< from here on, the index of a type argument follows
inline constexpr std::uint8_t kLast = 0x4B;
}  // namespace type_target

/// Skips what precedes the `annotation` in a `type_annotation` (JVMS 4.7.20). Throws FormatFault.
void skipTypeTarget(Cursor& in);

/// Whether the body of a RuntimeVisibleAnnotations attribute (JVMS 4.7.16) has one of the type `descriptor`.
/// No format check covers these bytes: the search ends at damage.
bool containsAnnotation(ByteSpan body, const ConstantPool& pool, std::string_view descriptor);

}  // namespace classload::vm
