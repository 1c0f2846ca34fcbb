#include "loader/definition.hpp"

#include <array>
#include <cinttypes>
#include <cstdio>

#include "classfile/modified_utf8.hpp"
#include "loader/class_access.hpp"
#include "loader/constraints.hpp"
#include "loader/error_facts.hpp"
#include "loader/events.hpp"
#include "loader/hierarchy_depth.hpp"
#include "loader/loaders.hpp"
#include "loader/package_rules.hpp"
#include "loader/tables.hpp"
#include "model/class_factory.hpp"

namespace classload::vm {
namespace {

/// How many bytes each byte of a class file counts towards the next collection.
constexpr std::size_t kPressurePerFileByte = 4;
/// The same for a file that is in the store already.
constexpr std::size_t kPressurePerSharedFileByte = 1;
/// A class's file, its tables and the code that is translated from it take about this much for each KiB of the file.
constexpr std::size_t kMemoryPerFileKibibyte = 2560;
/// What a class takes however small it is, and what the first one in a space takes on top of that.
constexpr std::size_t kMemoryPerClass = 512;
constexpr std::size_t kMemoryPerSpace = std::size_t{8} << 10;

/// Only the JDK may define classes in java.*. The message is that of ClassLoader.defineClass() if the caller gave the
/// name, and that of HotSpot if the name came from the class file.
void refuseJdkPackage(const Loader& loader, std::string_view name, bool isNameGiven) {
  if (loader.kind() <= LoaderKind::Platform || !name.starts_with("java/")) return;
  const std::string refusal =
      isNameGiven ? "Prohibited"
                  : concat("Class loader (instance of): ", describeLoader(loader), " tried to load prohibited");
  throw SecurityException(concat(refusal, " package name: ", binaryName(packageOf(name))),
                          concat("loader \"", loader.name(), "\" may not define ", binaryName(name)));
}

[[noreturn]] void refuseDuplicate(const Loader& loader, const RuntimeClass& first) {
  throw LinkageError(concat("loader ", describeLoader(loader), " attempted duplicate ", kindOf(first),
                            " definition for ", first.binaryName(), ". (", describePlaceWithParent(first), ')'),
                     "the name already stands for " + describeWithOrigin(first));
}

/// Defines one class. A ClassSpace frees no memory until it is unloaded, so nothing is stored there until all checks
/// have passed.
class Definer {
 public:
  Definer(Mutator& mutator, Loader& loader, ClassSpace& space, const ClassOrigin& origin, bool isJdkCode)
      : mutator_(mutator),
        loaders_(mutator.world().get<Loaders>()),
        loader_(loader),
        space_(space),
        origin_(&origin),
        isJdkCode_(isJdkCode),
        store_(mutator.world().store) {}

  /// For a temporary origin, which is moved into the space if the class is defined.
  Definer(Mutator& mutator, Loader& loader, ClassSpace& space, Definition& definition)
      : Definer(mutator, loader, space, definition.origin, definition.isJdkCode) {
    originToKeep_ = &definition.origin;
    checksPackage_ = definition.checksPackage;
    isFoundOnPath_ = false;
  }

  /// Returns the new class, or the existing one if the loader has recorded that name in the meantime.
  RuntimeClass& defineRegistered(std::optional<std::string_view> expectedName, FileContent content) try {
    if (expectedName) refuseJdkPackage(loader_, *expectedName, true);
    if (expectedName && checksPackage_) joinPackageEarly(*expectedName);
    if (hasTransformers()) transform(expectedName, content);
    const auto derive = [&](const ClassFile& file) {
      if (expectedName && *expectedName != file.name()) refuseWrongName(file, *expectedName);
      refuseJdkPackage(loader_, file.name(), false);
      if (!expectedName && checksPackage_) joinPackageEarly(file.name());
      return loadBoundedSupertypes(mutator_, loader_, file, origin_->location);
    };
    const ClassFile& file = parse(std::move(content), expectedName, derive);
    const Supertypes supertypes = derive(file);
    if (RuntimeClass* earlier = loader_.findLoaded(file.name())) return *earlier;
    return record(make(file, file.name(), supertypes, false));
  } catch (const LinkageError& error) {
    rethrowBlaming(error, expectedName.value_or(""));
  } catch (const SecurityException& error) {
    rethrowBlaming(error, expectedName.value_or(""));
  }

  RuntimeClass& defineHidden(std::optional<std::string_view> givenName, Bytes bytes) {
    const ClassFile& file = parse({std::move(bytes)}, givenName, [](const ClassFile& /*head*/) {});
    std::array<char, 24> suffix{};
    std::snprintf(suffix.data(), suffix.size(), "+0x%016" PRIx64, loaders_.nextHiddenNumber());
    const std::string name = concat(givenName.value_or(file.name()), suffix.data());
    refuseJdkPackage(loader_, name, false);
    const Supertypes supertypes = loadSupertypes(mutator_, loader_, file, origin_->location);
    RuntimeClass& made = make(file, name, supertypes, true);
    admit(made);
    return made;
  }

  bool hasDefined() const { return hasDefined_; }

