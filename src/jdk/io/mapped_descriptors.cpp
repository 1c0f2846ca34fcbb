#include "jdk/io/mapped_descriptors.hpp"

namespace classload::vm {

std::shared_ptr<OpenFile> MappedDescriptors::shareFor(const std::shared_ptr<OpenFile>& file, std::uint64_t owner,
                                                      bool isWritable) {
  const std::lock_guard lock(mutex_);
  // A descriptor for a writable mapping can be read too.
  for (const bool canWrite : {isWritable, true}) {
    const auto found = files_.find({file->identity(), owner, canWrite});
    if (std::shared_ptr<OpenFile> earlier = found != files_.end() ? found->second.lock() : nullptr) return earlier;
  }
  std::erase_if(files_, [](const auto& entry) { return entry.second.expired(); });
  files_[{file->identity(), owner, isWritable}] = file;
  return file;
}

}  // namespace classload::vm
