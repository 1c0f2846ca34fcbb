#include "jdk/lang/backtrace.hpp"

#include <algorithm>

#include "classfile/modified_utf8.hpp"
#include "jdk/java_values.hpp"
#include "loader/modules.hpp"
#include "loader/system_modules.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"

// A backtrace is a long[] with a method and an offset for each frame. If some of those methods can be unloaded, it is
// an Object[] of that array and a mirror from each of their spaces.
namespace classload::vm {
namespace {

constexpr std::string_view kElement = "java/lang/StackTraceElement";

int lineOf(const FrameInfo& frame) {
  constexpr int kInNativeMethod = -2;
  const RuntimeMethod& method = *frame.method;
  if (method.flags().isNative()) return kInNativeMethod;
  if (method.info->codeAt == 0) return -1;
  return method.owner->file.keepWhole().lineAt(*method.info, static_cast<std::size_t>(std::max(frame.offset, 0)));
}

/// Null if it has none.
Ref loaderNameOf(Thread& thread, const Loader& loader) {
  if (loader.kind() == LoaderKind::Java) return getField(thread, loader.object(), "name");
  return loader.isBootstrap() || loader.name().empty() ? nullptr : newString(thread, loader.name());
}

Ref moduleVersionOf(Thread& thread, const Module& module) {
  if (const ModuleDeclaration* declared = module.declaration()) {
    return declared->version.empty() ? nullptr : internedString(thread, declared->version);
  }
  Ref version = getField(thread, getField(thread, module.object(), "descriptor"), "version");
  return version == nullptr ? nullptr : getField(thread, version, "version");
}

/// What toString() leaves out: the name of a built-in loader, and the version of a module of the JDK.
std::int8_t formatOf(const RuntimeClass& type) {
  constexpr int kBuiltInLoader = 1;
  constexpr int kJdkModule = 2;
  const LoaderKind kind = type.loader().kind();
  const bool isBuiltIn = kind == LoaderKind::Platform || kind == LoaderKind::System;
  return static_cast<std::int8_t>((isBuiltIn ? kBuiltInLoader : 0) | (moduleOf(type).isSystem() ? kJdkModule : 0));
}

}  // namespace

Ref newBacktrace(Thread& thread, std::span<const FrameInfo> frames) {
  std::vector<Ref> parts{newPrimitiveArray(thread, 'J', 2 * frames.size())};
  std::vector<const ClassSpace*> spaces;
  std::size_t index = 0;
  for (const FrameInfo& frame : frames) {
    storeElement(parts[0], index++, Slot::of(frame.method).bits);
    storeElement<std::int64_t>(parts[0], index++, frame.offset);
    const ClassSpace* space = frame.method->owner->space;
    if (space->isPermanent() || std::find(spaces.begin(), spaces.end(), space) != spaces.end()) continue;
    spaces.push_back(space);
    parts.push_back(mirrorOf(thread, *frame.method->owner));
  }
  return spaces.empty() ? parts[0] : newArrayOf(thread, "java/lang/Object", parts);
}

std::vector<FrameInfo> framesIn(Ref backtrace) {
  std::vector<FrameInfo> frames;
  if (backtrace == nullptr) return frames;
  Ref table = backtrace->type().kind == ObjectKind::ReferenceArray ? backtrace->element<Ref>(0) : backtrace;
  const std::span<const std::uint64_t> words = table->elements<std::uint64_t>();
  for (std::size_t index = 0; index < words.size(); index += 2) {
    frames.push_back({Slot{words[index]}.as<RuntimeMethod*>(), static_cast<std::int32_t>(words[index + 1])});
  }
  return frames;
}

StackFrame describeFrame(const FrameInfo& frame) {
  const RuntimeClass& owner = *frame.method->owner;
  return {owner.binaryName(), modifiedToUtf8(frame.method->name()), modifiedToUtf8(owner.file.keepWhole().sourceFile()),
          lineOf(frame)};
}

Ref newStackTraceElement(Thread& thread, const FrameInfo& frame) {
  Ref element = thread.newObject(initializedBootClass(thread, kElement));
  const LocalScope scope(thread);
  const RuntimeClass& owner = *frame.method->owner;
  const std::string_view file = owner.file.keepWhole().sourceFile();
  setField(element, "declaringClass", internString(thread, newString(thread, owner.binaryName())));
  setField(element, "methodName", internedString(thread, frame.method->name()));
  setField(element, "fileName", file.empty() ? nullptr : internedString(thread, file));
  setField<std::int32_t>(element, "lineNumber", lineOf(frame));
  setField(element, "classLoaderName", loaderNameOf(thread, owner.loader()));
  setField(element, "format", formatOf(owner));
  if (const Module& module = moduleOf(owner); module.isNamed()) {
    setField(element, "moduleName", internString(thread, newString(thread, module.name())));
    setField(element, "moduleVersion", moduleVersionOf(thread, module));
  }
  return element;
}

Ref newStackTrace(Thread& thread, std::span<const FrameInfo> frames) {
  std::vector<Ref> elements;
  elements.reserve(frames.size());
  for (const FrameInfo& frame : frames) elements.push_back(newStackTraceElement(thread, frame));
  return newArrayOf(thread, kElement, elements);
}

}  // namespace classload::vm
