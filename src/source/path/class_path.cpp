#include <classload/class_path.hpp>
#include <classload/errors.hpp>

#include "base/ascii.hpp"
#include "base/url.hpp"
#include "source/credentials.hpp"
#include "source/file.hpp"
#include "source/path/location_rules.hpp"
#include "source/path/wildcard.hpp"

namespace classload {

namespace {

/// The length of the first element of a `-cp` path. A URL has no place there, but is kept in one piece: cut at its
/// colons, it would show its password as a file name.
std::size_t firstElementLength(std::string_view path) {
  const std::string_view scheme = vm::schemeOf(path);
  if (!vm::isWebUrl(path) || vm::pathExists(std::string(scheme))) return path.find(':');
  std::size_t end = path.find(':', path.find('/', scheme.size() + std::string_view("://").size()));
  // A query may have colons too, as in a time of day. What follows one is its own element only if there is such a file.
  while (end != std::string_view::npos && path.find('?') < end) {
    const std::size_t next = path.find(':', end + 1);
    const std::string piece(path.substr(end + 1, next - end - 1));
    if (piece.empty() || vm::pathExists(piece) || vm::isWildcard(piece)) break;
    end = next;
  }
  return end;
}

}  // namespace

Location::Location(std::string text) : given_(std::move(text)), text_(vm::withoutCredentials(given_)) {}

Location::Location(const char* text)
    : Location(text != nullptr ? std::string(text) : throw Error("a Location cannot be made from a null pointer")) {}

void Location::nameAfterSource() {
  if (!source_) throw Error("a Location cannot be made from a null source");
  given_ = source_->location();
  text_ = vm::withoutCredentials(given_);
}

ClassPath ClassPath::parse(std::string_view text) {
  ClassPath path;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = firstElementLength(text);
    const std::string element(text.substr(0, end));
    std::vector<std::string> files;
    if (vm::isWildcard(element)) files = vm::expandWildcard(element);
    if (files.empty()) files.push_back(element);
    for (std::string& file : files) path.add(vm::LocationAccess::make(std::move(file), vm::LocationRules::Java));
  }
  return path;
}

ClassPath& ClassPath::add(Location location) {
  locations_.push_back(std::move(location));
  return *this;
}

ClassPath ClassPath::with(SourceHook hook) const {
  ClassPath extended = *this;
  extended.hooks_.push_back(std::move(hook));
  return extended;
}

std::string ClassPath::text() const {
  std::string joined;
  for (const Location& location : locations_) joined.append(location.text()).append(":");
  if (!joined.empty()) joined.pop_back();
  return joined;
}

}  // namespace classload
