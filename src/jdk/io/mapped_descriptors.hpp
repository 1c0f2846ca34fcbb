#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <tuple>

#include "jdk/io/open_file.hpp"

namespace classload::vm {

/// Lets the mappings of one file share a descriptor. Each plug-in has its own, which closes when it stops. Thread-safe.
class MappedDescriptors {
 public:
  /// The open file that an earlier mapping of the same kind still uses, or else `file`.
  std::shared_ptr<OpenFile> shareFor(const std::shared_ptr<OpenFile>& file, std::uint64_t owner, bool isWritable);

 private:
  std::mutex mutex_;
  std::map<std::tuple<os::FileIdentity, std::uint64_t, bool>, std::weak_ptr<OpenFile>> files_;
};

}  // namespace classload::vm
