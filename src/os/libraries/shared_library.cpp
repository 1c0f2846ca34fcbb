#include "os/libraries/shared_library.hpp"

#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstring>
#include <memory>
#include <optional>
#include <stdexcept>

#include "os/descriptor.hpp"

namespace classload::os {
namespace {

/// Reads the records of an ELF file, and trusts none of its offsets.
class ElfFile {
 public:
  explicit ElfFile(const std::string& path) : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {}

  template <class Record>
  std::optional<Record> read(std::uint64_t offset) const {
    Record record{};
    if (pread(descriptor_.get(), &record, sizeof record, static_cast<off_t>(offset)) != sizeof record)
      return std::nullopt;
    return record;
  }

  std::string text(std::uint64_t offset) const {
    std::array<char, PATH_MAX> letters{};
    if (pread(descriptor_.get(), letters.data(), letters.size() - 1, static_cast<off_t>(offset)) < 0) return {};
    return letters.data();
  }

  std::vector<Elf64_Phdr> segments() const {
    const auto header = read<Elf64_Ehdr>(0);
    if (!header || std::memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 || header->e_ident[EI_CLASS] != ELFCLASS64) {
      return {};
    }
    std::vector<Elf64_Phdr> found;
    for (std::size_t i = 0; i < header->e_phnum; ++i) {
      if (const auto segment = read<Elf64_Phdr>(header->e_phoff + i * sizeof(Elf64_Phdr))) found.push_back(*segment);
    }
    return found;
  }

 private:
  Descriptor descriptor_;
};

}  // namespace

SharedLibrary::SharedLibrary(const std::string& path) : handle_(dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_ == nullptr) throw std::runtime_error(dlerror());  // NOLINT(concurrency-mt-unsafe): it is per thread
}

SharedLibrary::~SharedLibrary() {
  if (!isKept_) dlclose(handle_);
}

void* SharedLibrary::find(const std::string& symbol) const { return dlsym(handle_, symbol.c_str()); }

std::vector<std::string> neededLibraries(const std::string& path) {
  const ElfFile file(path);
  const std::vector<Elf64_Phdr> segments = file.segments();
  std::vector<std::uint64_t> nameOffsets;
  std::uint64_t stringsAddress = 0;
  for (const Elf64_Phdr& segment : segments) {
    if (segment.p_type != PT_DYNAMIC) continue;
    for (std::uint64_t at = 0; at < segment.p_filesz; at += sizeof(Elf64_Dyn)) {
      const auto entry = file.read<Elf64_Dyn>(segment.p_offset + at);
      if (!entry || entry->d_tag == DT_NULL) break;
      if (entry->d_tag == DT_NEEDED) nameOffsets.push_back(entry->d_un.d_val);
      if (entry->d_tag == DT_STRTAB) stringsAddress = entry->d_un.d_ptr;
    }
  }
  std::vector<std::string> names;
  for (const Elf64_Phdr& segment : segments) {
    const std::uint64_t inSegment = stringsAddress - segment.p_vaddr;
    if (segment.p_type != PT_LOAD || inSegment >= segment.p_filesz) continue;
    for (const std::uint64_t offset : nameOffsets) names.push_back(file.text(segment.p_offset + inSegment + offset));
  }
  return names;
}

}  // namespace classload::os
