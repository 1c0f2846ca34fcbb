#include "source/file_stream.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace classload::vm {
namespace {

class WholeFileStream final : public FileStream {
 public:
  WholeFileStream(std::uint64_t size, std::function<Bytes()> readWhole)
      : size_(size), readWhole_(std::move(readWhole)) {}

  std::uint64_t size() const override { return size_; }
  Bytes readAll() const override { return readWhole_(); }

  std::size_t read(std::span<std::uint8_t> buffer) override {
    if (!content_) content_ = readWhole_();
    const std::size_t count = std::min(buffer.size(), content_->size() - position_);
    std::copy_n(content_->data() + position_, count, buffer.data());
    position_ += count;
    return count;
  }

 private:
  std::uint64_t size_;
  std::function<Bytes()> readWhole_;
  std::optional<Bytes> content_;
  std::size_t position_ = 0;
};

}  // namespace

std::unique_ptr<FileStream> streamOfWholeFile(std::uint64_t size, std::function<Bytes()> readWhole) {
  return std::make_unique<WholeFileStream>(size, std::move(readWhole));
}

std::unique_ptr<FileStream> streamOfBytes(const Bytes& content) {
  return streamOfWholeFile(content.size(), [content] { return content; });
}

}  // namespace classload::vm
