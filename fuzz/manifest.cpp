// The manifest parser. Any input must parse or get a SourceError.
#include "source/jar/manifest.hpp"

#include "sandpit.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    const classload::vm::Manifest manifest(classload::fuzz::copyOf({data, size}), "fuzzed.jar");
    manifest.mainClass();
    manifest.classPath();
    manifest.isMultiRelease();
    for (const auto& [name, section] : manifest.sections()) {
      manifest.seals(std::string_view(name).substr(0, name.rfind('/')));
      section.get("SHA-256-Digest");
    }
  } catch (const classload::SourceError&) {
  }
  return 0;
}
