#pragma once

#include <string>

namespace classload::cli {

/// The content of a file or a pipe. Throws Error, which names it and the cause.
std::string readFile(const std::string& path);
/// Replaces a file's content. Throws as readFile() does.
void writeFile(const std::string& path, const std::string& content);

}  // namespace classload::cli
