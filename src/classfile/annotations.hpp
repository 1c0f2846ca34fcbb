#pragma once

#include <string_view>

#include "classfile/attributes.hpp"
#include "classfile/cursor.hpp"

namespace classload::vm {

/// Throws FormatFault if `attribute` holds annotations that are nested beyond kMaxAnnotationDepth. Other damage passes.
void checkAnnotationDepth(Attribute attribute, Cursor body);

/// Whether the body of a RuntimeVisibleAnnotations attribute (JVMS 4.7.16) has one of the type `descriptor`.
/// No format check covers these bytes: the search ends at damage.
bool containsAnnotation(ByteSpan body, const ConstantPool& pool, std::string_view descriptor);

}  // namespace classload::vm
