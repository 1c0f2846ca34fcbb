#pragma once

#include "classfile/attributes.hpp"
#include "diagnose/check/inspect/class_lookup.hpp"

namespace classload::vm {

/// Holds the annotations in an attribute against their types as they now are, by the rules of the JDK's reflection.
/// Other attributes, and damage, give no problem. The caller fills in each problem's use.
void inspectAnnotations(const Inspector& inspector, const ConstantPool& pool, Attribute attribute, ByteSpan body);

/// Whether `type` is an enum with a constant of this name.
bool hasEnumConstant(const RuntimeClass& type, std::string_view name);

}  // namespace classload::vm
