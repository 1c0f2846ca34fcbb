#pragma once

#include <cstdint>
#include <vector>

#include "classfile/class_file.hpp"

namespace classload::vm {

/// The entries of an InnerClasses attribute (JVMS 4.7.6) whose count is at `table`, with their flags normalized.
std::vector<InnerClass> readInnerClasses(const std::uint8_t* table, std::uint16_t majorVersion);

enum class InnerClassesVerdict : std::uint8_t {
  Sound,
  Ignored,    // a class encloses itself or has two different entries
  Duplicate,  // a format error
};

/// As in HotSpot, the first entry that has a fault decides.
InnerClassesVerdict judgeInnerClasses(const std::vector<InnerClass>& entries, const ClassFile& file);

}  // namespace classload::vm
