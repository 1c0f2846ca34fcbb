#pragma once

#include <classload/trace.hpp>

#include "cli/files.hpp"
#include "cli/json.hpp"

namespace classload::cli {

/// `--trace FILE`. With an empty path it does nothing.
class TraceFile {
 public:
  /// Throws Error at once if the file cannot be written.
  TraceFile(Runtime& runtime, std::string path) : path_(std::move(path)) {
    if (!path_.empty()) trace_.emplace(runtime);
    write();
  }

  void write() const {
    if (trace_) writeFile(path_, asJson(trace_->spans()));
  }

 private:
  std::string path_;
  std::optional<Trace> trace_;
};

}  // namespace classload::cli