 private:
  /// Of the JDK's code, transformers see the class library, but nothing that we or the JDK generate.
  bool hasTransformers() const {
    return (!loaders_.transformers().empty() || !tablesOf(loader_).transformers.empty()) &&
           (!isJdkCode_ || origin_->isClassLibrary);
  }

  [[gnu::noinline]] void transform(std::optional<std::string_view> name, FileContent& content) {
    PendingClass pending{loader_, name, *origin_, content.bytes};
    const bool byLoader = tablesOf(loader_).transformers.apply(mutator_, pending);
    if (!loaders_.transformers().apply(mutator_, pending) && !byLoader) return;
    content = {std::move(pending.file)};
    transformedOrigin_ = std::make_unique<ClassOrigin>(*origin_);
    transformedOrigin_->isTransformed = true;
    origin_ = originToKeep_ = transformedOrigin_.get();
  }

  /// Whether a class of the class library is checked like any other.
  bool checksClassLibrary() const { return origin_->isTransformed || loaders_.settings().verifyJdk; }

  FormatChecks formatChecks() const {
    if (!isJdkCode_ || (origin_->isClassLibrary && checksClassLibrary())) return FormatChecks::All;
    const bool isFromImage = isFoundOnPath_ && origin_->isClassLibrary && !origin_->element;
    return isFromImage ? FormatChecks::None : FormatChecks::Structure;
  }

  /// As in Java, a class joins its package before its supertypes load. But one that no jar or folder has given must
  /// leave nothing behind if it is refused, so it opens a new package only in make().
  void joinPackageEarly(std::string_view name) {
    const bool isFromSource = origin_->manifest || !origin_->url.empty() || !origin_->signers.empty();
    if (isFromSource || findDefinedPackage(loader_, packageOf(name)) != nullptr) {
      joinPackageWithCopy(loader_, name, *origin_);
      checksPackage_ = false;
    }
  }

  bool isCounted() const { return !isJdkCode_ || !loader_.isBuiltIn(); }

  std::size_t memoryFor(const Bytes& file) const {
    const bool isFirst = &space_ != &loader_.space() || tablesOf(loader_).definedCount == 0;
    return file.size() * kMemoryPerFileKibibyte / 1024 + kMemoryPerClass + (isFirst ? kMemoryPerSpace : 0);
  }

  /// Only what anyone could read from disk may outlast its classes.
  Retention retention() const {
    const bool isAsOnDisk = origin_->element ? origin_->element->isAsOnDisk : origin_->isClassLibrary;
    return isFoundOnPath_ && isAsOnDisk && !origin_->isTransformed ? Retention::Cached : Retention::WhileUsed;
  }

  /// The store needs the checksum of a whole file only to match it with a jar's entry, which the JDK's classes are not.
  void addChecksum() {
    constexpr std::size_t kTellingBytes = 256;
    if (!origin_->isClassLibrary || !content_.deflated.empty()) return ClassStore::addChecksum(content_);
    content_.crc = static_cast<std::uint32_t>(hashText(content_.bytes.text().substr(0, kTellingBytes)));
  }

  /// Takes the file from the store if it is there. Class memory is counted alike either way, so that a plug-in's limit
  /// does not depend on its neighbours.
  const ClassFile& parse(FileContent content, std::optional<std::string_view> name,
                         FunctionRef<void(const ClassFile&)> beforeRefusal) {
    content_ = std::move(content);
    const Bytes& bytes = content_.bytes;
    options_ = {.nameForErrors = name.value_or("<Unknown>"),
                .highestMajorVersion = loaders_.highestMajorVersion(),
                .previewEnabled = loaders_.settings().previewEnabled,
                .checks = formatChecks()};
    addChecksum();
    shared_ = store_.find(content_, options_, retention());
    if (!space_.isPermanent()) {
      Heap& heap = mutator_.world().get<Heap>();
      heap.addLoaderPressure(bytes.size() * (shared_ ? kPressurePerSharedFileByte : kPressurePerFileByte));
      heap.addPressure(mutator_, 0);
    }
    if (isCounted()) loaders_.requireClassMemory(mutator_, loader_, memoryFor(bytes));
    if (shared_) {
      borrowed_ = shared_->borrow(content_.deflated.empty() ? Bytes() : bytes);  // others may be the host's memory
      return *borrowed_;
    }
    try {
      parsed_ = parseClassFile(bytes, options_, scratch_, beforeRefusal);
      return parsed_;
    } catch (const LinkageError& error) {
      JavaException::Parts parts = error.parts();
      parts.account += concat(parts.account.empty() ? "" : "\n", "while defining ", describe(options_.nameForErrors));
      JavaException::raise(std::move(parts));
    }
  }

  std::string describe(std::string_view name) const {
    return describeWithOrigin(binaryName(name), loader_, origin_->location);
  }

  [[noreturn]] void refuseWrongName(const ClassFile& file, std::string_view expected) const {
    throwWithFacts(
        NoClassDefFoundError(concat(modifiedToUtf8(expected), " (wrong name: ", modifiedToUtf8(file.name()), ')'),
                             concat("the file for ", describe(expected), " holds ", binaryName(file.name()))),
        {ErrorFacts::Kind::WrongName, binaryName(expected), binaryName(expected)});
  }

