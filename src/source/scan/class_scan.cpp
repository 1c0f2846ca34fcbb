#include <classload/class_scan.hpp>
#include <classload/sources.hpp>

#include <algorithm>
#include <map>
#include <set>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "classfile/modified_utf8.hpp"
#include "classfile/view/annotation_reader.hpp"
#include "source/jdk/jdk_home.hpp"
#include "source/jdk/jimage.hpp"
#include "source/path/search_path.hpp"

namespace classload::vm {

using BinaryNames = std::vector<std::string>;

/// The class files of a JDK, by their paths.
class JdkClassFiles {
 public:
  explicit JdkClassFiles(const JdkHome& jdk) {
    if (!jdk.image.empty()) image_.emplace(jdk.image);
    for (const std::string& jar : jdk.bootJars) jars_.push_back(std::make_unique<JarSource>(jar));
  }

  std::optional<Bytes> read(std::string_view path) const {
    const std::string_view module = image_ ? image_->moduleOf(packageOf(path)) : "";
    if (!module.empty()) return image_->read(module, path);
    for (const std::unique_ptr<JarSource>& jar : jars_) {
      if (std::optional<Bytes> found = jar->read(path)) return found;
    }
    return std::nullopt;
  }

 private:
  std::optional<Jimage> image_;
  std::vector<std::unique_ptr<JarSource>> jars_;
};

/// An annotation's type, and that of the annotations in its `value`, if it may be the container of repeated ones.
struct AnnotationUse {
  std::string type;
  std::string containedType{};

  auto operator<=>(const AnnotationUse&) const = default;
};
using AnnotationUses = std::set<AnnotationUse>;

/// What a scan keeps of a class.
struct ScannedClass {
  PathElementPtr element;  ///< null for a class of the JDK
  std::string superclass;
  BinaryNames interfaces;
  AnnotationUses annotations;
  AnnotationUses annotationsOfMembers;
  std::string container;  ///< of an annotation's interface: what its @Repeatable names
};

namespace {

void noteAnnotations(const std::vector<Annotation>& annotations, AnnotationUses& uses) {
  for (const Annotation& annotation : annotations) {
    const AnnotationValue* value = annotation.find("value");
    const auto* items = value != nullptr ? std::get_if<AnnotationValue::Array>(&value->value) : nullptr;
    const auto* first = items != nullptr && !items->empty() ? std::get_if<Annotation>(&items->front().value) : nullptr;
    uses.insert({annotation.type, first != nullptr ? first->type : ""});
  }
}

ScannedClass withSupertypes(const RawClass& file, PathElementPtr element) {
  ScannedClass scanned{std::move(element)};
  if (file.superClass != 0) scanned.superclass = binaryName(file.pool().className(file.superClass));
  for (const std::uint16_t index : file.interfaces)
    scanned.interfaces.push_back(binaryName(file.pool().className(index)));
  return scanned;
}

void addAnnotations(const RawClass& file, ScannedClass& scanned) {
  file.reportingFaults([&] {
    const std::vector<Annotation> annotations = annotationsIn(file, file.attributes);
    noteAnnotations(annotations, scanned.annotations);
    for (const Annotation& annotation : annotations) {
      const AnnotationValue* value =
          annotation.type == "java.lang.annotation.Repeatable" ? annotation.find("value") : nullptr;
      const auto* container = value != nullptr ? std::get_if<AnnotationValue::Type>(&value->value) : nullptr;
      if (container != nullptr) scanned.container = container->name;
    }
    const std::vector<RawMember> components = recordComponentsOf(file).value_or(std::vector<RawMember>());
    for (const std::vector<RawMember>* members : {&file.fields, &file.methods, &components}) {
      for (const RawMember& member : *members) {
        noteAnnotations(annotationsIn(file, member.attributes), scanned.annotationsOfMembers);
        for (const std::vector<Annotation>& ofParameter : parameterAnnotationsIn(file, member.attributes)) {
          noteAnnotations(ofParameter, scanned.annotationsOfMembers);
        }
      }
    }
  });
}

bool isScannedPath(std::string_view path) {
  return path.ends_with(".class") && !path.starts_with("META-INF/") && !path.ends_with("module-info.class");
}

}  // namespace
}  // namespace classload::vm

