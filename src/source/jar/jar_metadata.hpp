#pragma once

#include <cstdint>
#include <string_view>

// The files that describe a jar, such as its manifest, are read whole before any class. So they have a low limit.
namespace classload::vm {

/// The JDK's default for jdk.jar.maxSignatureFileSize.
inline constexpr std::uint64_t kDefaultMetadataLimit = 16'000'000;

/// To be called before the entry `name` of the jar at `location` is inflated. For a manifest over `limit` it throws
/// UnusableLocation, since the JDK skips such a jar. For any other metadata over `limit` it throws SourceError.
void checkMetadataSize(std::string_view location, std::string_view name, std::uint64_t size, std::uint64_t limit);

}  // namespace classload::vm
