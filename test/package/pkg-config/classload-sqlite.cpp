#include <classload/sqlite.hpp>

#include <fstream>

// The argument is a folder to write in. To SQLite, an empty file is a database.
int main(int /*count*/, char** arguments) {
  const std::string path = std::string(arguments[1]) + "/empty.db";
  std::ofstream(path).close();
  const auto source = classload::sqlite::open(path, {.read = "SELECT upper(?)"});
  return source->read("a") == classload::Bytes::copyOf("A") ? 0 : 1;
}
