#include "base/errors.hpp"
#include "classfile/modified_utf8.hpp"
#include "jdk/builtin_core.hpp"
#include "jdk/natives.hpp"
#include "loader/loading.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

constexpr std::size_t kLongestTrace = 1024;
constexpr int kNativeLine = -2;

Ref getClass(Thread& thread, Ref self) { return mirrorOf(thread, self->type()); }
std::int32_t identityHash(Thread& thread, Ref self) { return thread.identityHash(self); }
bool isSame(Thread& /*thread*/, Ref self, Ref other) { return self == other; }

Ref cloneObject(Thread& thread, Ref self) {
  if (!self->type().isSubtypeOf(bootClass(thread, "java/lang/Cloneable"))) {
    throwJava("java.lang.CloneNotSupportedException", self->type().binaryName());
  }
  return thread.shallowCopy(self);
}

Ref className(Thread& thread, Ref self) { return internString(thread, newString(thread, classOf(self).binaryName())); }

std::int32_t stringLength(Thread& /*thread*/, Ref self) { return static_cast<std::int32_t>(StringView(self).length()); }

char16_t charAt(Thread& thread, Ref self, std::int32_t index) {
  if (index < 0 || index >= stringLength(thread, self)) {
    throwJava("java.lang.StringIndexOutOfBoundsException", concat("String index out of range: ", index));
  }
  return StringView(self)[index];
}

std::int32_t stringHash(Thread& /*thread*/, Ref self) {
  std::uint32_t hash = 0;
  for (const char16_t unit : toUtf16(self)) hash = hash * 31 + unit;
  return static_cast<std::int32_t>(hash);
}

bool stringEquals(Thread& /*thread*/, Ref self, Ref other) {
  return other != nullptr && &other->type() == &self->type() && toUtf16(self) == toUtf16(other);
}

// A trace holds each frame's class, which keeps it loaded, and two numbers: the method's index and the offset in it.
Ref fillInStackTrace(Thread& thread, Ref self) {
  std::vector<FrameInfo> frames;
  thread.walkFrames([&](const FrameInfo& frame) {
    const bool isMakingIt = frames.empty() && self->type().isSubclassOf(*frame.method->owner) &&
                            (frame.method->isConstructor() || frame.method->name() == "fillInStackTrace");
    if (!isMakingIt) frames.push_back(frame);
    return frames.size() < kLongestTrace;
  });
  const auto count = static_cast<std::int32_t>(frames.size());
  Ref classes = thread.newArray(bootClass(thread, "[Ljava/lang/Class;"), count);
  Ref places = thread.newArray(bootClass(thread, "[I"), 2 * count);
  for (std::size_t index = 0; index < frames.size(); ++index) {
    RuntimeClass& owner = *frames[index].method->owner;
    storeElement(classes, index, mirrorOf(thread, owner));
    storeElement(places, 2 * index, static_cast<std::int32_t>(frames[index].method - owner.methods.data()));
    storeElement(places, 2 * index + 1, frames[index].offset);
  }
  // Both arrays are published at once, as another thread may be filling in the same throwable.
  Ref trace = thread.newArray(bootClass(thread, "[Ljava/lang/Object;"), 2);
  storeElement(trace, 0, classes);
  storeElement(trace, 1, places);
  setField(self, "trace", trace);
  return self;
}

[[noreturn]] void refuse(const RuntimeClass& user, std::string_view what) {
  throw BootstrapMethodError(concat(user.binaryName(), " uses ", what, ", for which the built-in core is too small"),
                             "run it on a JDK; javac makes these of lambdas and of string concatenation");
}

