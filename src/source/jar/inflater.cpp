#include "source/jar/inflater.hpp"

#include <libdeflate.h>

#include <new>

#include "source/file.hpp"

namespace classload::vm {
namespace {

/// libdeflate leaves its fast loop when less room than this is left, and half of all classes are under 2 KiB.
constexpr std::size_t kRoomForFastLoop = 320;

}  // namespace

Inflater::~Inflater() { libdeflate_free_decompressor(spare_.load()); }

std::optional<Bytes> Inflater::inflate(std::span<const std::uint8_t> deflated, std::size_t size) const {
  Buffer content(size, kRoomForFastLoop);
  libdeflate_decompressor* decompressor = spare_.exchange(nullptr);
  if (decompressor == nullptr) decompressor = libdeflate_alloc_decompressor();
  if (decompressor == nullptr) throw std::bad_alloc();
  std::size_t written = 0;
  const libdeflate_result result = libdeflate_deflate_decompress(
      decompressor, deflated.data(), deflated.size(), content.span().data(), size + kRoomForFastLoop, &written);
  libdeflate_free_decompressor(spare_.exchange(decompressor));

  if (result != LIBDEFLATE_SUCCESS || written != size) return std::nullopt;
  return std::move(content).finish();
}

}  // namespace classload::vm
