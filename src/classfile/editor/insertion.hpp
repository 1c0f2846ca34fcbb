#pragma once

#include <classload/class_editor.hpp>

#include "classfile/editor/edited_class.hpp"

namespace classload::vm {

/// The body of the Code attribute of `method`, which is now `body`, with `insertion` around it.
/// Throws FormatFault and Error.
ByteWriter codeWithInsertion(EditedClass& edited, const MethodShape& method, ByteSpan body,
                             const ClassEditor::Insertion& insertion);

}  // namespace classload::vm
