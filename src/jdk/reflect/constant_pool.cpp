// jdk.internal.reflect.ConstantPool, through which the JDK reads the values of annotations.
// The object that it passes back to each native is the mirror of the pool's class.

#include "interp/calls.hpp"
#include "interp/constants.hpp"
#include "interp/fields.hpp"
#include "interp/mirrors.hpp"
#include "interp/strings.hpp"
#include "interp/throwables.hpp"
#include "jdk/reflect/reflection_natives.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kConstantPool = "jdk/internal/reflect/ConstantPool";

Ref getConstantPool(Thread& thread, Ref mirror) {
  if (classOf(mirror).file == nullptr) return nullptr;
  Ref pool = thread.newObject(initializedBootClass(thread, kConstantPool));
  setField(pool, "constantPoolOop", mirror);
  return pool;
}

const ConstantPool& poolOf(Ref mirror) { return classOf(requireNonNull(mirror)).file->pool; }

// Annotations are not checked when their class is loaded, so an index may be anything.
std::uint16_t checkedIndex(Ref mirror, std::int32_t index, Tag wanted) {
  const ConstantPool& pool = poolOf(mirror);
  if (index <= 0 || static_cast<std::size_t>(index) >= pool.size()) {
    throwJava("java.lang.IllegalArgumentException", "Constant pool index out of bounds");
  }
  if (pool.tag(index) != wanted) throwJava("java.lang.IllegalArgumentException", "Wrong type at constant pool index");
  return static_cast<std::uint16_t>(index);
}

std::int32_t getSize(Thread& /*thread*/, Ref /*self*/, Ref mirror) {
  return static_cast<std::int32_t>(poolOf(mirror).size());
}

template <Tag kTag>
Slot getConstant(Thread& thread, Ref /*self*/, Ref mirror, std::int32_t index) {
  const std::uint16_t checked = checkedIndex(mirror, index, kTag);
  return loadConstant(thread, classOf(mirror), checked);
}

Ref getUtf8(Thread& thread, Ref /*self*/, Ref mirror, std::int32_t index) {
  return internedString(thread, poolOf(mirror).utf8(checkedIndex(mirror, index, Tag::Utf8)));
}

}  // namespace

void addConstantPoolNatives(NativeTable& natives) {
  natives.add("java/lang/Class", {{"getConstantPool", native<getConstantPool>}});
  natives.add(kConstantPool, {{"getSize0", native<getSize>},
                              {"getUTF8At0", native<getUtf8>},
                              {"getIntAt0", native<getConstant<Tag::Integer>>},
                              {"getLongAt0", native<getConstant<Tag::Long>>},
                              {"getFloatAt0", native<getConstant<Tag::Float>>},
                              {"getDoubleAt0", native<getConstant<Tag::Double>>},
                              {"getStringAt0", native<getConstant<Tag::String>>},
                              {"getClassAt0", native<getConstant<Tag::Class>>}});
}

}  // namespace classload::vm
