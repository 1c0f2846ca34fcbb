#pragma once

#include <classload/byte_source.hpp>

#include <memory>

namespace classload::vm {

/// For a signed JarSource, or a TransformingSource over a signed jar: a SignedSource that reads as `source` does, and
/// tells who signed each file. A class path must read such a jar through it, and never from its ZipFile, which checks
/// nothing. Any other source is given back as it is, and nothing is read.
std::shared_ptr<const ByteSource> withSignaturesChecked(std::shared_ptr<const ByteSource> source);

}  // namespace classload::vm
