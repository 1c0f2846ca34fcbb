#include "jdk/layers/module_reference.hpp"

#include "base/url.hpp"
#include "jdk/java_values.hpp"
#include "jdk/layers/layer_objects.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kDescriptor = "java/lang/module/ModuleDescriptor";

Ref newAutomaticDescriptor(Thread& thread, const ModuleDeclaration& declared) {
  Ref builder = callStatic<Ref>(thread, kDescriptor, "newAutomaticModule", {}, internedString(thread, declared.name));
  if (!declared.version.empty()) {
    callVirtual<Ref>(thread, builder, "version", "(Ljava/lang/String;)Ljava/lang/module/ModuleDescriptor$Builder;",
                     newString(thread, declared.version));
  }
  if (!declared.mainClass.empty()) {
    callVirtual<Ref>(thread, builder, "mainClass", {}, dottedString(thread, declared.mainClass));
  }
  for (const ModuleProvides& provided : declared.provides) {
    std::vector<Ref> providers;
    providers.reserve(provided.providers.size());
    for (const std::string_view provider : provided.providers) providers.push_back(dottedString(thread, provider));
    callVirtual<Ref>(thread, builder, "provides",
                     "(Ljava/lang/String;Ljava/util/List;)Ljava/lang/module/ModuleDescriptor$Builder;",
                     dottedString(thread, provided.service), newListOf(thread, providers));
  }
  return callVirtual<Ref>(thread, builder, "build", {});
}

Ref readDescriptor(Thread& thread, const Bytes& moduleInfo) {
  Ref buffer = callStatic<Ref>(thread, "java/nio/ByteBuffer", "wrap", "([B)Ljava/nio/ByteBuffer;",
                               newByteArray(thread, moduleInfo.span()));
  return callStatic<Ref>(thread, kDescriptor, "read", "(Ljava/nio/ByteBuffer;)Ljava/lang/module/ModuleDescriptor;",
                         buffer);
}

/// Its packages are those that were found in C++, which the module-info need not list.
Ref newDescriptor(Thread& thread, const FoundModule& found) {
  const ModuleDeclaration& declared = found.declared;
  Ref descriptor =
      declared.isAutomatic ? newAutomaticDescriptor(thread, declared) : readDescriptor(thread, declared.file);
  std::set<std::string_view> names(declared.packages.begin(), declared.packages.end());
  if (found.isInImage()) {
    for (const std::string_view package : ModuleInfo(declared.file).packages()) names.insert(package);
    for (const ModuleExports& exported : declared.exports) names.insert(exported.package);
  }
  std::vector<Ref> packages;
  packages.reserve(names.size());
  for (const std::string_view name : names) packages.push_back(dottedString(thread, name));
  setField(descriptor, "packages", newSetOf(thread, packages));
  return descriptor;
}

/// A reference must have one, even if the host's source has no URL.
Ref locationOf(Thread& thread, const FoundModule& found) {
  Ref uri = parseUri(thread, found.isInImage() ? found.location : found.element->url);
  return uri != nullptr ? uri : parseUri(thread, "classload:/" + encodeUrlPath(found.declared.name));
}

}  // namespace

Ref parseUri(Thread& thread, std::string url) {
  constexpr std::string_view kFile = "file:/";
  if (url.starts_with(kFile)) url.insert(kFile.size(), "//");
  try {
    return url.empty() ? nullptr : callStatic<Ref>(thread, "java/net/URI", "create", {}, newString(thread, url));
  } catch (const JavaException& error) {
    if (error.javaType() != "java.lang.IllegalArgumentException") throw;
    return nullptr;
  }
}

Ref referenceOf(Thread& thread, const ResolvedModule& module, Ref imageFinder) {
  if (!module.found->contents) {
    Ref optional = callVirtual<Ref>(thread, imageFinder, "find", {}, internedString(thread, module.name()));
    return callVirtual<Ref>(thread, optional, "get", {});
  }
  return construct(thread, "jdk/internal/module/ModuleReferenceImpl", {}, newDescriptor(thread, *module.found),
                   locationOf(thread, *module.found), newModuleReader(thread, *module.defined), nullptr, nullptr,
                   nullptr, nullptr, nullptr);
}

}  // namespace classload::vm
