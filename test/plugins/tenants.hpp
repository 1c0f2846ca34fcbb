#pragma once

#include <classload/classload.hpp>

#include <functional>
#include <string>
#include <vector>

#include "support/catch.hpp"
#include "support/runnable_jdks.hpp"

namespace classload::test {

/// The path of a library's jar: libraryJar("h2").
std::string libraryJar(std::string_view name);

/// The classes of test/plugins/java/NAME.java, compiled against the named libraries and against `others`.
std::shared_ptr<const ByteSource> javaClasses(std::string_view name, const std::vector<std::string>& libraries = {},
                                              std::vector<std::shared_ptr<const ByteSource>> others = {});

/// A new plug-in below the system loader.
Plugin makePlugin(Runtime& runtime, std::string name, const ClassPath& path, Plugin::Options options = {});

/// The value of an environment variable, or `usual` if it is not set.
std::size_t numberInEnvironment(const char* name, std::size_t usual);

/// Whether `condition` comes to hold. It gives up after a minute, so that a test fails instead of hanging.
bool eventually(const std::function<bool()>& condition);

}  // namespace classload::test
