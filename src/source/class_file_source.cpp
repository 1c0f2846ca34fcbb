#include <classload/sources.hpp>

#include "classfile/declared_name.hpp"
#include "classfile/modified_utf8.hpp"

namespace classload {
namespace {

std::string declaredName(const Bytes& content, const std::string& location) {
  try {
    return vm::modifiedToUtf8(vm::declaredNameOf(content, location));
  } catch (const LinkageError& error) {
    throw UnusableLocation(location, error.message());
  }
}

}  // namespace

ClassFileSource::ClassFileSource(Bytes content, std::string location)
    : content_(std::move(content)),
      location_(std::move(location)),
      path_(declaredName(content_, location_) + ".class") {}

std::optional<Bytes> ClassFileSource::read(std::string_view path) const {
  if (path != path_) return std::nullopt;
  return content_;
}

std::shared_ptr<const ByteSource> openBytes(Bytes content, std::string location) {
  if (content.text().starts_with("\xCA\xFE\xBA\xBE")) {
    return std::make_shared<ClassFileSource>(std::move(content), std::move(location));
  }
  return std::make_shared<JarSource>(std::move(content), std::move(location));
}

}  // namespace classload
