// The reader of the JDK's image. Any input must give its files or a typed error.
#include "source/jdk/jimage.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <classload/errors.hpp>

#include <system_error>

namespace {

void readAll(const classload::vm::Jimage& image) {
  constexpr std::size_t kMostReads = 32;
  const auto entries = image.list();
  for (const auto& [module, path] : std::span(entries).first(std::min(entries.size(), kMostReads))) {
    // Copying touches each byte, so that a view past the mapping's end shows.
    if (const auto content = image.read(module, path)) std::string(content->text()).clear();
    image.moduleOf(std::string_view(path).substr(0, path.rfind('/')));
  }
  image.modules();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const int file = memfd_create("modules", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) != static_cast<ssize_t>(size)) {
    throw std::system_error(errno, std::generic_category());
  }
  try {
    readAll(classload::vm::Jimage("/proc/self/fd/" + std::to_string(file)));
  } catch (const classload::SourceError&) {
  } catch (const classload::ClassFormatError&) {  // a class file over the limit
  }
  return 0;
}
