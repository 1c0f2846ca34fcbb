#include "jdk/invoke/known_bootstraps.hpp"

#include <array>

#include "base/text.hpp"
#include "jdk/jdk.hpp"
#include "link/resolution.hpp"
#include "model/class_factory.hpp"

namespace classload::vm {
namespace {

struct KnownBootstrap {
  std::string_view owner;
  std::string_view name;
  /// What follows the lookup and the name.
  std::string_view descriptorEnd;
  int sinceJdk;
  std::optional<CallTarget> (*link)(Thread&, const DynamicSite&);
};

constexpr std::string_view kDescriptorStart = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;";
constexpr std::string_view kVariadic = "Ljava/lang/invoke/MethodType;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;";

constexpr std::array<KnownBootstrap, 6> kKnown{{
    {"java/lang/invoke/StringConcatFactory", "makeConcatWithConstants",
     "Ljava/lang/invoke/MethodType;Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;", 9,
     linkConcatenation},
    {"java/lang/invoke/LambdaMetafactory", "metafactory",
     "Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;"
     "Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;",
     8, linkLambda},
    {"java/lang/invoke/LambdaMetafactory", "altMetafactory", kVariadic, 8, linkLambdaWithOptions},
    {"java/lang/runtime/ObjectMethods", "bootstrap",
     "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;Ljava/lang/String;[Ljava/lang/invoke/MethodHandle;)"
     "Ljava/lang/Object;",
     16, linkRecordMethod},
    {"java/lang/runtime/SwitchBootstraps", "typeSwitch", kVariadic, 21, linkTypeSwitch},
    {"java/lang/runtime/SwitchBootstraps", "enumSwitch", kVariadic, 21, linkEnumSwitch},
}};

const KnownBootstrap* recognize(const ConstantPool& pool, MethodHandleRef handle, int version) {
  if (handle.kind != ReferenceKind::InvokeStatic || pool.tag(handle.memberIndex) != Tag::Methodref) return nullptr;
  const MemberRef method = pool.member(handle.memberIndex);
  if (!method.descriptor.starts_with(kDescriptorStart)) return nullptr;
  for (const KnownBootstrap& known : kKnown) {
    if (method.name == known.name && pool.className(method.classIndex) == known.owner && version >= known.sinceJdk &&
        method.descriptor.substr(kDescriptorStart.size()) == known.descriptorEnd) {
      return &known;
    }
  }
  return nullptr;
}

}  // namespace

std::optional<CallTarget> linkKnownBootstrap(Thread& thread, RuntimeClass& caller, std::uint16_t index) {
  const ConstantPool& pool = caller.file.keepWhole().pool;
  const DynamicRef entry = pool.dynamic(index);
  BootstrapMethod bootstrap = caller.file.keepWhole().bootstrapMethod(entry.bootstrapIndex);
  const MethodHandleRef handle = pool.methodHandle(bootstrap.methodHandle);
  const KnownBootstrap* known = recognize(pool, handle, Jdk::of(thread).version());
  if (known == nullptr) return std::nullopt;
  // A loader may refuse its classes the bootstrap method's.
  if (!caller.isJdkCode) resolveClass(thread, caller, pool.member(handle.memberIndex).classIndex);
  return known->link(thread, {caller, entry.name, entry.descriptor, std::move(bootstrap.arguments)});
}

CallTarget nativeTarget(RuntimeClass& owner, std::string_view name, std::string_view descriptor,
                        NativeFunction function, const void* data, Shortcut shortcut) {
  RuntimeMethod& method =
      makeSyntheticMethod(owner, name, descriptor, {acc::kPrivate | acc::kStatic | acc::kNative | acc::kSynthetic});
  bindMethod(method, {.function = function, .data = data, .shortcut = shortcut});
  return {&method};
}

}  // namespace classload::vm
