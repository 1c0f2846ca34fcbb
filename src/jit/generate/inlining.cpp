// Which calls are inlined. Sizes are in translated instructions that have run.

#include "jit/generate/generator.hpp"
#include "model/loader.hpp"

namespace classload::vm::jit {
namespace {

/// A callee is inlined if it is no larger than `calleeSize`, while the code so far is no larger than `totalSize`.
struct InliningRule {
  std::size_t calleeSize;
  std::size_t totalSize;
  std::size_t depth;
};

/// It takes no more code than its call would.
constexpr InliningRule kTrivial{8, 3000, 10};
constexpr InliningRule kUsual{30, 400, 6};
constexpr InliningRule kInLoop{60, 600, 6};
/// Method handles are chains of small methods, which fold away once their handle is a constant.
constexpr InliningRule kOfMethodHandle{60, 3000, 24};
/// What a callee that has been compiled by itself may have grown to.
constexpr std::size_t kLargestCompiledCallee = 100;

}  // namespace

bool Generator::shouldInline(const Executable& callee) const {
  if (callee.body == nullptr || callee.entry.load(std::memory_order_relaxed) == nullptr) return false;
  if (b() + callee.frameSlots > kMostSlots || !MethodShape::canCompile(callee)) return false;
  const RuntimeClass& owner = *callee.method->owner;
  // When a plug-in ends, the calls that enter it from outside have to notice.
  const PluginState* plugin = owner.loader().plugin();
  if (plugin != nullptr && plugin != job_.compilation.entry->method->method->owner->loader().plugin()) return false;

  const std::size_t size = countLinkedInstructions(translationOf(callee), kInLoop.calleeSize);
  const auto fits = [&](const InliningRule& rule) {
    return size <= rule.calleeSize && instructionsWritten_ <= rule.totalSize && scope_->method.depth < rule.depth;
  };
  const bool hasConstantFirst = site().argumentSlots != 0 && values_[c()].object() != nullptr;
  if (owner.isJdkCode && owner.name.starts_with("java/lang/invoke/") &&
      (hasConstantFirst || scope_->translation.opOf(&at()) == Op::CallLinked) && fits(kOfMethodHandle)) {
    return true;
  }
  for (const InlinedMethod* outer = &scope_->method; outer != nullptr; outer = outer->caller) {
    if (outer->code == &callee) return false;
  }
  if (fits(kTrivial)) return true;
  const CompiledMethod* compiled = knownCompiledMethodOf(callee);
  if (compiled != nullptr && compiled->start.instructions > kLargestCompiledCallee) return false;
  return fits(kUsual) || (fits(kInLoop) && (scope_->isInCallersLoop || scope_->shape.isInLoop(index_)));
}

}  // namespace classload::vm::jit
