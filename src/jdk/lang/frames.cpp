#include "jdk/lang/frames.hpp"

#include <algorithm>

#include "jdk/jdk.hpp"
#include "jdk/lang/host_class.hpp"

namespace classload::vm {
namespace {

bool isAnnotated(const RuntimeMethod& method, std::string_view annotation) {
  const RuntimeClass& owner = *method.owner;
  const std::uint32_t table = method.info->attributesAt;
  return owner.mayUseVmAnnotations() && table != 0 && owner.file.keepWhole().hasAnnotation(table, annotation);
}

bool isReflectionAccessorClass(const RuntimeClass* type) {
  return type->isJdkCode && (type->name == "jdk/internal/reflect/MethodAccessorImpl" ||
                             type->name == "jdk/internal/reflect/ConstructorAccessorImpl");
}

}  // namespace

bool isHiddenFrame(const RuntimeMethod& method) {
  // A method that no class file declares is part of a call site.
  return method.owner->isHidden || method.info->attributesAt == 0 ||
         isAnnotated(method, "Ljdk/internal/vm/annotation/Hidden;");
}

bool isReflectionFrame(const RuntimeMethod& method) {
  const RuntimeClass& owner = *method.owner;
  if (owner.name == "java/lang/reflect/Method") return method.name() == "invoke";
  if (owner.name == "java/lang/reflect/Constructor") return method.name().text().starts_with("newInstance");
  return std::any_of(owner.lineage.begin(), owner.lineage.end(), isReflectionAccessorClass);
}

bool isTransparentToCallers(const RuntimeMethod& method) {
  return isReflectionFrame(method) || isAnnotated(method, "Ljava/lang/invoke/LambdaForm$Compiled;");
}

std::vector<FrameInfo> visibleFrames(const Thread& thread, const RuntimeClass* making) {
  const std::size_t mostFrames = Jdk::of(thread).settings().flags.stackTraceDepth;
  std::vector<FrameInfo> frames;
  thread.walkFrames([&](const FrameInfo& frame) {
    const RuntimeMethod& method = *frame.method;
    const bool makesThrowable = making != nullptr && making->isSubclassOf(*method.owner) &&
                                (method.isConstructor() || method.name() == "fillInStackTrace");
    if (makesThrowable) return true;
    making = nullptr;
    if (!isHiddenFrame(method)) frames.push_back(frame);
    return frames.size() < mostFrames;
  });
  return frames;
}

FrameInfo callerFrame(const Thread& thread, std::size_t depth) {
  FrameInfo found{};
  std::size_t passed = 0;
  thread.walkFrames([&](const FrameInfo& frame) {
    // The frames before the caller's are the asker's own, even where that is Method.invoke.
    if (passed++ >= depth && !isTransparentToCallers(*frame.method)) found = frame;
    return found.method == nullptr;
  });
  return found;
}

const RuntimeMethod* callerMethod(const Thread& thread, std::size_t depth) { return callerFrame(thread, depth).method; }

RuntimeClass* callerClass(const Thread& thread, std::size_t depth) {
  const RuntimeMethod* method = callerMethod(thread, depth);
  return method != nullptr ? method->owner : nullptr;
}

}  // namespace classload::vm
