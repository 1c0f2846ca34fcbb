#pragma once

#include <list>
#include <string_view>

#include "classfile/assembler/type_flow.hpp"
#include "classfile/constant_pool_writer.hpp"
#include "classfile/view/raw_class.hpp"

namespace classload::vm {

/// A class file in the course of editing. Constants keep their indexes, and new ones go at the end, so whatever is not
/// edited can be copied without being understood.
class EditedClass {
 public:
  /// Throws ClassFormatError.
  explicit EditedClass(Bytes bytes);

  /// The items as they are now. Its `bytes` and its pool() are those of the original.
  RawClass& file() { return file_; }
  const RawClass& file() const { return file_; }
  ConstantPoolWriter& pool() { return pool_; }
  bool isInterface() const { return (file_.flags & acc::kInterface) != 0; }

  /// The fields or the methods, whichever `descriptor` is of.
  std::vector<RawMember>& membersLike(std::string_view descriptor);
  /// Null if there is none.
  RawMember* findMember(std::string_view name, std::string_view descriptor);
  /// Null if there is none.
  RawAttribute* findAttribute(RawAttributes& attributes, std::string_view name) const;
  /// Keeps the new body of an attribute for as long as this object lives.
  ByteSpan keep(ByteWriter body);

  Bytes write() const;

 private:
  RawClass file_;
  ConstantPoolWriter pool_;
  std::list<ByteWriter> bodies_;
};

}  // namespace classload::vm
