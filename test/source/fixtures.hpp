#pragma once

#include <classload/sources.hpp>

#include <string>
#include <vector>

#include "source/path/search_path.hpp"
#include "support/temp_folder.hpp"
#include "support/zip_writer.hpp"

namespace classload::test {

using Texts = std::vector<std::string>;

/// A manifest with these lines, each with its ending.
ZipEntry manifestOf(const std::string& lines);
/// The class file of an empty class.
std::string classFileOf(const std::string& name);

inline constexpr std::string_view kAbsent = "(absent)";
/// The file's content, or kAbsent.
std::string textOf(const ByteSource& source, std::string_view path);
std::string textOf(const vm::SearchPath& searched, std::string_view path);
/// The content of every copy.
Texts copiesOf(const vm::SearchPath& searched, std::string_view path);
/// The sorted listing.
Texts filesOf(const ByteSource& source);

/// Runs a tool in `folder`, one of the default JDK's if that has it. Throws if it fails.
std::string runTool(const TempFolder& folder, Texts arguments);

}  // namespace classload::test
