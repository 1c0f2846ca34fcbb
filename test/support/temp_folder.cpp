#include "support/temp_folder.hpp"

#include <boost/filesystem/operations.hpp>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace classload::test {

namespace fs = boost::filesystem;

TempFolder::TempFolder()
    : path_((fs::canonical(fs::temp_directory_path()) / fs::unique_path("classload-test-%%%%%%%%%%%%")).string()) {
  fs::create_directory(path_);
}

TempFolder::~TempFolder() {
  boost::system::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string TempFolder::write(std::string_view relative, std::string_view content) const {
  std::string file = path(relative);
  fs::create_directories(fs::path(file).parent_path());
  std::ofstream out(file, std::ios::binary);
  if (!(out << content << std::flush)) throw std::runtime_error("cannot write " + file);
  return file;
}

std::string TempFolder::write(std::string_view relative, std::span<const std::uint8_t> content) const {
  return write(relative, std::string_view(reinterpret_cast<const char*>(content.data()), content.size()));
}

std::string readFile(const std::string& path) {
  const std::ifstream in(path, std::ios::binary);
  if (!in) throw std::runtime_error("cannot read " + path);
  std::ostringstream content;
  content << in.rdbuf();
  return content.str();
}

}  // namespace classload::test
