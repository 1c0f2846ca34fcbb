// The native side of sun.instrument.InstrumentationImpl, which keeps an agent's transformers and calls them in order.

#include "classfile/modified_utf8.hpp"
#include "jdk/agents/agents.hpp"
#include "jdk/agents/class_path_growth.hpp"
#include "jdk/boot/class_context.hpp"
#include "jdk/boot/module_objects.hpp"
#include "jdk/java_values.hpp"
#include "jdk/jdk.hpp"
#include "loader/built_in_loader.hpp"
#include "loader/loaders.hpp"
#include "loader/loading.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/stopper.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"
#include "source/path/location_rules.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kInstrumentation = "sun/instrument/InstrumentationImpl";

/// Marks that this thread is in an agent's transformers. As on HotSpot, they do not see the classes that they load.
class TransformerCall {
 public:
  explicit TransformerCall(Ref instrumentation)
      : instrumentation_(instrumentation), outer_(std::exchange(innermost, this)) {}
  TransformerCall(const TransformerCall&) = delete;
  TransformerCall& operator=(const TransformerCall&) = delete;
  ~TransformerCall() { innermost = outer_; }

  static bool isUnderWay(Ref instrumentation) {
    const TransformerCall* call = innermost;
    while (call != nullptr && call->instrumentation_ != instrumentation) call = call->outer_;
    return call != nullptr;
  }

 private:
  // NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
  static inline thread_local const TransformerCall* innermost = nullptr;

  Ref instrumentation_;
  const TransformerCall* outer_;
};

bool hasTransformers(Thread& thread, Ref instrumentation) {
  return getField(thread, getField(thread, instrumentation, "mTransformerManager"), "mTransformerList")->length() != 0;
}

/// HotSpot has started the JDK before any agent runs. We start it in stages, in the middle of which no agent may run.
bool isPartOfStartUp(const Thread& thread, const PendingClass& pending) {
  return pending.origin.isClassLibrary && (!thread.hasFrames() || thread.isExemptFromLimits());
}

std::optional<Bytes> transformInJava(Thread& thread, Ref instrumentation, const PendingClass& pending) {
  if (TransformerCall::isUnderWay(instrumentation) || !hasTransformers(thread, instrumentation) ||
      isPartOfStartUp(thread, pending)) {
    return std::nullopt;
  }
  const TransformerCall call(instrumentation);
  Module& module = moduleFor(pending, pending.name.value_or(""));
  Ref moduleObject = module.isNamed() ? objectOfModule(thread, module) : nullptr;
  Ref result = nullptr;
  // The JDK ignores what a transformer throws, but a limit must not leave the class untransformed for good.
  thread.stopper().runWhole([&] {
    result = callVirtual<Ref>(
        thread, instrumentation, "transform", {}, moduleObject, Jdk::of(thread).loaderObject(thread, pending.loader),
        pending.name ? newString(thread, modifiedToUtf8(*pending.name)) : nullptr, nullptr,
        protectionDomainFor(thread, pending.loader, pending.origin), newByteArray(thread, pending.file.span()), false);
  });
  // HotSpot takes an empty array as no change too.
  if (result == nullptr || result->length() == 0) return std::nullopt;
  const std::span<const std::uint8_t> content = result->elements<std::uint8_t>();
  Bytes file = std::vector(content.begin(), content.end());
  // The module comes to read the agent's classes.
  if (module.isNamed()) callStatic(thread, "jdk/internal/module/Modules", "transformedByAgent", {}, moduleObject);
  return file;
}

/// As on HotSpot, this does not depend on whether classes can be redefined at all.
bool isModifiable(Thread& /*thread*/, Ref /*self*/, std::int64_t /*agent*/, Ref mirror) {
  const RuntimeClass& type = classOf(requireNonNull(mirror));
  return !type.isPrimitive() && !type.isArray() && !type.isHidden;
}

bool canRetransform(Thread& /*thread*/) { return false; }

/// Each class that `isListed` takes, and the array classes that have been made of those or of primitive types.
Ref loadedClasses(Thread& thread, FunctionRef<bool(const RuntimeClass&)> isListed) {
  std::vector<RuntimeClass*> types;
  const auto addWithArrays = [&](RuntimeClass* type) {
    for (; type != nullptr; type = type->arrayClass.load()) types.push_back(type);
  };
  for (const char letter : std::string_view("ZBCSIJFD")) addWithArrays(primitiveClass(thread, letter).arrayClass);
  for (Loader* loader : thread.world().get<Loaders>().all(thread)) {
    for (RuntimeClass* type : Loaders::classesOf(*loader)) {
      if (isListed(*type)) addWithArrays(type);
    }
  }
  return newMirrorArray(thread, types);
}

Ref allLoadedClasses(Thread& thread) {
  return loadedClasses(thread, [](const RuntimeClass& /*type*/) { return true; });
}

Ref initiatedClasses(Thread& thread, Ref /*self*/, std::int64_t /*agent*/, Ref loaderObject) {
  const Loader& loader = Jdk::of(thread).loaderOf(thread, loaderObject);
  return loadedClasses(thread, [&](const RuntimeClass& type) { return loader.findLoaded(type.name) == &type; });
}

std::int64_t objectSize(Thread& /*thread*/, Ref /*self*/, std::int64_t /*agent*/, Ref object) {
  constexpr std::size_t kAlignment = 8;
  return static_cast<std::int64_t>((requireNonNull(object)->sizeInBytes() + kAlignment - 1) / kAlignment * kAlignment);
}

void appendToSearch(Thread& thread, Ref /*self*/, std::int64_t /*agent*/, Ref jar, bool isForBootstrap) {
  const std::string path = toUtf8(requireNonNull(jar));
  requireReadable(thread, path);
  if (isForBootstrap) {
    const Loader& bootstrap = thread.world().get<Loaders>().bootstrap();
    BuiltInLoader::of(bootstrap).append(LocationAccess::make(path, LocationRules::MainJar));
  } else {
    appendJarToSystemLoader(thread, path);
  }
}

}  // namespace

Ref newInstrumentation(Thread& thread) {
  Loaders& loaders = thread.world().get<Loaders>();
  // It can neither redefine classes nor prefix native methods. The last argument is for agents that attach later.
  Ref instrumentation = Jdk::of(thread).version() < 21
                            ? construct(thread, kInstrumentation, "(JZZ)V", std::int64_t{0}, false, false)
                            : construct(thread, kInstrumentation, "(JZZZ)V", std::int64_t{0}, false, false, false);
  loaders.bootstrap().space().retain(instrumentation);
  loaders.transformers().add([instrumentation](Mutator& mutator, const PendingClass& pending) {
    return transformInJava(Thread::of(mutator), instrumentation, pending);
  });
  return instrumentation;
}

void addInstrumentationNatives(NativeTable& natives) {
  natives.add(kInstrumentation, {{"setHasTransformers", native<nothingToDo>},
                                 {"isRetransformClassesSupported0", native<canRetransform>},
                                 {"isModifiableClass0", native<isModifiable>},
                                 {"getAllLoadedClasses0", native<allLoadedClasses>},
                                 {"getInitiatedClasses0", native<initiatedClasses>},
                                 {"getObjectSize0", native<objectSize>},
                                 {"appendToClassLoaderSearch0", native<appendToSearch>}});
  addClassPathGrowthNatives(natives);
}

}  // namespace classload::vm
