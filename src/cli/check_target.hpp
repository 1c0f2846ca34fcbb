#pragma once

#include <classload/check.hpp>

#include "cli/commands.hpp"

// What `check` is to judge: the class path or the jar, what is provided, and the entries.
namespace classload::cli {

/// The Runtime's options for `request`, with the provided jars at the end of the class path. It sets those of `options`
/// that say which jars are judged. Throws Error.
Runtime::Options targetOf(const RuntimeFlags& flags, const TreeFlags& tree, const CheckRequest& request,
                          CheckOptions& options);

/// Takes each word of --entry for a jar, a folder, a class or a package.
void addEntries(const std::vector<std::string>& words, const LoaderTree& tree, CheckOptions& options);

/// Fits the entries of `options` to an older tree, in which a jar may have another version, and a class may not be yet.
/// False if there were entries, and none is left.
bool fitEntries(const LoaderTree& older, CheckOptions& options);

}  // namespace classload::cli
