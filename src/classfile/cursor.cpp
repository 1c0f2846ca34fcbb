#include "classfile/cursor.hpp"

#include <classload/errors.hpp>

#include "classfile/modified_utf8.hpp"

namespace classload::vm {

void throwFormatError(const FormatFault& fault, std::string_view className) {
  std::string message = fault.text;
  if (message != kTruncated) message += concat(message == kExtraBytes ? " of" : " in", " class file ", className);
  throw ClassFormatError(modifiedToUtf8(message),
                         concat("at offset ", fault.offset, " of the class file of ", binaryName(className)));
}

void Cursor::faultInLength(std::size_t offset, std::string_view attributeName) {
  if (attributeName.empty()) faultAt(offset, kTruncated);
  faultAt(offset, "Wrong length of the ", attributeName, " attribute");
}

void readMagic(Cursor& in) {
  // A file too short for its version is truncated, whatever it starts with.
  Cursor(in).take(8);
  if (const std::uint32_t magic = in.u4(); magic != 0xCAFEBABE) faultAt(0, "Incompatible magic value ", magic);
}

}  // namespace classload::vm
