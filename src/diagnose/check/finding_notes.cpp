#include "diagnose/check/finding_notes.hpp"

#include <algorithm>

#include "api/runtime_parts.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "diagnose/explain/copies.hpp"
#include "link/member_names.hpp"
#include "loader/definition.hpp"

namespace classload::vm {
namespace {

using Notes = std::vector<Finding::Note>;

bool declares(Mutator& mutator, const Bytes& bytes, const NameAndType& member) {
  Arena arena;
  SymbolScope symbols(mutator.world().symbols, false);
  const auto matches = [&](const auto& info) {
    return info.name == member.name && info.descriptor == member.descriptor;
  };
  try {
    const ClassFile file = parseClassFile(bytes, {}, arena, symbols);
    return std::any_of(file.fields.begin(), file.fields.end(), matches) ||
           std::any_of(file.methods.begin(), file.methods.end(), matches);
  } catch (const LinkageError&) {
    return false;
  }
}

Notes onMissingMember(Mutator& mutator, const Problem& problem) {
  const RuntimeClass& named = *problem.named;
  Notes notes{{"resolved in", placeOf(named).text() + ", which lacks it"}};
  std::set<std::string> told;
  for (const auto& group : {named.lineage, named.allInterfaces}) {
    for (const RuntimeClass* owner : group) {
      for (const Copy& copy : owner->isJdkCode&& owner != &named
                                  ? std::vector<Copy>()
                                  : copiesOf(mutator, *problem.loader, owner->binaryName())) {
        if (copy.element == owner->origin->element || !declares(mutator, copy.bytes, problem.member)) continue;
        const bool isSameLoader = copy.place.loaderName == named.loader().name();
        const std::string place =
            isSameLoader ? concat(copy.place.location, " (#", copy.place.position, ')') : copy.place.text();
        if (told.insert(place).second) notes.push_back({"present in", place + ", shadowed"});
      }
    }
  }
  if (problem.member.descriptor[0] != '(') {
    if (const RuntimeField* other = named.findField(problem.member.name)) {
      notes.push_back({"instead", concat("it has the type ", sourceName(other->descriptor()), ", not ",
                                         sourceName(problem.member.descriptor))});
    }
  } else if (const RuntimeMethod* other = named.findMethod(problem.member.name);
             other != nullptr && notes.size() == 1) {
    // The subject has simple names, which hide a change from javax.servlet to jakarta.servlet.
    notes.push_back({"wanted", quoteMethod(named.binaryName(), problem.member.name, problem.member.descriptor)});
    notes.push_back({"it has", quoteMethod(*other)});
  }
  return notes;
}

Notes onMissingClass(Mutator& mutator, const Problem& problem) {
  std::string loaders;
  for (const Loader* loader = problem.loader; loader != nullptr; loader = loader->parent()) {
    loaders += concat(loaders.empty() ? "" : ", ", loader->name());
  }
  Notes notes{{"not found by", "the loaders " + loaders}};
  for (std::string& hint : RuntimeParts::of(mutator).nearMisses().find(mutator, problem.item)) {
    notes.push_back({"near miss", concat(problem.item, ": ", hint)});
  }
  return notes;
}

}  // namespace

std::string describeFirstCause(const JavaException& error) {
  const auto isOwn = [](const StackFrame& frame) {
    return !frame.className.starts_with("java.") && !frame.className.starts_with("jdk.") &&
           !frame.className.starts_with("sun.");
  };
  std::string text;
  const StackFrame* own = nullptr;
  for (const JavaException* cause = &error; cause != nullptr; cause = cause->cause()) {
    text = cause->message().empty() ? cause->javaType() : concat(cause->javaType(), ": ", cause->message());
    // Report the first frame outside the JDK, since that is where the user can act.
    const std::vector<StackFrame>& trace = cause->stackTrace();
    if (const auto frame = std::find_if(trace.begin(), trace.end(), isOwn); frame != trace.end()) own = &*frame;
  }
  if (own == nullptr) return text;
  text += concat("\nat ", own->className, '.', own->methodName);
  return own->line >= 0 ? concat(text, " (", own->fileName, ':', own->line, ')') : text;
}

Notes notesOn(Mutator& mutator, FindingKind kind, const Problem& problem) {
  if (kind == FindingKind::MissingClass) return onMissingClass(mutator, problem);
  if (kind == FindingKind::MissingMember && !problem.member.name.empty()) return onMissingMember(mutator, problem);
  if (kind == FindingKind::FailedInitializer) return {{"first cause", describeFirstCause(problem.error)}};
  Notes notes;
  if (problem.named != nullptr) {
    notes.push_back(
        {problem.step == Problem::Step::Selection ? "declared in" : "resolved in", placeOf(*problem.named).text()});
  }
  if (problem.named != nullptr && problem.error.javaType() == "java.lang.InstantiationError") {
    // A JVM's message is the name alone.
    const std::string_view what = problem.named->isInterface() ? "an interface" : "abstract";
    notes.push_back({"reason", concat("it is ", what, ", so `new` cannot make one")});
  } else if (problem.step == Problem::Step::Selection && kind == FindingKind::IllegalAccess) {
    // Here too, a JVM's message is at most the name.
    notes.push_back({"reason", problem.error.account()});
  } else if (kind != FindingKind::UnimplementedMethod) {
    notes.push_back({"reason", problem.error.message()});
  }
  if (kind == FindingKind::ConstraintViolation || kind == FindingKind::BrokenClass) {
    if (!problem.error.account().empty()) notes.push_back({"details", problem.error.account()});
  }
  return notes;
}

}  // namespace classload::vm
