#include <algorithm>
#include <random>
#include <set>

#include "model/layout.hpp"
#include "support/bare_world.hpp"
#include "support/catch.hpp"

namespace classload::vm {
namespace {

using test::BareWorld;
using testing::ClassBuilder;
namespace access = testing::access;

ClassBuilder withRandomFields(const std::string& name, std::mt19937& random) {
  constexpr std::array kDescriptors{"Z", "B", "C", "S", "I", "F", "J", "D", "Lt/A;", "[I"};
  ClassBuilder builder(name);
  for (std::size_t left = random() % 12; left > 0; --left) {
    const char* descriptor = kDescriptors[random() % kDescriptors.size()];
    builder.field("f" + std::to_string(left), descriptor, random() % 3 == 0 ? access::kStatic : access::kPublic);
  }
  return builder;
}

/// Checks that the fields are aligned, lie between `start` and `end`, and do not overlap. Returns where the references
/// are.
std::set<std::uint32_t> checkPlaces(std::span<RuntimeClass* const> owners, bool statics, std::size_t start,
                                    std::size_t end) {
  std::set<std::size_t> takenBytes;
  std::set<std::uint32_t> references;
  for (const RuntimeClass* owner : owners) {
    for (const RuntimeField& field : owner->fields) {
      if (field.flags().isStatic() != statics) continue;
      const std::size_t size = sizeOfType(field.type);
      REQUIRE(field.offset % size == 0);
      REQUIRE(field.offset >= start);
      REQUIRE(field.offset + size <= end);
      for (std::size_t byte = 0; byte < size; ++byte) REQUIRE(takenBytes.insert(field.offset + byte).second);
      if (field.type == 'L') references.insert(field.offset);
    }
  }
  return references;
}

TEST_CASE_METHOD(BareWorld, "fields never overlap, and the collector is told of exactly the references") {
  for (unsigned seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    RuntimeClass* type = &object;
    for (const char* name : {"t.A", "t.B", "t.C"}) type = &define(boot, withRandomFields(name, random), type);
    CHECK(checkPlaces(type->lineage, false, kHeaderBytes, type->instanceSize) ==
          std::set(type->referenceOffsets.begin(), type->referenceOffsets.end()));

    std::set<std::uint32_t> leading;
    for (std::uint32_t index = 0; index < type->staticReferenceCount; ++index) leading.insert(index * 8);
    CHECK(checkPlaces({&type, 1}, true, 0, type->statics.size()) == leading);
    CHECK(std::ranges::all_of(type->statics, [](std::byte byte) { return byte == std::byte{0}; }));
  }
}

TEST_CASE_METHOD(BareWorld, "a class with a peer keeps its fields clear of it, and its subclasses inherit its kind") {
  RuntimeClass& base = define(ClassBuilder("java.lang.ClassLoader").field("parent", "Ljava/lang/ClassLoader;"));
  CHECK(base.kind == ObjectKind::LoaderObject);
  CHECK(base.findField("parent")->offset >= kPeerOffset + sizeof(void*));
  Loader plugin = makeLoader();
  CHECK(define(plugin, ClassBuilder("t.Own"), &base).kind == ObjectKind::LoaderObject);
}

TEST_CASE_METHOD(BareWorld, "only the bootstrap loader's classes are special to the collector") {
  Loader plugin = makeLoader();
  CHECK(define(plugin, ClassBuilder("java.lang.Class"), &object).kind == ObjectKind::Plain);
  CHECK(define(ClassBuilder("java.lang.Class")).kind == ObjectKind::Mirror);
}

TEST_CASE_METHOD(BareWorld, "a Reference's referent is not among its strong references") {
  const RuntimeClass& type =
      define(ClassBuilder("java.lang.ref.Reference").field("queue", "Lt/Q;").field("referent", "Ljava/lang/Object;"));
  CHECK(type.findField("referent")->offset == kPeerOffset);
  REQUIRE(type.referenceOffsets.size() == 1);
  CHECK(type.referenceOffsets[0] == type.findField("queue")->offset);
  CHECK(type.referenceOffsets[0] != kPeerOffset);
}

TEST_CASE_METHOD(BareWorld, "subtypes follow the rules of checkcast") {
  RuntimeClass& top = define(ClassBuilder::makeInterface("t.Top"));
  RuntimeClass& face = define(boot, ClassBuilder::makeInterface("t.Face"), &object, {&top});
  RuntimeClass& base = define(boot, ClassBuilder("t.Base"), &object, {&face});
  RuntimeClass& derived = define(boot, ClassBuilder("t.Derived"), &base);
  CHECK(derived.isSubtypeOf(base));
  CHECK(derived.isSubtypeOf(top));
  CHECK(face.isSubtypeOf(object));
  CHECK_FALSE(base.isSubtypeOf(derived));
  CHECK_FALSE(top.isSubtypeOf(face));
  CHECK(derived.hierarchyDepth == 5);

  CHECK(arrayOf(derived).isSubtypeOf(arrayOf(top)));
  CHECK(arrayOf(arrayOf('I')).isSubtypeOf(arrayOf(object)));
  CHECK_FALSE(arrayOf(base).isSubtypeOf(arrayOf(derived)));
  CHECK_FALSE(arrayOf('I').isSubtypeOf(arrayOf(object)));
  CHECK_FALSE(arrayOf('I').isSubtypeOf(arrayOf('J')));
}

TEST_CASE_METHOD(BareWorld, "an interface that is inherited in many ways is listed once") {
  const std::size_t count = GENERATE(2, 100);
  RuntimeClass& top = define(ClassBuilder::makeInterface("t.Top"));
  std::vector<RuntimeClass*> faces(count);
  for (RuntimeClass*& face : faces) face = &define(boot, ClassBuilder::makeInterface("t.Face"), &object, {&top});
  RuntimeClass& base = define(boot, ClassBuilder("t.Base"), &object, {faces[0]});
  CHECK(define(boot, ClassBuilder("t.Derived"), &base, faces).allInterfaces.size() == count + 1);
}

TEST_CASE_METHOD(BareWorld, "members are found by name and descriptor, among few or many") {
  const int count = GENERATE(3, 300);
  ClassBuilder builder("t.A");
  for (int index = count; index > 0; --index) {
    const std::string name = "m" + std::to_string(index);
    builder.field(name, "I").field(name, "J").abstractMethod(name, "()V").abstractMethod(name, "(I)V");
  }
  const RuntimeClass& type = define(builder);
  for (RuntimeField& field : type.fields) REQUIRE(type.findField(field.name(), field.descriptor()) == &field);
  for (RuntimeMethod& method : type.methods) REQUIRE(type.findMethod(method.name(), method.descriptor()) == &method);
  CHECK(type.findMethod("m2")->name() == "m2");
  CHECK(type.findMethod("m2", "(J)V") == nullptr);
  CHECK(type.findField("m") == nullptr);
}

TEST_CASE_METHOD(BareWorld, "an array class lives with its elements' class, and is named as Java names it") {
  Loader plugin = makeLoader();
  RuntimeClass& element = define(plugin, ClassBuilder("t.A").abstractMethod("f", "([IJ)Lt/A;"), &object);
  const RuntimeClass& array = arrayOf(arrayOf(element));
  CHECK(&array.loader() == &plugin);
  CHECK(array.binaryName() == "[[Lt.A;");
  CHECK(array.descriptor() == "[[Lt/A;");
  CHECK(arrayOf('C').elementSize == 2);
  CHECK(element.findMethod("f")->describe() == "t.A t.A.f(int[], long)");
}

TEST_CASE_METHOD(BareWorld, "a loader keeps the first class that it records under a name") {
  RuntimeClass& first = define(ClassBuilder("t.A"));
  CHECK(boot.findLoaded("t/A") == nullptr);
  CHECK(&boot.record(first) == &first);
  CHECK(&boot.record(define(ClassBuilder("t.A"))) == &first);
  CHECK(boot.findLoaded("t/A") == &first);
}

TEST_CASE_METHOD(BareWorld, "a loader's class files go with it") {
  const std::size_t before = world.store.statistics().files;
  {
    Loader plugin = makeLoader();
    define(plugin, ClassBuilder("t.Passing").field("passing", "I"), &object);
    CHECK(world.store.statistics().files == before + 1);
  }
  CHECK(world.store.statistics().files == before);
}

}  // namespace
}  // namespace classload::vm
