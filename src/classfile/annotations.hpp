#pragma once

#include <string_view>

#include "classfile/class_file.hpp"

namespace classload::vm {

/// Whether the body of a RuntimeVisibleAnnotations attribute (JVMS 4.7.16) has one of the type `descriptor`.
/// No format check covers these bytes: the search ends at damage, or at nesting beyond kMaxAnnotationDepth.
bool containsAnnotation(ByteSpan body, const ConstantPool& pool, std::string_view descriptor);

}  // namespace classload::vm
