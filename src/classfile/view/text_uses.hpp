#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "classfile/view/raw_class.hpp"

// Where a class file uses each Utf8 constant, and as what. One constant may serve as a class's name, as a field's name
// and as a string, all at once.
namespace classload::vm {

enum class TextRole : std::uint8_t {
  ClassName,  ///< an internal name, or an array's descriptor
  Descriptor,
  Signature,
  PackageName,
  String,  ///< a string constant, or the value of an annotation
  Other,   ///< names no class: the name of a member, an attribute, a module or a source file
};

struct TextUse {
  std::uint32_t offset;  ///< of the index in the file
  std::uint16_t index;
  TextRole role;
};

struct TextUses {
  std::vector<TextUse> uses;
  /// False if an attribute was not understood, and so may use any constant.
  bool isComplete = true;
};

/// The uses in `file.bytes`. Throws FormatFault.
TextUses findTextUses(const RawClass& file);

/// The internal names of classes in a ClassName, a Descriptor or a Signature, as views into `text`, in order.
/// No format check covers signatures, so `text` may be anything.
std::vector<std::string_view> classNamesIn(std::string_view text, TextRole role);

}  // namespace classload::vm
