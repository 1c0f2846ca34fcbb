#pragma once

#include <classload/trace.hpp>

#include <optional>

#include "source/file_writer.hpp"

namespace classload::cli {

/// `--trace FILE`. With an empty path it does nothing.
class TraceFile {
 public:
  /// Throws Error at once if the file cannot be written, but leaves it alone until write().
  TraceFile(Runtime& runtime, const std::string& path, bool force);

  bool sawDefinitionOf(std::string_view className) const;
  void write() const;

 private:
  struct Recording {
    vm::FileWriter file;
    Trace trace;
  };

  std::optional<Recording> recording_;
};

}  // namespace classload::cli