namespace classload {

class ClassScan::Index {
 public:
  Index(const ClassPath& path, const vm::JdkHome& jdk, unsigned jobs)
      : jdk_(jdk), search_(path, {.release = jdk.feature}) {
    std::vector<Candidate> candidates = listCandidates();
    vm::forEachInParallel(candidates.size(), jobs, {}, [&](std::size_t index) { scan(candidates[index]); });
    for (Candidate& candidate : candidates) {
      if (candidate.problem) problems.push_back({candidate.element->location, candidate.name, *candidate.problem});
      if (candidate.scanned) types_.emplace(std::move(candidate.name), std::move(*candidate.scanned));
    }
    linkSupertypes();
  }

  /// A class of the path, or null.
  const vm::ScannedClass* find(std::string_view name) const {
    const auto found = types_.find(name);
    return found != types_.end() && found->second.element ? &found->second : nullptr;
  }

  std::optional<ClassView> view(std::string_view name) const {
    const vm::ScannedClass* scanned = find(name);
    if (scanned == nullptr) return std::nullopt;
    std::optional<vm::FoundFile> found = search_.read(*scanned->element, classFilePath(name));
    if (!found) throw SourceError(vm::concat(name, " is no longer in ", scanned->element->location));
    return ClassView(std::move(found->bytes));
  }

  vm::BinaryNames select(vm::FunctionRef<bool(std::string_view, const vm::ScannedClass&)> isWanted) const {
    vm::BinaryNames names;
    for (const auto& [name, scanned] : types_) {
      if (scanned.element && isWanted(name, scanned)) names.push_back(name);
    }
    return names;
  }

  /// The types below `roots`. With `byClassesOnly`, interfaces pass nothing on.
  std::set<std::string_view> below(std::vector<std::string_view> roots, bool byClassesOnly) const {
    std::set<std::string_view> found;
    while (!roots.empty()) {
      const std::string_view type = roots.back();
      roots.pop_back();
      for (auto [edge, end] = subtypes_.equal_range(type); edge != end; ++edge) {
        if (byClassesOnly && types_.find(edge->second)->second.superclass != type) continue;
        if (found.insert(edge->second).second) roots.push_back(edge->second);
      }
    }
    return found;
  }

  vm::BinaryNames carrying(std::string_view annotation, vm::AnnotationUses vm::ScannedClass::*where) const {
    const vm::ScannedClass declared = annotationInterface(annotation);
    const auto isIt = [&](const vm::AnnotationUse& use) {
      return use.type == annotation || (use.containedType == annotation && use.type == declared.container);
    };
    std::vector<std::string_view> carriers;
    for (const auto& [name, scanned] : types_) {
      if (std::ranges::any_of(scanned.*where, isIt)) carriers.emplace_back(name);
    }
    const bool isInherited =
        where == &vm::ScannedClass::annotations && declared.annotations.contains({"java.lang.annotation.Inherited"});
    std::set<std::string_view> found = isInherited ? below(carriers, true) : std::set<std::string_view>();
    found.insert(carriers.begin(), carriers.end());
    return select([&](std::string_view name, const vm::ScannedClass& /*scanned*/) { return found.contains(name); });
  }

  std::vector<Problem> problems;
  std::set<std::string> missingSupertypes;

 private:
  struct Candidate {
    std::string path;
    vm::PathElementPtr element;
    std::string name{};
    std::optional<vm::ScannedClass> scanned{};
    std::optional<std::string> problem{};
  };

  /// Each class file once, in the order of the path.
  std::vector<Candidate> listCandidates() {
    std::vector<Candidate> candidates;
    std::set<std::string> seen;
    for (const vm::PathElementPtr& element : search_.elements()) {
      for (std::string& path : filesOf(*element)) {
        if (vm::isScannedPath(path) && seen.insert(path).second) candidates.push_back({std::move(path), element});
      }
    }
    return candidates;
  }

  std::vector<std::string> filesOf(const vm::PathElement& element) {
    std::string reason = element.skipped() ? element.skipReason : "it cannot list its files";
    try {
      if (std::optional<std::vector<std::string>> files = search_.list(element)) return std::move(*files);
    } catch (const SourceError& error) {
      reason = error.what();
    }
    // Manifests often name optional jars.
    const bool isOptional = element.skipped() && element.origin == vm::PathElement::Origin::Manifest;
    if (!isOptional) problems.push_back({element.location, "", std::move(reason)});
    return {};
  }

