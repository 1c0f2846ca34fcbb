#include "loader/package_rules.hpp"

#include "classfile/modified_utf8.hpp"
#include "loader/error_facts.hpp"
#include "loader/modules.hpp"

namespace classload::vm {
namespace {

bool seals(const ClassOrigin& origin, const Package& package) {
  return origin.manifest && origin.manifest->seals(modifiedToUtf8(package.name));
}

const std::string& sourceLocationOf(const ClassOrigin& origin) {
  return origin.sourceLocation.empty() ? origin.location : origin.sourceLocation;
}

bool isSameSource(const ClassOrigin& one, const ClassOrigin& other) {
  // Two elements may be shown alike, as URLs that differ only in their queries are.
  if (one.element && other.element) return one.element->ordinal == other.element->ordinal;
  if (!one.url.empty() && !other.url.empty()) return one.url == other.url;
  if (!one.sourceLocation.empty() && !other.sourceLocation.empty()) return one.sourceLocation == other.sourceLocation;
  return one.location == other.location || sourceLocationOf(one) == sourceLocationOf(other);
}

std::string_view placeForErrors(const ClassOrigin& origin) {
  const std::string& place = sourceLocationOf(origin).empty() ? origin.url : sourceLocationOf(origin);
  return place.empty() ? std::string_view("bytes of no known source") : place;
}

/// All classes of a sealed package come from one jar. As with ClassLoader.defineClass, one that claims no source at
/// all, such as a generated class, may join them.
void checkSeal(const Loader& loader, const Package& package, const ClassOrigin& first, const ClassOrigin& origin) {
  const bool claimsSource = !origin.location.empty() || !origin.url.empty() || origin.manifest;
  if (package.name.empty() || !claimsSource || isSameSource(first, origin)) return;
  const bool wasSealed = seals(first, package);
  if (!wasSealed && !seals(origin, package)) return;

  const std::string name = binaryName(package.name);
  const std::string problem =
      wasSealed ? concat("package ", name, " is sealed")
                : concat("can't seal package ", name, loader.isBuiltIn() ? ": already defined" : ": already loaded");
  throw SecurityException("sealing violation: " + problem,
                          concat("loader \"", loader.name(), "\" has the package from ", placeForErrors(first),
                                 ", and this class is in ", placeForErrors(origin)));
}

/// As ClassLoader.checkCerts.
void checkSigners(const Loader& loader, std::string_view name, const ClassOrigin& first, const ClassOrigin& origin) {
  if (first.signers == origin.signers) return;
  const auto describe = [](const ClassOrigin& each) {
    return concat(placeForErrors(each), each.signers.empty() ? " (unsigned)" : " (signed)");
  };
  throwWithFacts(
      SecurityException(concat("class \"", binaryName(name),
                               "\"'s signer information does not match signer information of other classes in the "
                               "same package"),
                        concat("loader \"", loader.name(), "\" has the package from ", describe(first),
                               ", and this class is in ", describe(origin))),
      {.faultyClass = binaryName(name)});
}

}  // namespace

void joinPackage(Loader& loader, std::string_view name, const ClassOrigin& origin) {
  Package& package = packageIn(loader, packageOf(name));
  const ClassOrigin* first = nullptr;
  if (package.firstOrigin.compare_exchange_strong(first, &origin) || loader.isBootstrap()) return;
  if (!moduleOf(package).isNamed()) checkSeal(loader, package, *first, origin);
  checkSigners(loader, name, *first, origin);
}

void joinPackageWithCopy(Loader& loader, std::string_view name, const ClassOrigin& origin) {
  const bool mayBeFirst = packageIn(loader, packageOf(name)).firstOrigin.load() == nullptr;
  joinPackage(loader, name, mayBeFirst ? loader.space().arena().make<ClassOrigin>(origin) : origin);
}

}  // namespace classload::vm
