#include "source/file_writer.hpp"

#include <system_error>
#include <utility>

#include "base/function_ref.hpp"
#include "base/text.hpp"

namespace classload::vm {
namespace {

void namingThePath(const std::string& path, FunctionRef<void()> action) {
  try {
    action();
  } catch (const std::system_error& error) {
    throw Error(concat("cannot write ", path, ": ", error.code().message()));
  }
}

}  // namespace

FileWriter::FileWriter(std::string path, FileKind kind, bool force)
    : path_(std::move(path)), kind_(std::move(kind)), force_(force) {
  namingThePath(path_, [&] { checkedTarget(); });
}

void FileWriter::write(std::string_view content) const {
  namingThePath(path_, [&] { checkedTarget().write(content); });
}

os::OutputFile FileWriter::checkedTarget() const {
  os::OutputFile target(path_);
  if (!force_ && target.holdsData() && !isOfOwnKind()) {
    throw Error(concat("will not replace ", path_, ", which is not ", kind_.name, "; remove it, or use --force"));
  }
  return target;
}

bool FileWriter::isOfOwnKind() const {
  try {
    return kind_.matches(path_);
  } catch (const Error&) {
    return false;
  }
}

}  // namespace classload::vm
