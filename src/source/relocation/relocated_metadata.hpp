#pragma once

#include <classload/bytes.hpp>

#include "classfile/editor/relocator.hpp"

namespace classload::vm {

/// A manifest with its entry classes and the names of its sections moved, and without the digests of signatures.
/// One that needs no change, or is malformed, is returned as it is.
Bytes relocatedManifest(Bytes content, const Relocator& relocator);

/// A file of META-INF/services with its providers moved. Comments and blanks stay.
Bytes relocatedServiceFile(const Bytes& content, const Relocator& relocator);

}  // namespace classload::vm
