#include "verify/type_table.hpp"

#include <utility>

#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"

namespace classload::vm::verify {
namespace {

constexpr std::size_t kFirstIndexSize = 256;

// In the order of their numbers in type.hpp.
constexpr std::string_view kWellKnown[] = {"java/lang/Object", "java/lang/String", "java/lang/Throwable",
                                           "java/lang/Cloneable", "java/io/Serializable"};

}  // namespace

TypeTable::TypeTable(ClassHierarchy& hierarchy, Budget& budget, std::pmr::memory_resource* memory)
    : hierarchy_(hierarchy), budget_(budget), classes_(memory), index_(kFirstIndexSize, memory) {
  classes_.reserve(kFirstIndexSize / 4);
  for (const std::string_view name : kWellKnown) named(name);
  current_ = named(hierarchy.currentFile().name());
  setKnown(current_, hierarchy.current());
}

Type TypeTable::ofDescriptor(std::string_view descriptor) {
  if (descriptor[0] == 'L') return named(classNameOf(descriptor));
  const auto dimensions = static_cast<std::uint32_t>(dimensionsOf(descriptor));
  if (dimensions == 0) return primitiveType(descriptor[0]);
  const std::string_view element = descriptor.substr(dimensions);
  if (element[0] != 'L') return arrayOfPrimitive(element[0], dimensions);
  return named(classNameOf(element)).withDimensions(dimensions);
}

[[gnu::noinline, gnu::flatten]] Type TypeTable::named(std::string_view name) {
  const auto hash = static_cast<std::uint32_t>(hashText(name));
  const std::size_t mask = index_.size() - 1;
  std::size_t at = hash & mask;
  for (; index_[at] != 0; at = (at + 1) & mask) {
    const Entry& entry = classes_[index_[at] - 1];
    if (entry.hash == hash && entry.name == name) {
      const Type found(Type::Kind::Named, index_[at] - 1);
      if (entry.loadsWhenNamed) load(found);
      return found;
    }
    budget_.spend(1);
  }
  const Type type = add(name, hash);
  index_[at] = type.payload() + 1;
  if (classes_.size() * 2 > index_.size()) growIndex();
  return type;
}

Type TypeTable::add(std::string_view name, std::uint32_t hash) {
  if (classes_.size() == Type::kPayloadLimit) {
    refuse<Fault::Kind::Fatal>("The code is over the limit of ", Type::kPayloadLimit, " classes named");
  }
  classes_.push_back({.name = name, .hash = hash});
  return Type(Type::Kind::Named, static_cast<std::uint32_t>(classes_.size() - 1));
}

[[gnu::noinline]] void TypeTable::growIndex() {
  const auto old = std::exchange(index_, std::pmr::vector<std::uint32_t>(index_.size() * 4, index_.get_allocator()));
  const std::size_t mask = index_.size() - 1;
  for (const std::uint32_t number : old) {
    if (number == 0) continue;
    std::size_t at = classes_[number - 1].hash & mask;
    while (index_[at] != 0) at = (at + 1) & mask;
    index_[at] = number;
  }
}

Type TypeTable::ofLoaded(const KnownClass& known) {
  if (hierarchy_.superclassOf(known) == nullptr) return kObject;
  const auto [place, isNew] = unnamed_.try_emplace(&known);
  if (isNew) {
    place->second = add(hierarchy_.nameOf(known), 0);
    setKnown(place->second, known);
  }
  return place->second;
}

[[gnu::noinline]] const KnownClass& TypeTable::loadByName(Type type) {
  const KnownClass& known = hierarchy_.load(classes_[type.payload()].name);
  setKnown(type, known);
  return known;
}

void TypeTable::setKnown(Type type, const KnownClass& known) {
  classes_[type.payload()].known = &known;
  classes_[type.payload()].isInterface = hierarchy_.outlineOf(known).flags.isInterface();
}

void TypeTable::markSuperclasses() {
  if (std::exchange(superclassesAreMarked_, true)) return;
  for (const KnownClass* at = &hierarchy_.current(); (at = hierarchy_.superclassOf(*at)) != nullptr;) {
    const Type superclass = named(hierarchy_.nameOf(*at));
    classes_[superclass.payload()].namesSuperclass = true;
  }
}

bool TypeTable::namesSuperclass(Type type) {
  markSuperclasses();
  return type.isClass() && classes_[type.payload()].namesSuperclass;
}

void TypeTable::loadSuperclassesWhenNamed() {
  markSuperclasses();
  const KnownClass* direct = hierarchy_.superclassOf(hierarchy_.current());
  if (direct == nullptr) return;
  // The loader has answered for the direct superclass already.
  const std::string_view directName = hierarchy_.nameOf(*direct);
  for (Entry& entry : classes_) entry.loadsWhenNamed = entry.namesSuperclass && entry.name != directName;
  for (const std::string_view name : kWellKnown) named(name);
}

bool TypeTable::isSubclass(const KnownClass& heir, const KnownClass& ancestor) const {
  const KnownClass* at = &heir;
  for (; at != nullptr && at != &ancestor; at = hierarchy_.superclassOf(*at)) budget_.spend(1);
  return at != nullptr;
}

std::string TypeTable::describe(Type type) const {
  std::string brackets;
  for (std::uint32_t count = 0; count < type.dimensions(); ++count) brackets += "[]";
  switch (type.kind()) {
    case Type::Kind::Top: return "no usable value";
    case Type::Kind::Int: return "int";
    case Type::Kind::Float: return "float";
    case Type::Kind::Long: return "long";
    case Type::Kind::Double: return "double";
    case Type::Kind::LongHigh: return "long (its second half)";
    case Type::Kind::DoubleHigh: return "double (its second half)";
    case Type::Kind::ReturnAddress: return "a return address";
    case Type::Kind::UninitializedThis: return "uninitialized this";
    case Type::Kind::Uninitialized: return concat("the uninitialized object from offset ", type.payload());
    case Type::Kind::Null: return "null";
    case Type::Kind::Named: return binaryName(classes_[type.payload()].name) + brackets;
    case Type::Kind::PrimitiveArray: return concat(primitiveName(static_cast<char>(type.payload())), brackets);
  }
  return {};
}

}  // namespace classload::vm::verify
