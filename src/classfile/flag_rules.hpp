#pragma once

#include <cstdint>
#include <string>

#include "classfile/access_flags.hpp"

// Which access flags go together (JVMS 4.1, 4.5 and 4.6). Old versions get the leeway that HotSpot gives them.
namespace classload::vm {

/// The flags that count: undefined bits are dropped, and an interface before version 50 is made abstract.
AccessFlags normalizeClassFlags(std::uint16_t bits, std::uint16_t majorVersion);
AccessFlags normalizeInnerClassFlags(std::uint16_t bits, std::uint16_t majorVersion);
AccessFlags normalizeFieldFlags(std::uint16_t bits);
AccessFlags normalizeMethodFlags(std::uint16_t bits);
AccessFlags normalizeInitializerFlags(std::uint16_t bits, std::uint16_t majorVersion);

bool areLegalClassFlags(AccessFlags flags, std::uint16_t majorVersion);
bool areLegalFieldFlags(AccessFlags flags, bool inInterface, std::uint16_t majorVersion);
bool areLegalConstructorFlags(AccessFlags flags, std::uint16_t majorVersion);
bool areLegalMethodFlags(AccessFlags flags, bool inInterface, std::uint16_t majorVersion);

/// Such as "0x0421".
std::string hexOf(AccessFlags flags);

}  // namespace classload::vm
