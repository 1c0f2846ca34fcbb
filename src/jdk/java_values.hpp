#pragma once

#include <span>
#include <string>
#include <string_view>

#include "jdk/reflect/java_arrays.hpp"
#include "runtime/thread.hpp"

// Small conversions that natives share.
namespace classload::vm {

/// `type` is a descriptor letter.
Ref newPrimitiveArray(Thread& thread, char type, std::size_t length);
Ref newByteArray(Thread& thread, std::span<const std::uint8_t> content);
Ref newStringArray(Thread& thread, std::span<const std::string> utf8);

/// "a/b/C" in modified UTF-8 for the String "a.b.C". Throws NullPointerException.
std::string internalNameOf(Ref string);
/// The reverse, interned.
Ref dottedString(Thread& thread, std::string_view internalName);

}  // namespace classload::vm