  /// Makes the checks that need a class, on a stand-in that has no members.
  void checkCandidate(const ClassFile& file, std::string_view name, const Supertypes& supertypes, bool isHidden) {
    Package newPackage{packageOf(name), nullptr};
    RuntimeClass candidate;
    candidate.space = &space_;
    candidate.name = name;
    candidate.flags = file.flags;
    candidate.isHidden = isHidden;
    candidate.origin = origin_;
    candidate.superclass = supertypes.superclass;
    // The checks read only the top of the lineage, which is the superclass's.
    if (supertypes.superclass != nullptr) candidate.lineage = supertypes.superclass->lineage;
    candidate.interfaces = supertypes.interfaces;
    candidate.package = tablesOf(loader_).packages.find(newPackage.name);
    if (candidate.package == nullptr) {
      newPackage.module.set(&moduleForNewPackage(loader_, newPackage.name));
      candidate.package = &newPackage;
    }
    checkSupertypes(candidate, file);
    if (!isHidden) loaders_.constraints().checkNewClass(candidate);
  }

  RuntimeClass& make(const ClassFile& file, std::string_view name, const Supertypes& supertypes, bool isHidden) {
    if (!origin_->isClassLibrary || checksClassLibrary()) {
      checkCandidate(file, name, supertypes, isHidden);
    }
    if (checksPackage_) joinPackageWithCopy(loader_, name, *origin_);
    if (!shared_) shared_ = store_.add(file, std::move(content_), options_, retention());
    if (isCounted()) loaders_.chargeClassMemory(space_, memoryFor(file.bytes));
    if (originToKeep_ != nullptr) origin_ = &space_.arena().make<ClassOrigin>(std::move(*originToKeep_));
    RuntimeClass& made = makeClass(space_, {std::move(shared_), name, supertypes.superclass, supertypes.interfaces,
                                            isJdkCode_, loader_.isBootstrap()});
    made.isHidden = isHidden;
    made.origin = origin_;
    made.package = &packageIn(loader_, packageOf(made.name));
    return made;
  }

  RuntimeClass& record(RuntimeClass& made) {
    RuntimeClass& recorded = loaders_.constraints().record(loader_, made);
    if (&recorded == &made) {
      ++tablesOf(loader_).definedCount;
      admit(made);
    }
    return recorded;
  }

  void admit(RuntimeClass& made) {
    hasDefined_ = true;
    space_.add(made);
    if (origin_->protectionDomain != nullptr) space_.retain(origin_->protectionDomain);
    if (const ClassOrigin* none = nullptr; made.package->firstOrigin.load() == nullptr && &space_ == &loader_.space()) {
      made.package->firstOrigin.compare_exchange_strong(none, origin_);
    }
    announce(mutator_, EventKind::Defined, made);
  }

  Mutator& mutator_;
  Loaders& loaders_;
  Loader& loader_;
  ClassSpace& space_;
  const ClassOrigin* origin_;
  ClassOrigin* originToKeep_ = nullptr;
  std::unique_ptr<ClassOrigin> transformedOrigin_;
  bool isJdkCode_;
  /// Whether the class has still to join its package.
  bool checksPackage_ = false;
  bool hasDefined_ = false;
  /// Whether the loader's own search has read the bytes, and no caller has handed them over.
  bool isFoundOnPath_ = true;
  ClassStore& store_;
  FileContent content_;
  ParseOptions options_;
  ClassStore::Use shared_;
  // If the store has the file:
  std::shared_ptr<const ClassFile> borrowed_;
  // If not:
  Arena scratch_;
  ClassFile parsed_;
};

}  // namespace

RuntimeClass& defineClass(Mutator& mutator, Loader& loader, Definition definition) {
  mutator.keep(loader.space());
  mutator.keep(definition.origin.protectionDomain);
  Loaders& loaders = mutator.world().get<Loaders>();
  ClassSpace& space =
      definition.visibility == Visibility::Hidden ? loaders.createHiddenSpace(mutator, loader) : loader.space();
  if (const RuntimeClass* nestmate = definition.origin.nestmate) space.dependOn(*nestmate->space);

  Definer definer(mutator, loader, space, definition);
  if (definition.visibility != Visibility::Registered) {
    return definer.defineHidden(definition.name, std::move(definition.bytes));
  }
  RuntimeClass& named = definer.defineRegistered(definition.name, {std::move(definition.bytes)});
  if (!definer.hasDefined() && !tablesOf(loader).loads.isContested(named.name, mutator)) refuseDuplicate(loader, named);
  return named;
}

RuntimeClass& defineFoundClass(Mutator& mutator, Loader& loader, std::string_view name, FileContent content,
                               const ClassOrigin& origin) {
  return Definer(mutator, loader, loader.space(), origin, origin.isClassLibrary)
      .defineRegistered(name, std::move(content));
}

}  // namespace classload::vm
