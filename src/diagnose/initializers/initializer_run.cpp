#include "diagnose/initializers/initializer_run.hpp"

#include <algorithm>
#include <set>

#include "api/access.hpp"
#include "classfile/modified_utf8.hpp"
#include "diagnose/explain/inventory.hpp"
#include "diagnose/initializers/watched_initialization.hpp"
#include "link/engine.hpp"
#include "link/initialization.hpp"
#include "loader/error_facts.hpp"

namespace classload::vm {
namespace {

std::string textOf(const JavaException& error) { return concat(error.javaType(), ' ', error.message()); }

/// What the first user of a class got, when its initializer threw `thrown`.
JavaException asFirstMet(Mutator& mutator, const JavaException& thrown) {
  if (mutator.world().get<Engine>().isInstance(mutator, thrown, "java/lang/Error")) return thrown;
  return JavaException(
      {.javaType = "java.lang.ExceptionInInitializerError", .cause = std::make_shared<JavaException>(thrown)});
}

/// The class whose initializer `error` left first; empty if its stack trace does not say.
std::string firstToFail(const JavaException& error) {
  const bool isWrapped = error.javaType() == "java.lang.ExceptionInInitializerError" && error.cause() != nullptr;
  const std::vector<StackFrame>& trace = (isWrapped ? *error.cause() : error).stackTrace();
  const auto frame =
      std::find_if(trace.begin(), trace.end(), [](const StackFrame& it) { return it.methodName == "<clinit>"; });
  return frame != trace.end() ? frame->className : "";
}

const JavaException* failureOfClass(Mutator& mutator, Loader& loader, const std::string& className) {
  for (const Loader* owner : loadersReachedBy(mutator, loader)) {
    if (const RuntimeClass* type = owner->findLoaded(internalName(className))) return initializationFailure(*type);
  }
  return nullptr;
}

}  // namespace

const Problem* InitializerRun::find(Mutator& mutator, const Problems& problems, Loader& loader,
                                    const std::string& key) {
  for (const Loader* owner : loadersReachedBy(mutator, loader)) {
    if (const auto found = problems.find({owner, key}); found != problems.end()) return &found->second;
  }
  return nullptr;
}

void InitializerRun::expect(const Problem& problem) {
  byError_.try_emplace({problem.loader, textOf(problem.error)}, problem);
}

Problem InitializerRun::rootOf(Mutator& mutator, Problem problem) const {
  // Follow the error back to the first failure. If Java code caught that one, it has not been reported yet.
  for (std::set<std::string> seen; !failedClassOf(problem.error).empty();) {
    const std::string failed = failedClassOf(problem.error);
    if (const Problem* known = find(mutator, byFailedClass_, *problem.loader, failed)) return *known;
    const JavaException* first = failureOfClass(mutator, *problem.loader, failed);
    if (first == nullptr || !seen.insert(failed).second) break;
    problem.error = asFirstMet(mutator, *first);
    const std::string source = firstToFail(problem.error);
    problem.item = failureOfClass(mutator, *problem.loader, source) != nullptr ? source : failed;
  }
  const Problem* known = find(mutator, byError_, *problem.loader, textOf(problem.error));
  return known != nullptr ? *known : problem;
}

std::optional<Problem> InitializerRun::initialize(Loader& loader, RuntimeClass& type) {
  const WatchedInitialization watched =
      initializeAndWatch(enter(threadRegistry_, [&](Thread& thread) { return handleOf(thread, type); }));
  if (!watched.failure) return std::nullopt;
  const std::string first = watched.failedClasses.empty() ? type.binaryName() : watched.failedClasses.front();
  Problem problem = enter(threadRegistry_, [&](Thread& thread) {
    Problem root = rootOf(thread, {Problem::Step::Initialization, *watched.failure, first, {}, &loader});
    root.use = {.className = type.binaryName(), .place = inventory_.placeOf(thread, type)};
    return root;
  });
  problem.isHandled = false;
  for (const std::string& failed : watched.failedClasses) byFailedClass_.try_emplace({&loader, failed}, problem);
  return problem;
}

}  // namespace classload::vm
