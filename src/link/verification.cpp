#include "link/verification.hpp"

#include "base/text.hpp"
#include "link/verdict.hpp"
#include "loader/class_access.hpp"
#include "loader/definition.hpp"
#include "loader/loaders.hpp"

namespace classload::vm {
namespace {

class LoaderHierarchy final : public ClassHierarchy {
 public:
  LoaderHierarchy(Mutator& mutator, const RuntimeClass& type, const ClassFile& file)
      : mutator_(mutator), type_(type), file_(file), facts_(type) {}

  const HierarchyFacts& facts() const { return facts_; }

  const KnownClass& current() override { return type_; }
  const ClassFile& currentFile() override { return file_; }
  const KnownClass& load(std::string_view name) override {
    const RuntimeClass& loaded = loadForVerifier(mutator_, type_, name);
    facts_.addLoaded(loaded);
    return loaded;
  }
  std::string_view nameOf(const KnownClass& known) override { return classOf(known).name; }
  const ClassOutline& outlineOf(const KnownClass& known) override { return classOf(known).file.outline(); }
  const KnownClass* superclassOf(const KnownClass& known) override { return classOf(known).superclass; }
  const KnownClass& interfaceOf(const KnownClass& known, std::size_t index) override {
    facts_.markIncomplete();
    return *classOf(known).interfaces[index];
  }
  bool sharesRuntimePackage(const KnownClass& known) override { return inSameRuntimePackage(classOf(known), type_); }

 private:
  static const RuntimeClass& classOf(const KnownClass& known) { return static_cast<const RuntimeClass&>(known); }

  Mutator& mutator_;
  const RuntimeClass& type_;
  const ClassFile& file_;
  HierarchyFacts facts_;
};

void verifyAs(Mutator& mutator, const RuntimeClass& type, const ClassFile& file) {
  // A hidden class is verified under a name that is not its file's.
  const bool sharesVerdict = !type.isHidden;
  try {
    if (sharesVerdict && Verdict::holdsFor(mutator, type)) return;
    LoaderHierarchy hierarchy(mutator, type, file);
    verifyClass(hierarchy);
    if (sharesVerdict) Verdict::remember(hierarchy.facts());
  } catch (const VerifyError& error) {
    if (error.parts().original) throw;
    JavaException::Parts parts = error.parts();
    parts.account += concat(parts.account.empty() ? "" : "\n", "while linking ", describeWithOrigin(type));
    throw VerifyError(std::move(parts));
  }
}

void putU2(std::vector<std::uint8_t>& bytes, std::size_t at, std::size_t value) {
  bytes[at] = static_cast<std::uint8_t>(value >> 8U);
  bytes[at + 1] = static_cast<std::uint8_t>(value);
}

/// The file of a class that has methods, with a new constant as the name of its `this_class`.
Bytes renamed(const ClassFile& file, std::string_view name) {
  if (file.pool.size() >= UINT16_MAX || name.size() > UINT16_MAX) {
    throw ClassFormatError("The constant pool has no room for the name of a hidden class");
  }
  constexpr std::size_t kPoolCountAt = 8;
  constexpr std::size_t kMemberHead = 6;  // flags, name and descriptor
  constexpr std::size_t kClassHead = 10;  // flags, this, super, and the counts of interfaces and of fields
  const std::size_t firstMemberAt =
      file.fields.empty() ? file.methods[0].attributesAt - kMemberHead - 2 : file.fields[0].attributesAt - kMemberHead;
  const std::size_t poolEnd = firstMemberAt - kClassHead - 2 * file.interfaces.size();

  std::vector<std::uint8_t> bytes(file.bytes.begin(), file.bytes.begin() + poolEnd);
  bytes.insert(bytes.end(), {static_cast<std::uint8_t>(Tag::Utf8), 0, 0});
  putU2(bytes, poolEnd + 1, name.size());
  bytes.insert(bytes.end(), name.begin(), name.end());
  bytes.insert(bytes.end(), file.bytes.begin() + poolEnd, file.bytes.end());
  putU2(bytes, kPoolCountAt, file.pool.size() + 1);
  putU2(bytes, file.pool.offsetOf(file.thisClass) + 1, file.pool.size());
  return bytes;
}

/// Verifies a hidden class under its unique name. Under the name in its file, it could be mistaken for the ordinary
/// class of that name.
void verifyHidden(Mutator& mutator, const RuntimeClass& type) {
  if (type.methods.empty()) return;
  const Loaders& loaders = mutator.world().get<Loaders>();
  const ParseOptions options{.highestMajorVersion = loaders.highestMajorVersion(),
                             .previewEnabled = loaders.settings().previewEnabled,
                             .checks = FormatChecks::Structure};
  Arena scratch;
  verifyAs(mutator, type, parseClassFile(renamed(type.file.keepWhole(), type.name), options, scratch));
}

}  // namespace

void verifyIfNeeded(Mutator& mutator, RuntimeClass& type, const ClassFile& file) {
  const bool isForced = type.origin->isClassLibrary &&
                        (type.origin->isTransformed || mutator.world().get<Loaders>().settings().verifyJdk);
  if (!isForced && (!type.needsVerification() || isReflectionAccessor(type))) return;
  try {
    if (type.isHidden) {
      verifyHidden(mutator, type);
    } else {
      verifyAs(mutator, type, file);
    }
  } catch (const VerifyError& error) {
    if (const auto& notify = mutator.world().get<Loaders>().settings().onVerifyError) notify(error.what());
    throw;
  }
}

}  // namespace classload::vm
