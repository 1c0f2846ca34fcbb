#include "source/jdk/mapped_image.hpp"

#include <mutex>
#include <utility>

#include "os/change_time.hpp"
#include "os/fork.hpp"
#include "source/store/live_objects.hpp"

namespace classload::vm {
namespace {

/// Enough for the classes that a large program needs. A scan of the whole JDK would keep ten times as much.
constexpr std::size_t kMostCopiedBytes = std::size_t{8} << 20;

}  // namespace

std::shared_ptr<const MappedImage> MappedImage::of(const File& file) {
  return LiveObjects<MappedImage>::findOrMake([&](const MappedImage& known) { return known.stamp_ == file.stamp(); },
                                              [&] { return std::make_shared<MappedImage>(file); });
}

MappedImage::MappedImage(const File& file)
    : stamp_(file.stamp()),
      changeTime_(os::settledChangeTime(file.descriptor())),
      mapping_(file.descriptor(), file.size()) {}

std::optional<Bytes> MappedImage::copyOf(const File& file, std::uint64_t offset, std::size_t size) const {
  std::unique_lock lock(os::processMutex());
  const auto found = copies_.find(offset);
  const Bytes known = found != copies_.end() ? found->second : Bytes();
  lock.unlock();
  if (!known.empty() && known.size() == size && os::settledChangeTime(file.descriptor()) == changeTime_) return known;

  Buffer buffer(size);
  if (file.readAt(offset, buffer.span()) != static_cast<std::int64_t>(size)) return std::nullopt;
  Bytes copy = std::move(buffer).finish();
  lock.lock();
  if (changeTime_ && copiedBytes_ + size <= kMostCopiedBytes && copies_.emplace(offset, copy).second) {
    copiedBytes_ += size;
  }
  return copy;
}

}  // namespace classload::vm
