#pragma once

#include <classload/class_editor.hpp>
#include <classload/testing/sources.hpp>

#include <functional>
#include <string>
#include <vector>

#include "support/catch.hpp"

namespace classload::test {

using Names = std::vector<std::string>;

/// The classes that javac makes of the files in java/, with all debugging tables.
const std::shared_ptr<MemorySource>& samples();
Bytes sample(std::string_view className);
/// A module-info.class of the module `lib`, compiled apart from the other samples.
Bytes sampleModule();

/// A copy of `source` whose class `className` has been through `edit`.
std::shared_ptr<MemorySource> edited(const ByteSource& source, std::string_view className,
                                     const std::function<void(ClassEditor&)>& edit);

/// What HotSpot prints when it runs `mainClass` from `source`.
std::string runOnHotSpot(const ByteSource& source, const std::string& mainClass);

/// What `javap -v -p` prints for a class file.
std::string javap(const Bytes& classFile);

}  // namespace classload::test
