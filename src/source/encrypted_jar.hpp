#pragma once

#include <string_view>

namespace classload::vm {

/// The entry that marks an encrypted jar (docs/encrypted-jars.md). The core knows it only to say that a key is needed.
inline constexpr std::string_view kEncryptionHeaderPath = "META-INF/classload-encryption";
inline constexpr std::string_view kNoKeyGiven = "the jar is encrypted, and no key was given";

}  // namespace classload::vm