class BuiltInLibrary final : public ClassLibrary {
 public:
  BuiltInLibrary() {
    natives_.add("java/lang/Object", {{"getClass", native<getClass>},
                                      {"hashCode", native<identityHash>},
                                      {"equals", native<isSame>},
                                      {"clone", native<cloneObject>}});
    natives_.add("java/lang/Class", {{"getName", native<className>}});
    natives_.add("java/lang/String", {{"length", native<stringLength>},
                                      {"charAt", native<charAt>},
                                      {"hashCode", native<stringHash>},
                                      {"equals", native<stringEquals>}});
    natives_.add("java/lang/Throwable", {{"fillInStackTrace", native<fillInStackTrace>}});
  }

  // The core has no java.lang.Thread and no start-up.
  void prepareThread(Thread& /*thread*/) override {}
  void releaseThread(Thread& /*thread*/) override {}
  std::string threadName(Thread& thread) override { return concat("host-", thread.id()); }
  bool beforeFieldAccess(Thread& /*thread*/, RuntimeField& /*field*/, bool /*isWrite*/) override { return true; }
  void afterInitializer(Thread& /*thread*/, RuntimeClass& /*type*/) override {}

  std::optional<Binding> findBinding(Thread& thread, RuntimeMethod& method) override {
    return method.owner->loader().isBootstrap() ? natives_.find(thread, method) : std::nullopt;
  }

  void fillMirror(Thread& thread, RuntimeClass& type, Ref mirror) override {
    setField(mirror, "classLoader", loaderObject(thread, type.loader()));
  }

  Ref loaderObject(Thread& thread, Loader& loader) override {
    if (loader.isBootstrap() || loader.object() != nullptr) return thread.keep(loader.object());
    return thread.keep(loader.adoptObject(thread.newObject(bootClass(thread, "java/lang/ClassLoader"))));
  }

  // The core's ClassLoader is final and has no constructor, so loaderObject() made every instance.
  Loader& loaderOf(Thread& thread, Ref object) override {
    return object == nullptr ? bootClass(thread, "java/lang/Object").loader() : object->peer<ClassSpace>()->loader();
  }

  Ref newThrowable(Thread& thread, RuntimeClass& type, Ref message, Ref cause) override {
    Ref throwable = thread.newObject(type);
    setField(throwable, "detailMessage", message);
    setField(throwable, "cause", cause);
    return fillInStackTrace(thread, throwable);
  }

  std::vector<StackFrame> stackTraceOf(Thread& thread, Ref throwable) override {
    Ref trace = getField(thread, throwable, "trace");
    if (trace == nullptr) return {};
    const std::span<const Ref> classes = trace->element<Ref>(0)->elements<Ref>();
    const std::span<std::int32_t> places = trace->element<Ref>(1)->elements<std::int32_t>();
    std::vector<StackFrame> frames;
    for (std::size_t index = 0; index < classes.size(); ++index) {
      const RuntimeClass& owner = classOf(classes[index]);
      const RuntimeMethod& method = owner.methods[places[2 * index]];
      const std::int32_t offset = places[2 * index + 1];
      frames.push_back({owner.binaryName(), modifiedToUtf8(method.name()),
                        modifiedToUtf8(owner.file.keepWhole().sourceFile()),
                        offset < 0 ? kNativeLine : owner.file.keepWhole().lineAt(*method.info, offset)});
    }
    return frames;
  }

  CallTarget linkCallSite(Thread& /*thread*/, RuntimeClass& caller, std::uint16_t /*index*/) override {
    refuse(caller, "invokedynamic");
  }
  CallTarget linkPolymorphicCall(Thread& /*thread*/, RuntimeClass& caller, RuntimeMethod& /*method*/,
                                 std::string_view /*descriptor*/) override {
    refuse(caller, "a method handle");
  }
  Slot makeConstant(Thread& /*thread*/, RuntimeClass& user, std::uint16_t /*index*/) override {
    refuse(user, "a method handle, a method type or a dynamic constant");
  }

 private:
  NativeTable natives_;
};

}  // namespace

std::unique_ptr<ClassLibrary> makeBuiltInLibrary() { return std::make_unique<BuiltInLibrary>(); }

}  // namespace classload::vm
