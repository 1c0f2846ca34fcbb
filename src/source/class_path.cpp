#include <classload/class_path.hpp>
#include <classload/errors.hpp>

#include "source/ascii.hpp"
#include "source/location_rules.hpp"
#include "source/wildcard.hpp"

namespace classload {

Location::Location(const char* text) {
  if (text == nullptr) throw Error("a Location cannot be made from a null pointer");
  text_ = text;
}

void Location::nameAfterSource() {
  if (!source_) throw Error("a Location cannot be made from a null source");
  text_ = source_->location();
}

ClassPath ClassPath::parse(std::string_view text) {
  ClassPath path;
  for (const std::string_view part : vm::splitAtAny(text, ":")) {
    const std::string element(part);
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
