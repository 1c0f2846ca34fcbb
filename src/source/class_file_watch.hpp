#pragma once

#include <classload/bytes.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace classload::vm {

/// Notes the class file that this thread reads while a host's loader looks for that class. If the loader then defines
/// bytes that it has changed, they keep the SourceLabel of the original. Watches nest, and only the innermost notes.
class ClassFileWatch {
 public:
  struct Original {
    std::string_view path;
    Bytes file;
  };

  /// Watches for the file at `path` ("a/b/C.class"). With no path, it only suspends the watch around it.
  explicit ClassFileWatch(std::string path = {});
  ClassFileWatch(const ClassFileWatch&) = delete;
  ClassFileWatch& operator=(const ClassFileWatch&) = delete;
  ~ClassFileWatch();

  /// A source has given `file` for `path`.
  static void noteRead(std::string_view path, const Bytes& file);
  /// What this thread has read at the watched path. Nullopt if that is nothing, or files of several sources.
  static std::optional<Original> original();

 private:
  std::string path_;
  std::optional<Bytes> file_;
  bool hasSeveralSources_ = false;
  ClassFileWatch* outer_;
};

}  // namespace classload::vm
