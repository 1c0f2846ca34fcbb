#include "source/path/path_element.hpp"

#include "base/text.hpp"
#include "base/url.hpp"

namespace classload::vm {

std::string FoundFile::url() const {
  const std::string& base = element->url;
  // A folder has a file at "./a" too, and itself at ".".
  if (base.ends_with('/')) return base + withoutDotSegments(concat('/', encodeUrlPath(entry))).substr(1);
  if (base.empty() || !element->isArchive) return base;
  return concat("jar:", base, "!/", encodeUrlPath(entry));
}

}  // namespace classload::vm
