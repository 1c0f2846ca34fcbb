#pragma once

#include <classload/class_view.hpp>

#include "classfile/editor/edited_class.hpp"

namespace classload::vm {

/// As ClassEditor::redirectCalls. Throws FormatFault and Error, and has then at most added constants.
void redirectCalls(EditedClass& edited, const MemberReference& from, const MemberReference& to);

}  // namespace classload::vm
