#include <classload/bytes.hpp>
#include <classload/errors.hpp>

#include "base/text.hpp"

namespace classload {

Bytes::Bytes(std::vector<std::uint8_t> content) {
  auto owner = std::make_shared<const std::vector<std::uint8_t>>(std::move(content));
  content_ = *owner;
  owner_ = std::move(owner);
}

Bytes Bytes::copyOf(std::string_view text) { return std::vector<std::uint8_t>(text.begin(), text.end()); }

Bytes Bytes::slice(std::size_t offset, std::size_t length) const {
  if (offset > size() || length > size() - offset) {
    throw Error(vm::concat(length, " bytes at offset ", offset, " are outside a buffer of ", size()));
  }
  return {owner_, content_.subspan(offset, length)};
}

}  // namespace classload
