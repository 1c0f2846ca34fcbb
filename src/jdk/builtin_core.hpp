#pragma once

#include <classload/byte_source.hpp>

#include <memory>

#include "runtime/class_library.hpp"

// What a Runtime runs on where it has no JDK: enough to load, link and initialize classes, and no more.
namespace classload::vm {

/// The bootstrap loader's classes. Each is written when it is read.
std::shared_ptr<ByteSource> builtInCore();

/// The natives of those classes, and the interpreter's way to them.
std::unique_ptr<ClassLibrary> makeBuiltInLibrary();

}  // namespace classload::vm
