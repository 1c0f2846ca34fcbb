#include "jdk/first_use/first_use.hpp"
#include "jdk/jdk.hpp"
#include "runtime/fields.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

bool isSearchForCipher(const Thread& thread) {
  const RuntimeClass* searcher = nullptr;
  thread.walkFrames([&](const FrameInfo& frame) {
    searcher = frame.method->owner;
    return searcher->isJdkCode && searcher->name.starts_with("sun/security/jca/ProviderList");
  });
  return searcher != nullptr && searcher->isJdkCode && searcher->name == "javax/crypto/Cipher";
}

/// These come before SunJCE, and have no cipher unless a program has got hold of them and added one. SUN has none
/// either, but it reads properties as it starts, so that must happen at the same moment as under `java`.
bool isUnstartedWithoutCiphers(Thread& thread, Ref config) {
  if (getField(thread, config, "provider") != nullptr) return false;
  const std::string name = toUtf8(getField(thread, config, "provName"));
  return name == "SunRsaSign" || name == "SunEC" || name == "SunJSSE";
}

/// Cipher.getInstance starts each provider in turn to ask it, and SunEC alone builds dozens of curves.
Ref providerAt(Thread& thread, const NativeCall& call, Ref list, std::int32_t index) {
  Ref configs = getField(thread, list, "configs");
  const bool mayPassOver = isTestedVersion(Jdk::of(thread).version()) && index >= 0 && index < configs->length() &&
                           isUnstartedWithoutCiphers(thread, thread.keep(configs->element<Ref>(index))) &&
                           isSearchForCipher(thread);
  return mayPassOver ? getStatic(thread, list->type(), "EMPTY_PROVIDER") : call.finishInBytecode(thread).as<Ref>();
}

}  // namespace

void addProviderPatches(NativeTable& natives) {
  natives.add("sun/security/jca/ProviderList", {{"getProvider(I)Ljava/security/Provider;", patch<providerAt>}});
}

}  // namespace classload::vm
