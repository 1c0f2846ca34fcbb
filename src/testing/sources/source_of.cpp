#include <classload/testing/sources.hpp>

namespace classload::testing {

std::shared_ptr<MemorySource> sourceOf(const std::vector<ClassBuilder>& classes, std::string location) {
  MemorySource::Files files;
  for (const ClassBuilder& each : classes) files.insert_or_assign(classFilePath(each.name()), each.build());
  return std::make_shared<MemorySource>(std::move(files), std::move(location));
}

}  // namespace classload::testing
