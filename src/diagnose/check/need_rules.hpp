#pragma once

#include <classload/check.hpp>

#include "classfile/class_file.hpp"

// Which members of the JDK need something that a default Runtime does not give.
namespace classload::vm {

struct Need {
  FindingKind kind;
  std::string_view subject;
  std::string_view hint;
};

inline constexpr Need kNativeMethods{FindingKind::NeedsComponent, "native methods",
                                     "load their library through classload::jni, or implement them with bindNative"};

/// "Unsupported", "NeedsComponent" or "NeedsPermission".
std::string_view titleOf(const Need& need);

/// `owner` is the internal name of the JDK's class that declares the member.
std::vector<const Need*> needsOf(std::string_view owner, const NameAndType& member);

}  // namespace classload::vm
