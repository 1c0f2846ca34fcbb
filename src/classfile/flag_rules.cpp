#include "classfile/flag_rules.hpp"

#include "classfile/versions.hpp"

namespace classload::vm {
namespace {

using namespace acc;
using namespace version;

constexpr unsigned kVisibility = kPublic | kPrivate | kProtected;

AccessFlags flagsOf(unsigned bits) { return {static_cast<std::uint16_t>(bits)}; }

bool hasAll(AccessFlags flags, unsigned wanted) { return (flags.bits & wanted) == wanted; }

bool hasOneVisibilityAtMost(AccessFlags flags) {
  const unsigned visibility = flags.bits & kVisibility;
  return (visibility & (visibility - 1)) == 0;
}

/// ACC_STRICT has no meaning from Java 17 on.
unsigned strictIn(std::uint16_t majorVersion) { return majorVersion < kJava17 ? kStrict : 0; }

bool areLegalInterfaceMethodFlags(AccessFlags flags, std::uint16_t majorVersion) {
  if (majorVersion >= kJava8) {
    return flags.isPublic() != flags.isPrivate() && !flags.has(kProtected | kFinal | kNative | kSynchronized) &&
           !(flags.isAbstract() && flags.has(kPrivate | kStatic | strictIn(majorVersion)));
  }
  if (majorVersion >= kJava5 && flags.has(kPrivate | kProtected | kSynchronized | kStrict)) return false;
  return hasAll(flags, kPublic | kAbstract) && !flags.has(kStatic | kFinal | kNative);
}

}  // namespace

AccessFlags normalizeClassFlags(std::uint16_t bits, std::uint16_t majorVersion) {
  unsigned kept = bits & (kPublic | kFinal | kSuper | kInterface | kAbstract | kSynthetic | kAnnotation | kEnum);
  if (majorVersion >= kJava9) kept |= bits & kModule;
  if (majorVersion < kJava6 && (bits & kInterface) != 0) kept |= kAbstract;
  return flagsOf(kept);
}

AccessFlags normalizeInnerClassFlags(std::uint16_t bits, std::uint16_t majorVersion) {
  return flagsOf(normalizeClassFlags(bits, majorVersion).bits | (bits & (kPrivate | kProtected | kStatic)));
}

AccessFlags normalizeFieldFlags(std::uint16_t bits) {
  return flagsOf(bits & (kVisibility | kStatic | kFinal | kVolatile | kTransient | kSynthetic | kEnum));
}

AccessFlags normalizeMethodFlags(std::uint16_t bits) {
  return flagsOf(bits & ~(kInterface | kAnnotation | kEnum | kModule));
}

AccessFlags normalizeInitializerFlags(std::uint16_t bits, std::uint16_t majorVersion) {
  return flagsOf(majorVersion < kJava7 ? kStatic : bits & (kStatic | strictIn(majorVersion)));
}

bool areLegalClassFlags(AccessFlags flags, std::uint16_t majorVersion) {
  if (hasAll(flags, kAbstract | kFinal) || (flags.isInterface() && !flags.isAbstract())) return false;
  return majorVersion < kJava5 || !flags.has(flags.isInterface() ? kSuper | kEnum : kAnnotation);
}

bool areLegalFieldFlags(AccessFlags flags, bool inInterface, std::uint16_t majorVersion) {
  if (!hasOneVisibilityAtMost(flags) || hasAll(flags, kFinal | kVolatile)) return false;
  return !inInterface ||
         (hasAll(flags, kPublic | kStatic | kFinal) && !flags.has(kTransient | (majorVersion >= kJava5 ? kEnum : 0)));
}

bool areLegalConstructorFlags(AccessFlags flags, std::uint16_t majorVersion) {
  return hasOneVisibilityAtMost(flags) &&
         !flags.has(kStatic | kFinal | kSynchronized | kNative | kAbstract | (majorVersion >= kJava5 ? kBridge : 0));
}

bool areLegalMethodFlags(AccessFlags flags, bool inInterface, std::uint16_t majorVersion) {
  if (inInterface) return areLegalInterfaceMethodFlags(flags, majorVersion);
  const unsigned needsBody =
      kFinal | kNative | kPrivate | kStatic | (majorVersion >= kJava5 ? kSynchronized | strictIn(majorVersion) : 0);
  return hasOneVisibilityAtMost(flags) && !(flags.isAbstract() && flags.has(needsBody));
}

std::string hexOf(AccessFlags flags) {
  std::string text = "0x";
  for (int shift = 12; shift >= 0; shift -= 4) text += "0123456789ABCDEF"[flags.bits >> shift & 0xF];
  return text;
}

}  // namespace classload::vm
