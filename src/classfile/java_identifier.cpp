#include "classfile/java_identifier.hpp"

#include <algorithm>
#include <span>

namespace classload::vm {
namespace {

// Each table lists the code points at which the answer changes, starting from "no" (Unicode 13, as in Java 17).
#include "classfile/java_identifier_tables.inc"

bool isIn(std::span<const char32_t> changes, char32_t letter) {
  return (std::upper_bound(changes.begin(), changes.end(), letter) - changes.begin()) % 2 == 1;
}

}  // namespace

bool isUnicodeIdentifierStart(char32_t letter) { return isIn(kStartChanges, letter); }
bool isUnicodeIdentifierPart(char32_t letter) { return isIn(kStartChanges, letter) || isIn(kOnlyPartChanges, letter); }

}  // namespace classload::vm
