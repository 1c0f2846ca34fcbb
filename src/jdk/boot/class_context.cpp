#include "jdk/boot/class_context.hpp"

#include "jdk/boot/boot_natives.hpp"
#include "jdk/boot/module_objects.hpp"
#include "jdk/boot/resource_urls.hpp"
#include "jdk/boot/start_up.hpp"
#include "jdk/security/code_signers.hpp"
#include "loader/definition.hpp"
#include "loader/loading.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"

namespace classload::vm {
namespace {

/// A field of a mirror that HotSpot fills when it defines the class, and we when it is first asked for.
Ref lazyField(Ref mirror, std::string_view name, FunctionRef<Ref()> make) {
  const std::uint32_t offset = fieldOf(mirror->type(), name).offset;
  if (Ref known = mirror->load<Ref>(offset)) return known;
  Ref made = make();
  storeField(mirror, offset, made);
  return made;
}

Ref classLoader(Thread& thread, Ref mirror) { return Jdk::of(thread).loaderObject(thread, classOf(mirror).loader()); }

/// For the methods that read Class.classLoader themselves.
Slot withClassLoader(Thread& thread, const NativeCall& call, Ref mirror) {
  lazyField(mirror, "classLoader", [&] { return classLoader(thread, mirror); });
  return call.finishInBytecode(thread);
}

Ref module(Thread& thread, Ref mirror) {
  return lazyField(mirror, "module", [&] { return objectOfModule(thread, moduleOf(classOf(mirror))); });
}

Ref protectionDomain(Thread& thread, Ref mirror) { return protectionDomainOf(thread, classOf(mirror)); }

/// Since JDK 24 the domain is a field, which getProtectionDomain() reads.
Slot withProtectionDomain(Thread& thread, const NativeCall& call, Ref mirror) {
  if (mirror->type().findField("protectionDomain") != nullptr) {
    lazyField(mirror, "protectionDomain", [&] { return protectionDomain(thread, mirror); });
  }
  return call.finishInBytecode(thread);
}

Ref signers(Thread& thread, Ref mirror) { return signersOf(thread, classOf(mirror)); }

void setSigners(Thread& thread, Ref mirror, Ref array) {
  const RuntimeClass& type = classOf(mirror);
  if (!type.isPrimitive() && !type.isArray()) StartUp::of(thread).ties.setSigners(type, array);
}

/// In a class's origin, null means that the domain is still to be made. This object means that there is none.
Ref noDomainMark(Thread& thread) { return mirrorOf(thread, bootClass(thread, "java/lang/Object")); }

Ref codeSignersFor(Thread& thread, Loader& loader, const SignerList& signers) {
  if (signers.empty()) return nullptr;
  ClassTies& ties = StartUp::of(thread).ties;
  if (Ref known = ties.codeSignersOf(loader, signers)) return known;
  Ref made = newCodeSigners(thread, signers);
  if (made != nullptr) ties.setCodeSigners(loader, signers, made);
  return made;
}

Ref newCodeSource(Thread& thread, Loader& loader, const ClassOrigin& origin) {
  Ref location = origin.url.empty() ? nullptr : parseUrl(thread, origin.url);
  return construct(thread, "java/security/CodeSource", "(Ljava/net/URL;[Ljava/security/CodeSigner;)V", location,
                   codeSignersFor(thread, loader, origin.signers));
}

/// A loader in C++ is a SecureClassLoader to Java, which keeps one domain for each code source.
Ref domainOfCodeSource(Thread& thread, Loader& loader, const ClassOrigin& origin) {
  const ExemptScope exempt(thread);
  RuntimeMethod& cached = methodOf(bootClass(thread, "java/security/SecureClassLoader"), "getProtectionDomain");
  return call<Ref>(thread, cached, loader.object(), newCodeSource(thread, loader, origin));
}

}  // namespace

Ref moduleObjectOf(Thread& thread, RuntimeClass& type) { return module(thread, mirrorOf(thread, type)); }

Ref domainForOrigin(Thread& thread, Ref given) { return given != nullptr ? given : noDomainMark(thread); }

Ref protectionDomainOf(Thread& thread, RuntimeClass& type) {
  if (type.isArray() || type.isPrimitive()) return nullptr;
  return protectionDomainFor(thread, type.loader(), *type.origin);
}

Ref protectionDomainFor(Thread& thread, Loader& loader, const ClassOrigin& origin) {
  if (origin.protectionDomain == noDomainMark(thread)) return nullptr;
  if (origin.protectionDomain != nullptr || loader.isBootstrap()) return origin.protectionDomain;
  Ref object = Jdk::of(thread).loaderObject(thread, loader);
  if (loader.kind() == LoaderKind::Java) return getField(thread, object, "defaultDomain");
  return domainOfCodeSource(thread, loader, origin);
}

Ref signersOf(Thread& thread, RuntimeClass& type) {
  if (Ref array = StartUp::of(thread).ties.signersOf(type)) return thread.shallowCopy(array);
  const ClassOrigin& origin = *type.origin;
  // A lambda and an array share the origin of a signed class, but only its domain is theirs too.
  if (origin.signers.empty() || type.isHidden || type.isArray() || type.loader().isBootstrap()) return nullptr;
  const ExemptScope exempt(thread);
  return callVirtual<Ref>(thread, newCodeSource(thread, type.loader(), origin), "getCertificates", {});
}

void addClassContextNatives(NativeTable& natives) {
  // A mirror's loader, module and domain are made when first asked for, so the methods that read them are patched.
  natives.add("java/lang/Class", {{"getClassLoader", patch<classLoader>},
                                  {"getClassLoader0", patch<classLoader>},
                                  {"getPackage", patch<withClassLoader>},
                                  {"getResource", patch<withClassLoader>},
                                  {"getResourceAsStream", patch<withClassLoader>},
                                  {"getModule", patch<module>},
                                  {"getProtectionDomain", patch<withProtectionDomain>},
                                  {"getProtectionDomain0", native<protectionDomain>, upTo(21)},
                                  {"getSigners", native<signers>, upTo(21)},
                                  {"getSigners", patch<signers>, since(25)},
                                  {"setSigners", native<setSigners>, upTo(21)},
                                  {"setSigners", patch<setSigners>, since(25)}});
}

}  // namespace classload::vm
