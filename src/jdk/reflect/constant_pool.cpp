// jdk.internal.reflect.ConstantPool, through which the JDK reads the values of annotations. Libraries
// use it too, to find the method that a lambda calls.
// The object that it passes back to each native is the mirror of the pool's class.

#include "jdk/reflect/java_arrays.hpp"
#include "jdk/reflect/members.hpp"
#include "jdk/reflect/reflection_natives.hpp"
#include "link/member_lookup.hpp"
#include "link/resolution.hpp"
#include "loader/loader_delegate.hpp"
#include "runtime/calls.hpp"
#include "runtime/constants.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kConstantPool = "jdk/internal/reflect/ConstantPool";

Ref getConstantPool(Thread& thread, Ref mirror) {
  if (!classOf(mirror).file.exists()) return nullptr;
  Ref pool = thread.newObject(initializedBootClass(thread, kConstantPool));
  setField(pool, "constantPoolOop", mirror);
  return pool;
}

const ConstantPool& poolOf(Ref mirror) { return classOf(requireNonNull(mirror)).file.keepWhole().pool; }

// Annotations are not checked when their class is loaded, so an index may be anything.
std::uint16_t indexInBounds(Ref mirror, std::int32_t index) {
  if (index <= 0 || static_cast<std::size_t>(index) >= poolOf(mirror).size()) {
    throwJava("java.lang.IllegalArgumentException", "Constant pool index out of bounds");
  }
  return static_cast<std::uint16_t>(index);
}

template <class... Tags>
std::uint16_t checkedIndex(Ref mirror, std::int32_t index, Tags... wanted) {
  const Tag tag = poolOf(mirror).tag(indexInBounds(mirror, index));
  if (((tag != wanted) && ...)) throwJava("java.lang.IllegalArgumentException", "Wrong type at constant pool index");
  return static_cast<std::uint16_t>(index);
}

std::uint16_t checkedMemberIndex(Ref mirror, std::int32_t index) {
  return checkedIndex(mirror, index, Tag::Fieldref, Tag::Methodref, Tag::InterfaceMethodref);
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

std::int32_t getTag(Thread& /*thread*/, Ref /*self*/, Ref mirror, std::int32_t index) {
  return static_cast<std::int32_t>(poolOf(mirror).tag(indexInBounds(mirror, index)));
}

enum class Loading : std::uint8_t { Load, OnlyIfLoaded };

RuntimeClass* classAt(Thread& thread, Ref mirror, std::uint16_t index, Loading loading) {
  RuntimeClass& user = classOf(mirror);
  const std::string_view name = poolOf(mirror).className(index);
  if (loading == Loading::OnlyIfLoaded && name != user.file.keepWhole().name() &&
      user.loader().findLoaded(name) == nullptr) {
    return nullptr;
  }
  return &resolveClass(thread, user, index);
}

Ref getClassIfLoaded(Thread& thread, Ref /*self*/, Ref mirror, std::int32_t index) {
  RuntimeClass* type = classAt(thread, mirror, checkedIndex(mirror, index, Tag::Class), Loading::OnlyIfLoaded);
  return type == nullptr ? nullptr : mirrorOf(thread, *type);
}

template <Loading kLoading>
Ref getMethodAt(Thread& thread, Ref /*self*/, Ref mirror, std::int32_t index) {
  const MemberRef member = poolOf(mirror).member(checkedIndex(mirror, index, Tag::Methodref, Tag::InterfaceMethodref));
  const RuntimeClass* named = classAt(thread, mirror, member.classIndex, kLoading);
  if (named == nullptr) return nullptr;
  RuntimeMethod* method = lookUpMethod(*named, member.name, member.descriptor);
  if (method == nullptr) throwJava("java.lang.RuntimeException", "Unable to look up method in target class");
  return newMethodObject(thread, *method);
}

template <Loading kLoading>
Ref getFieldAt(Thread& thread, Ref /*self*/, Ref mirror, std::int32_t index) {
  const MemberRef member = poolOf(mirror).member(checkedIndex(mirror, index, Tag::Fieldref));
  const RuntimeClass* named = classAt(thread, mirror, member.classIndex, kLoading);
  if (named == nullptr) return nullptr;
  RuntimeField* field = lookUpField(*named, member.name, member.descriptor);
  if (field == nullptr) throwJava("java.lang.RuntimeException", "Unable to look up field in target class");
  return newFieldObject(thread, *field);
}

Ref newTextArray(Thread& thread, std::initializer_list<std::string_view> texts) {
  std::vector<Ref> strings;
  for (const std::string_view text : texts) strings.push_back(internedString(thread, text));
  return newArrayOf(thread, "java/lang/String", strings);
}

Ref getMemberInfo(Thread& thread, Ref /*self*/, Ref mirror, std::int32_t index) {
  const MemberRef member = poolOf(mirror).member(checkedMemberIndex(mirror, index));
  return newTextArray(thread, {poolOf(mirror).className(member.classIndex), member.name, member.descriptor});
}

Ref getNameAndTypeInfo(Thread& thread, Ref /*self*/, Ref mirror, std::int32_t index) {
  const NameAndType entry = poolOf(mirror).nameAndType(checkedIndex(mirror, index, Tag::NameAndType));
  return newTextArray(thread, {entry.name, entry.descriptor});
}

std::int32_t getClassIndex(Thread& /*thread*/, Ref /*self*/, Ref mirror, std::int32_t index) {
  return poolOf(mirror).first(checkedMemberIndex(mirror, index));
}

std::int32_t getNameAndTypeIndex(Thread& /*thread*/, Ref /*self*/, Ref mirror, std::int32_t index) {
  return poolOf(mirror).second(
      checkedIndex(mirror, index, Tag::Fieldref, Tag::Methodref, Tag::InterfaceMethodref, Tag::InvokeDynamic));
}

}  // namespace

void addConstantPoolNatives(NativeTable& natives) {
  natives.add("java/lang/Class", {{"getConstantPool", native<getConstantPool>}});
  natives.add(kConstantPool, {{"getSize0", native<getSize>},
                              {"getTagAt0", native<getTag>},
                              {"getClassAtIfLoaded0", native<getClassIfLoaded>},
                              {"getMethodAt0", native<getMethodAt<Loading::Load>>},
                              {"getMethodAtIfLoaded0", native<getMethodAt<Loading::OnlyIfLoaded>>},
                              {"getFieldAt0", native<getFieldAt<Loading::Load>>},
                              {"getFieldAtIfLoaded0", native<getFieldAt<Loading::OnlyIfLoaded>>},
                              {"getMemberRefInfoAt0", native<getMemberInfo>},
                              {"getNameAndTypeRefInfoAt0", native<getNameAndTypeInfo>},
                              {"getClassRefIndexAt0", native<getClassIndex>},
                              {"getNameAndTypeRefIndexAt0", native<getNameAndTypeIndex>},
                              {"getUTF8At0", native<getUtf8>},
                              {"getIntAt0", native<getConstant<Tag::Integer>>},
                              {"getLongAt0", native<getConstant<Tag::Long>>},
                              {"getFloatAt0", native<getConstant<Tag::Float>>},
                              {"getDoubleAt0", native<getConstant<Tag::Double>>},
                              {"getStringAt0", native<getConstant<Tag::String>>},
                              {"getClassAt0", native<getConstant<Tag::Class>>}});
}

}  // namespace classload::vm
