#include "runtime/runtime_engine.hpp"

#include "classfile/modified_utf8.hpp"
#include "loader/loading.hpp"
#include "runtime/calls.hpp"
#include "runtime/class_library.hpp"
#include "runtime/stopper.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {

void RuntimeEngine::prepareThread(Mutator& mutator) { Thread::of(mutator).prepare(); }

Ref RuntimeEngine::internedString(Mutator& mutator, std::string_view text) { return vm::internedString(mutator, text); }

void RuntimeEngine::runInitializer(Mutator& mutator, RuntimeClass& type) {
  Thread& thread = Thread::of(mutator);
  const LocalScope scope(thread);
  thread.initializers().push_back({&type, thread.stack().top()});
  const ScopeExit finish([&] {
    thread.initializers().pop_back();
    if (thread.isStopping()) thread.budget().refuel(0);
  });
  std::optional<ExemptScope> exempt;
  if (type.isJdkCode) exempt.emplace(thread);
  RuntimeMethod* initializer = type.findMethod("<clinit>", "()V");
  if (initializer != nullptr && initializer->flags().isStatic()) call(thread, *initializer);
  if (type.isJdkCode) thread.world().get<ClassLibrary>().afterInitializer(thread, type);
}

bool RuntimeEngine::isShared(Mutator& mutator, const RuntimeClass& type) {
  Thread& thread = Thread::of(mutator);
  if (const Stop* stop = thread.stopper().current()) return !stop->code().contains(type);
  const PluginState* acting = thread.actingPlugin();
  return type.isJdkCode || (acting != nullptr && acting != type.loader().plugin());
}

std::string RuntimeEngine::describeCaller(Mutator& mutator) {
  std::string text;
  Thread::of(mutator).walkFrames([&](const FrameInfo& frame) {
    const RuntimeClass& owner = *frame.method->owner;
    text = concat(owner.binaryName(), '.', modifiedToUtf8(frame.method->name()));
    if (frame.offset >= 0 && !owner.file.keepWhole().sourceFile().empty()) {
      const int line = owner.file.keepWhole().lineAt(*frame.method->info, frame.offset);
      text +=
          concat(" (", modifiedToUtf8(owner.file.keepWhole().sourceFile()), line >= 0 ? concat(':', line) : "", ')');
    }
    return false;
  });
  return text;
}

std::string RuntimeEngine::threadName(Mutator& mutator) {
  return mutator.world().get<ClassLibrary>().threadName(Thread::of(mutator));
}

bool RuntimeEngine::isInstance(Mutator& mutator, const JavaException& error, std::string_view className) {
  const RuntimeClass* type = nullptr;
  if (Ref original = originalOf(Thread::of(mutator), error)) {
    type = &original->type();
  } else {
    const ExemptScope exempt(Thread::of(mutator));  // the error may be that there is no stack left
    SearchTrail trail;
    type =
        tryLoadClass(mutator, bootClass(mutator, "java/lang/Object").loader(), internalName(error.javaType()), trail);
  }
  for (; type != nullptr; type = type->superclass) {
    if (type->name == className && type->loader().isBootstrap()) return true;
  }
  return false;
}

JavaException::Parts RuntimeEngine::detached(Mutator& mutator, const JavaException& error) {
  JavaException::Parts parts = error.parts();
  if (Ref original = originalOf(Thread::of(mutator), error)) {
    parts.stackTrace = mutator.world().get<ClassLibrary>().stackTraceOf(Thread::of(mutator), original);
  }
  parts.original = nullptr;
  if (parts.cause) parts.cause = std::make_shared<JavaException>(detached(mutator, *parts.cause));
  return parts;
}

}  // namespace classload::vm
