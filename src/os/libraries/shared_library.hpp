#pragma once

#include <string>
#include <vector>

namespace classload::os {

/// A shared object that is mapped into the process. Opening and closing it run its code, and may block.
class SharedLibrary {
 public:
  /// Its symbols stay private to it. Throws std::runtime_error, with the system's reason.
  explicit SharedLibrary(const std::string& path);
  SharedLibrary(const SharedLibrary&) = delete;
  SharedLibrary& operator=(const SharedLibrary&) = delete;
  ~SharedLibrary();

  /// A symbol of the library or of one that it depends on, or null.
  void* find(const std::string& symbol) const;
  /// Keeps it mapped until the process ends.
  void keepForGood() { isKept_ = true; }

 private:
  void* handle_;
  bool isKept_ = false;
};

/// The names of the libraries that the ELF file at `path` is linked to. It runs none of their code. The list is empty
/// for a file that is no 64-bit shared object.
std::vector<std::string> neededLibraries(const std::string& path);

}  // namespace classload::os
