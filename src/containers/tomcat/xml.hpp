#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace classload::vm {

/// An element of an XML document. All is in UTF-8.
struct XmlElement {
  std::string name;
  std::map<std::string, std::string> attributes{};
  std::vector<XmlElement> children{};
  /// The text directly within it, without the blanks at either end.
  std::string text{};

  std::optional<std::string> attribute(const std::string& key) const;
  std::vector<const XmlElement*> childrenNamed(std::string_view childName) const;
  /// The text of the first child of that name; empty if there is none.
  std::string textOf(std::string_view childName) const;
};

/// Throws Error if a document of `size` bytes is over the limit. Call it before the document is read.
void checkXmlSize(const std::string& location, std::uint64_t size);

/// The root of a document, in whichever encoding it declares. Throws Error, which names `location` and the line, if it
/// is malformed. It may take in other files as entities only if `mayInclude` is set, and `location` is then its path.
XmlElement parseXml(std::string_view content, const std::string& location, bool mayInclude);

}  // namespace classload::vm
