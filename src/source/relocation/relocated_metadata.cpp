#include "source/relocation/relocated_metadata.hpp"

#include <classload/errors.hpp>

#include "base/ascii.hpp"
#include "source/jar/manifest.hpp"

namespace classload::vm {
namespace {

bool namesEntryClass(std::string_view attribute) {
  const auto names = {"Main-Class", "Start-Class", "Premain-Class", "Agent-Class", "Launcher-Agent-Class"};
  return std::ranges::any_of(names, [&](const char* name) { return equalsIgnoringCase(attribute, name); });
}

/// The JAR specification limits a line to 72 bytes. The next one starts with a blank.
void appendManifestLine(std::string& out, std::string_view name, std::string_view value) {
  constexpr std::size_t kBytesInLine = 71;
  const std::string line = concat(name, ": ", value);
  for (std::size_t at = 0; at < line.size(); at += kBytesInLine) {
    out += concat(at == 0 ? "" : " ", std::string_view(line).substr(at, kBytesInLine), "\r\n");
  }
}

Bytes rewriteManifest(const Manifest& manifest, const Relocator& relocator) {
  bool hasChanged = false;
  std::string out;
  for (const auto& [name, value] : manifest.main().attributes) {
    const auto moved = namesEntryClass(name) ? relocator.dottedName(dotted(trimmed(value))) : std::nullopt;
    hasChanged = hasChanged || moved;
    appendManifestLine(out, name, moved.value_or(value));
  }
  out += "\r\n";
  for (const auto& [path, section] : manifest.sections()) {
    std::string attributes;
    for (const auto& [name, value] : section.attributes) {
      const bool isDigest = endsIgnoringCase(name, "-Digest");
      hasChanged = hasChanged || isDigest;
      if (!isDigest && !equalsIgnoringCase(name, "Name")) appendManifestLine(attributes, name, value);
    }
    if (attributes.empty()) continue;
    const std::optional<std::string> moved = relocator.resource(path);
    hasChanged = hasChanged || moved;
    appendManifestLine(out, "Name", moved.value_or(path));
    out.append(attributes).append("\r\n");
  }
  return hasChanged ? Bytes::copyOf(out) : manifest.content();
}

}  // namespace

Bytes relocatedManifest(Bytes content, const Relocator& relocator) {
  try {
    return rewriteManifest(Manifest(content, ""), relocator);
  } catch (const SourceError&) {  // whoever reads it reports that, as for the original
    return content;
  }
}

Bytes relocatedServiceFile(const Bytes& content, const Relocator& relocator) {
  std::string out;
  for (std::string_view rest = content.text(); !rest.empty();) {
    const std::string_view line = rest.substr(0, std::min(rest.find_first_of("\r\n"), rest.size() - 1) + 1);
    const std::size_t indent = std::min(line.find_first_not_of(" \t"), line.size());
    const std::optional<std::string> moved = relocator.dottedName(line.substr(indent));
    out += moved ? concat(line.substr(0, indent), *moved) : std::string(line);
    rest.remove_prefix(line.size());
  }
  return Bytes::copyOf(out);
}

}  // namespace classload::vm
