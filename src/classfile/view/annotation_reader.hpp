#pragma once

#include <classload/class_view.hpp>

#include <optional>
#include <vector>

#include "classfile/view/raw_class.hpp"

// Decodes the annotations in a table of attributes (JVMS 4.7.16 to 4.7.22). Each function throws FormatFault.
namespace classload::vm {

std::vector<Annotation> annotationsIn(const RawClass& file, const RawAttributes& attributes);
std::vector<std::vector<Annotation>> parameterAnnotationsIn(const RawClass& file, const RawAttributes& attributes);
std::optional<AnnotationValue> annotationDefaultIn(const RawClass& file, const RawAttributes& attributes);

/// Reads the index of a constant of the primitive type with the descriptor `letter`.
AnnotationValue readPrimitiveConstant(Cursor& in, const ConstantPool& pool, char letter);

}  // namespace classload::vm