  void scan(Candidate& candidate) const {
    candidate.name = vm::dotted(std::string_view(candidate.path).substr(0, candidate.path.rfind('.')));
    try {
      if (jdk_.read(candidate.path)) return;
      std::optional<vm::FoundFile> found = search_.find(candidate.path);
      if (!found) return;
      candidate.element = found->element;
      const vm::RawClass file(std::move(found->bytes));
      const std::string declared = vm::binaryName(file.name());
      if (classFilePath(declared) != candidate.path || file.isModule()) {
        candidate.problem = vm::concat(candidate.path, " holds the class ", declared);
        return;
      }
      // A class with damaged annotations still loads, so it is kept as well as reported.
      vm::addAnnotations(file, candidate.scanned.emplace(vm::withSupertypes(file, candidate.element)));
    } catch (const Error& error) {
      candidate.problem = error.what();
    }
  }

  std::optional<vm::ScannedClass> scanJdkClass(std::string_view name) const {
    std::optional<Bytes> bytes = jdk_.read(classFilePath(name));
    if (!bytes) return std::nullopt;
    const vm::RawClass file(std::move(*bytes));
    vm::ScannedClass scanned = vm::withSupertypes(file, nullptr);
    vm::addAnnotations(file, scanned);
    return scanned;
  }

  /// Empty if it is nowhere.
  vm::ScannedClass annotationInterface(std::string_view name) const {
    const vm::ScannedClass* scanned = find(name);
    return scanned != nullptr ? *scanned : scanJdkClass(name).value_or(vm::ScannedClass());
  }

  /// Adds the JDK's types that are supertypes, and fills in subtypes_.
  void linkSupertypes() {
    std::vector<const Types::value_type*> pending;
    for (const Types::value_type& type : types_) pending.push_back(&type);
    const auto link = [&](std::string_view name, const std::string& supertype) {
      subtypes_.emplace(supertype, name);
      if (types_.contains(supertype) || missingSupertypes.contains(supertype)) return;
      if (std::optional<vm::ScannedClass> scanned = scanJdkClass(supertype)) {
        pending.push_back(&*types_.emplace(supertype, std::move(*scanned)).first);
      } else {
        missingSupertypes.insert(supertype);
      }
    };
    while (!pending.empty()) {
      const auto& [name, scanned] = *pending.back();
      pending.pop_back();
      if (!scanned.superclass.empty()) link(name, scanned.superclass);
      for (const std::string& supertype : scanned.interfaces) link(name, supertype);
    }
  }

  using Types = std::map<std::string, vm::ScannedClass, std::less<>>;

  vm::JdkClassFiles jdk_;
  vm::SearchPath search_;
  Types types_;
  std::multimap<std::string_view, std::string_view> subtypes_;  // the direct ones; views into types_
};

ClassScan::ClassScan(const ClassPath& path, const Options& options)
    : index_(std::make_shared<Index>(path, vm::JdkHome::find(options.javaHome), options.jobs)) {}

ClassScan::ClassScan(const ClassPath& path) : ClassScan(path, Options()) {}

std::vector<std::string> ClassScan::classes() const {
  return index_->select([](std::string_view /*name*/, const vm::ScannedClass& /*scanned*/) { return true; });
}

std::vector<std::string> ClassScan::subtypesOf(std::string_view type) const {
  const std::set<std::string_view> found = index_->below({type}, false);
  return index_->select(
      [&](std::string_view name, const vm::ScannedClass& /*scanned*/) { return found.contains(name); });
}

std::vector<std::string> ClassScan::annotatedWith(std::string_view annotation) const {
  return index_->carrying(annotation, &vm::ScannedClass::annotations);
}

std::vector<std::string> ClassScan::withMemberAnnotatedWith(std::string_view annotation) const {
  return index_->carrying(annotation, &vm::ScannedClass::annotationsOfMembers);
}

std::optional<ClassView> ClassScan::view(std::string_view className) const { return index_->view(className); }

std::optional<std::string> ClassScan::locationOf(std::string_view className) const {
  const vm::ScannedClass* scanned = index_->find(className);
  return scanned != nullptr ? std::optional(scanned->element->location) : std::nullopt;
}

const std::vector<ClassScan::Problem>& ClassScan::problems() const noexcept { return index_->problems; }

std::vector<std::string> ClassScan::missingSupertypes() const {
  return {index_->missingSupertypes.begin(), index_->missingSupertypes.end()};
}

}  // namespace classload
