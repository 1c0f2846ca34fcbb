#include <algorithm>

#include "heap/object_copy.hpp"
#include "jdk/boot/start_up.hpp"
#include "jdk/intrinsics/intrinsics.hpp"
#include "jdk/lang/lang_natives.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/monitors.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

Ref getClass(Thread& thread, Ref self) { return mirrorOf(thread, self->type()); }

std::int32_t identityHash(Thread& thread, Ref object) { return object == nullptr ? 0 : thread.identityHash(object); }

bool isCloneable(const RuntimeClass& type) {
  return std::any_of(type.allInterfaces.begin(), type.allInterfaces.end(),
                     [](const RuntimeClass* each) { return each->name == "java/lang/Cloneable"; });
}

Ref clone(Thread& thread, Ref self) {
  const RuntimeClass& type = self->type();
  if (!type.isArray() && !isCloneable(type)) throwJava("java.lang.CloneNotSupportedException", type.binaryName());
  Ref copy = thread.shallowCopy(self);
  Finalizers& finalizers = StartUp::of(thread).finalizers;
  if (!type.isArray() && finalizers.isInUse()) finalizers.add(thread, copy);
  return copy;
}

std::optional<Ref> cloneSmall(Thread& thread, Ref self) {
  if (self == nullptr) return std::nullopt;
  RuntimeClass& type = self->type();
  if (!type.isArray() && (!isCloneable(type) || StartUp::of(thread).finalizers.isInUse())) return std::nullopt;
  Ref copy = tryAllocate(thread, type, self->sizeInBytes());
  if (copy != nullptr) copyContents(self, copy);
  return unlessNull(copy);
}

template <bool kAll>
void notify(Thread& thread, Ref self) {
  Monitors::notify(thread, self, kAll);
}

Ref intern(Thread& thread, Ref self) { return internString(thread, self); }

bool isBigEndian(Thread& /*thread*/) { return std::endian::native == std::endian::big; }

}  // namespace

void addObjectNatives(NativeTable& natives) {
  natives.add("java/lang/Object", {{"getClass", native<getClass>},
                                   {"hashCode", native<identityHash>},
                                   {"clone", native<clone>},
                                   {"clone", shortcut<cloneSmall>},
                                   {"notify", native<notify<false>>},
                                   {"notifyAll", native<notify<true>>}});
  natives.add("java/lang/System", {{"identityHashCode", native<identityHash>}});
  natives.add("java/lang/String", {{"intern", native<intern>}});
  natives.add("java/lang/StringUTF16", {{"isBigEndian", leaf<isBigEndian>, upTo(21)}});
}

}  // namespace classload::vm
