#include "source/jar/jar_metadata.hpp"

#include <classload/sources.hpp>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "source/jar/encrypted_jar.hpp"
#include "source/jar/manifest.hpp"

namespace classload::vm {
namespace {

bool isJarMetadata(std::string_view name) {
  if (name == kEncryptionHeaderPath || name.ends_with("-INF/classpath.idx")) return true;
  if (!equalsIgnoringCase(packageOf(name), "META-INF")) return false;
  const auto endings = {"/MANIFEST.MF", "/INDEX.LIST", ".SF", ".RSA", ".DSA", ".EC"};
  return std::any_of(endings.begin(), endings.end(), [&](const char* end) { return endsIgnoringCase(name, end); });
}

}  // namespace

void checkMetadataSize(std::string_view location, std::string_view name, std::uint64_t size, std::uint64_t limit) {
  if (size <= limit || !isJarMetadata(name)) return;
  const std::string reason =
      concat(name, " has ", size, " bytes, over the limit of ", limit, " that jdk.jar.maxSignatureFileSize sets");
  if (equalsIgnoringCase(name, kManifestPath)) throw UnusableLocation(location, reason);
  throw SourceError(concat("cannot read ", location, ": ", reason));
}

}  // namespace classload::vm
