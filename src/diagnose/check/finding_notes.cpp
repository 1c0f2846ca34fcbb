#include "diagnose/check/finding_notes.hpp"

#include <algorithm>

#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "diagnose/check/missing_libraries.hpp"
#include "diagnose/explain/inventory.hpp"
#include "diagnose/explain/module_visibility.hpp"
#include "link/member_names.hpp"
#include "loader/definition.hpp"
#include "loader/error_facts.hpp"
#include "loader/loading.hpp"

namespace classload::vm {
namespace {

using Notes = std::vector<Finding::Note>;

bool declares(const Bytes& bytes, const NameAndType& member) {
  Arena arena;
  const auto matches = [&](const auto& info) {
    return info.name == member.name && info.descriptor == member.descriptor;
  };
  try {
    const ClassFile file = parseClassFile(bytes, {}, arena);
    return std::any_of(file.fields.begin(), file.fields.end(), matches) ||
           std::any_of(file.methods.begin(), file.methods.end(), matches);
  } catch (const LinkageError&) {
    return false;
  }
}

/// The class files that declare a member which the class lacks.
Notes onFilesWithMember(Mutator& mutator, Inventory& inventory, const Problem& problem) {
  const RuntimeClass& named = *problem.named;
  Notes notes;
  std::set<std::string> told;
  std::string order;
  for (const auto& group : {named.lineage, named.allInterfaces}) {
    for (const RuntimeClass* owner : group) {
      if (owner->isJdkCode && owner != &named) continue;
      const Copy used = inventory.copyOf(mutator, *owner);
      if (used.bytes != owner->file.keepWhole().bytes && declares(used.bytes, problem.member)) {
        notes.push_back({"present in", used.place.text() + ", before the class was transformed"});
      }
      std::vector<Copy> copies = inventory.copiesOf(mutator, *problem.loader, owner->binaryName());
      if (!problem.loader->isAtOrBelow(owner->loader())) {
        for (Copy& copy : inventory.ownCopiesOf(mutator, owner->loader(), owner->binaryName())) copies.push_back(copy);
      }
      for (const Copy& copy : copies) {
        if (copy.element == used.element || !declares(copy.bytes, problem.member)) continue;
        const bool isSamePath = copy.place.loaderName == named.loader().name() && copy.place.position != 0;
        const std::string place =
            isSamePath ? concat(copy.place.location, " (#", copy.place.position, ')') : copy.place.text();
        if (told.insert(place).second) notes.push_back({"present in", place + ", shadowed"});
        if (order.empty() && isSamePath && copy.place.position > used.place.position && used.place.position != 0) {
          order = concat(copy.place.location, " in place of ", used.place.location);
        }
      }
    }
  }
  if (!order.empty()) notes.push_back({"try", order});
  return notes;
}

Notes onMissingMember(Mutator& mutator, Inventory& inventory, const Problem& problem) {
  const RuntimeClass& named = *problem.named;
  Notes notes = named.file.exists() ? onFilesWithMember(mutator, inventory, problem) : Notes();
  notes.insert(notes.begin(), {"resolved in", inventory.placeOf(mutator, named).text() + ", which lacks it"});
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

/// The loaders that search for the class when `asked` is asked, the latest first.
std::string searchersOf(Mutator& mutator, Loader& asked, const std::string& className) {
  SearchTrail trail;
  try {
    tryLoadClass(mutator, asked, internalName(className), trail);
  } catch (const JavaException&) {  // NOLINT(bugprone-empty-catch): the trail has those that came before the failure
  } catch (const SourceError&) {    // NOLINT(bugprone-empty-catch)
  }
  trail.noteMiss(asked);
  std::sort(trail.searched.begin(), trail.searched.end(),
            [](auto* one, auto* other) { return one->id() > other->id(); });
  std::string names;
  for (const Loader* loader : trail.searched) names += concat(names.empty() ? "" : ", ", loader->name());
  // A Java loader's delegation leaves no trail.
  const bool hasJava = std::any_of(trail.searched.begin(), trail.searched.end(),
                                   [](const Loader* loader) { return loader->kind() == LoaderKind::Java; });
  return concat(trail.searched.size() > 1 ? "the loaders " : "the loader ", names,
                hasJava ? ", and any that Java code asked" : "");
}

Notes onMissingClass(Mutator& mutator, Inventory& inventory, const Problem& problem) {
  Notes notes{{"not found by", searchersOf(mutator, *problem.loader, problem.item)}};
  for (std::string& hint : inventory.nearMisses(mutator, *problem.loader, problem.item)) {
    notes.push_back({"near miss", concat(problem.item, ": ", hint)});
  }
  if (const std::string_view module = unresolvedJdkModuleOf(mutator, problem.item); !module.empty()) {
    notes.push_back({"run with", concat("--add-modules ", module)});
  } else if (const std::string_view artifact = artifactForFormerJdkClass(problem.item); !artifact.empty()) {
    notes.push_back({"add", concat(artifact, ", since JDK 11 dropped this API")});
  }
  return notes;
}

/// For a class that its loader lists but does not find.
void addModuleThatHides(Mutator& mutator, Inventory& inventory, const Problem& problem, Notes& notes) {
  for (const OwnPath& path : inventory.contentsOf(mutator, *problem.loader).paths()) {
    std::string hidden = describeHiddenCopy(mutator, *problem.loader, *problem.loader, path, problem.item);
    if (!hidden.empty()) notes.push_back({"hidden", std::move(hidden)});
  }
}

/// The flags of `java`, and the lines of a module-info, that would allow the access.
Notes onModuleDenial(const ErrorFacts& facts) {
  const ModuleDenial& denial = *facts.denial;
  const auto orUnnamed = [](const std::string& module) { return module.empty() ? "ALL-UNNAMED" : module; };
  std::string flags;
  Notes notes;
  if (facts.kind == ErrorFacts::Kind::ModuleNotRead) {
    flags = concat(" --add-reads ", denial.user, '=', orUnnamed(denial.owner));
    if (!denial.owner.empty())
      notes.push_back({"declare", concat("`requires ", denial.owner, ";` in module ", denial.user)});
  }
  if (!denial.isExported) {
    flags += concat(" --add-exports ", denial.owner, '/', facts.subject, '=', orUnnamed(denial.user));
    if (!denial.isOwnerOfJdk)
      notes.push_back({"declare", concat("`exports ", facts.subject, ";` in module ", denial.owner)});
  }
  if (denial.canFlagsNameBoth && !flags.empty())
    notes.push_back({notes.empty() ? "run with" : "or run with", flags.substr(1)});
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

Notes notesOn(Mutator& mutator, Inventory& inventory, FindingKind kind, const Problem& problem) {
  if (kind == FindingKind::MissingClass) return onMissingClass(mutator, inventory, problem);
  if (kind == FindingKind::MissingMember && !problem.member.name.empty())
    return onMissingMember(mutator, inventory, problem);
  if (kind == FindingKind::FailedInitializer) return {{"first cause", describeFirstCause(problem.error)}};
  Notes notes;
  if (problem.named != nullptr) {
    notes.push_back({problem.step == Problem::Step::Selection ? "declared in" : "resolved in",
                     inventory.placeOf(mutator, *problem.named).text()});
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
  if (const ErrorFacts& facts = factsOf(problem.error); facts.denial) {
    for (Finding::Note& note : onModuleDenial(facts)) notes.push_back(std::move(note));
  }
  if (problem.error.javaType() == "java.lang.ClassNotFoundException")
    addModuleThatHides(mutator, inventory, problem, notes);
  if (kind == FindingKind::ConstraintViolation || kind == FindingKind::BrokenClass) {
    if (!problem.error.account().empty()) notes.push_back({"details", problem.error.account()});
  }
  return notes;
}

}  // namespace classload::vm
