#include <classload/check.hpp>

#include <algorithm>
#include <utility>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "classfile/modified_utf8.hpp"
#include "source/credentials.hpp"

namespace classload {
namespace {

constexpr std::string_view kMark = "classload baseline ";
constexpr std::string_view kVersion = "1";
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::string lineOf(std::string_view title, std::string_view item) {
  return vm::concat(vm::printable(vm::utf8ToModified(title)), ' ',
                    vm::trimmed(vm::printable(vm::utf8ToModified(item))));
}

void checkMark(std::string_view line, std::size_t number) {
  if (!line.starts_with(kMark)) {
    throw Error(vm::concat("line ", number, ": a baseline is UTF-8 text that starts with \"", kMark, kVersion, '"'));
  }
  if (const std::string_view version = vm::trimmed(line.substr(kMark.size())); version != kVersion) {
    throw Error(
        vm::concat("line ", number, ": this classload reads baselines of format ", kVersion, ", not ", version));
  }
}

}  // namespace

Baseline::Baseline(const std::vector<Finding>& findings) {
  for (const Finding& finding : findings) {
    for (const std::string& item : finding.items) lines_.insert(lineOf(finding.title, item));
  }
}

Baseline Baseline::parse(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  Baseline baseline;
  bool isMarked = false;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view line = vm::trimmed(text.substr(0, end));
    text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
    if (line.empty() || line.starts_with('#')) continue;
    // If two baseline files were concatenated, each may have brought its own byte order mark.
    if (!std::exchange(isMarked, true) || line.starts_with(kMark)) {
      checkMark(line, number);
      continue;
    }
    const std::size_t gap = line.find_first_of(" \t");
    if (gap == std::string::npos)
      throw Error(vm::concat("line ", number, ": \"", line, "\" is not a finding's title and an item"));
    // A file may name a dead URL with its query. Findings name it without.
    const std::string item = vm::withoutCredentialsInText(vm::trimmed(line.substr(gap)));
    baseline.lines_.insert(vm::concat(line.substr(0, gap), ' ', item));
  }
  return baseline;
}

std::string Baseline::text() const {
  std::string text = vm::concat(kMark, kVersion, '\n');
  for (const std::string& line : lines_) text += line + '\n';
  return text;
}

bool Baseline::accepts(std::string_view title, std::string_view item) const {
  return !lines_.empty() && lines_.contains(lineOf(title, item));
}

}  // namespace classload
