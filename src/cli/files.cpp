#include "cli/files.hpp"

#include <classload/errors.hpp>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "base/input_limits.hpp"
#include "base/text.hpp"

namespace classload::cli {

std::string readFile(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  std::string content;
  std::array<char, 16384> block{};
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    content.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (content.size() > vm::kMaxClassFileBytes) {
      throw Error(vm::concat(path, " is over the limit of ", vm::kMaxClassFileBytes >> 20U, " MiB"));
    }
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw Error(vm::concat("could not open `", path, "': ", std::generic_category().message(errno)));
  }
  return content;
}

}  // namespace classload::cli
