#pragma once

#include <string_view>

#include "classfile/editor/edited_class.hpp"

// Edits of a class's flags, supertypes and members, as ClassEditor documents them. Text is modified UTF-8.
// Each function throws FormatFault or Error, and has then at most added constants.
namespace classload::vm {

/// Throws Error if there is none.
RawMember& existingMember(EditedClass& edited, std::string_view name, std::string_view descriptor);
MethodShape shapeOf(const EditedClass& edited, std::string_view name, std::string_view descriptor, unsigned flags);

void setClassFlags(EditedClass& edited, unsigned flags);
void setMemberFlags(EditedClass& edited, std::string_view name, std::string_view descriptor, unsigned flags);
void addInterface(EditedClass& edited, std::string_view name);
void addField(EditedClass& edited, std::string_view name, std::string_view descriptor, unsigned flags);
void addMethod(EditedClass& edited, std::string_view name, std::string_view descriptor, std::string_view code,
               unsigned flags);
void removeMember(EditedClass& edited, std::string_view name, std::string_view descriptor);

}  // namespace classload::vm
