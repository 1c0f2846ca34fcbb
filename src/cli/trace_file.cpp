#include "cli/trace_file.hpp"

#include <algorithm>
#include <fstream>

#include "cli/json.hpp"

namespace classload::cli {
namespace {

/// A trace may be too large to read whole, and a tool may have indented it.
bool startsAsTrace(const std::string& path) {
  std::ifstream file(path);
  for (const char expected : std::string_view(R"({"traceEvents":)")) {
    if (char letter = 0; !(file >> letter) || letter != expected) return false;
  }
  return true;
}

}  // namespace

TraceFile::TraceFile(Runtime& runtime, const std::string& path, bool force) {
  if (!path.empty()) recording_.emplace(Recording{{path, {"a trace", startsAsTrace}, force}, Trace(runtime)});
}

bool TraceFile::sawDefinitionOf(std::string_view className) const {
  const std::vector<TraceSpan> spans = recording_ ? recording_->trace.spans() : std::vector<TraceSpan>();
  return std::any_of(spans.begin(), spans.end(), [&](const TraceSpan& span) {
    return span.event.kind == EventKind::Defined && span.event.className == className;
  });
}

void TraceFile::write() const {
  if (recording_) recording_->file.write(asJson(recording_->trace.spans()));
}

}  // namespace classload::cli
