#pragma once

#include <string>

namespace classload::cli {

/// The content of a file or a pipe. Throws Error, which names it and the cause.
std::string readFile(const std::string& path);

}  // namespace classload::cli
