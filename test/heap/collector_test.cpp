// What the collector keeps, and what it frees.
#include "heap/bare_heap.hpp"
#include "support/catch.hpp"

namespace classload::vm {
namespace {

using test::BareHeap;
using testing::ClassBuilder;

TEST_CASE_METHOD(BareHeap, "a scope keeps its objects until it ends, and a cycle does not keep itself") {
  Ref inner = nullptr;
  {
    const LocalScope scope(thread);
    Ref outer = thread.newObject(node);
    inner = loose(node);
    storeField(outer, next, inner);
    storeField(inner, next, outer);
    CHECK(survives(inner));
    CHECK(heap.usedBytes() == std::size_t{2} * node.instanceSize);
  }
  CHECK_FALSE(survives(inner));
  CHECK(heap.usedBytes() == 0);
}

TEST_CASE_METHOD(BareHeap, "global roots may end in any order") {
  std::array<std::optional<GlobalRoot>, 3> roots;
  for (auto& root : roots) root.emplace(thread, loose(node), "a test");
  std::size_t left = roots.size();
  for (const std::size_t index : {1, 2, 0}) {
    roots[index].reset();
    heap.collect(thread);
    CHECK(heap.usedBytes() == --left * node.instanceSize);
  }
}

TEST_CASE_METHOD(BareHeap, "a small or a large array keeps its elements, and a number keeps nothing") {
  const std::int32_t length = GENERATE(1, 10'000);
  Ref references = thread.newArray(arrayOf(object), length);
  Ref numbers = thread.newArray(arrayOf('J'), length);
  Ref element = loose(node);
  storeElement(references, length - 1, element);
  storeElement(numbers, length - 1, Slot::of(element).bits);
  CHECK(survives(element));
  storeElement<Ref>(references, length - 1, nullptr);
  CHECK_FALSE(survives(element));
}

TEST_CASE_METHOD(BareHeap, "a slot keeps an object only if it holds the object's own address") {
  Ref target = GENERATE(false, true) ? thread.allocateArray(arrayOf('B'), 100'000) : loose(node);
  const std::uint64_t address = Slot::of(target).bits;
  slots = {address};
  CHECK(survives(target));
  slots = {0, 1, UINT64_MAX, address + 1, address + 8, address - 8, address + node.instanceSize};
  CHECK_FALSE(survives(target));
  slots = {address};
  heap.collect(thread);
  CHECK(heap.usedBytes() == 0);
}

TEST_CASE_METHOD(BareHeap, "a long list does not overflow the collector's stack") {
  constexpr std::size_t kLength = 500'000;
  Ref head = thread.newObject(node);
  for (std::size_t made = 1; made < kLength; ++made) {
    Ref added = loose(node);
    storeField(added, next, head->load<Ref>(next));
    storeField(head, next, added);
  }
  heap.collect(thread);
  CHECK(heap.usedBytes() == kLength * node.instanceSize);
}

TEST_CASE_METHOD(BareHeap, "a weak reference is cleared at once, and a soft one only on request") {
  RuntimeClass& base = define(ClassBuilder("java.lang.ref.Reference").field("referent", "Ljava/lang/Object;"));
  const auto referTo = [&](Ref referent, const char* type) {
    Ref reference = thread.newObject(define(boot, ClassBuilder(type), &base));
    storeField(reference, kPeerOffset, referent);
    return reference;
  };
  Ref strong = thread.newObject(node);
  Ref kept = referTo(strong, "java.lang.ref.WeakReference");
  Ref weak = referTo(loose(node), "java.lang.ref.WeakReference");
  Ref soft = referTo(loose(node), "java.lang.ref.SoftReference");

  CHECK(survives(soft->peer<HeapObject>()));
  CHECK(weak->peer<HeapObject>() == nullptr);
  CHECK(heap.takePendingReference(thread) == weak);

  CHECK_FALSE(survives(soft->peer<HeapObject>(), true));
  CHECK(soft->peer<HeapObject>() == nullptr);
  CHECK(heap.takePendingReference(thread) == soft);
  CHECK(heap.takePendingReference(thread) == nullptr);
  CHECK(kept->peer<HeapObject>() == strong);
}

TEST_CASE_METHOD(BareHeap, "a space lives while an instance, a mirror, a scope or another space holds it") {
  Loader plugin = makeLoader();
  RuntimeClass& type =
      define(plugin, ClassBuilder("t.Plugin").field("own", "Lt/Node;", testing::access::kStatic), &object);
  Ref value = loose(node);
  storeValue(type.findField("own")->staticAddress(), value);
  Loader other = makeLoader();
  {
    const LocalScope scope(thread);
    SECTION("an instance") { thread.newObject(type); }
    SECTION("an empty array") { thread.newArray(arrayOf(type), 0); }
    SECTION("a mirror") { thread.newObject(define(ClassBuilder("java.lang.Class")))->setPeer(&type); }
    SECTION("its loader's object") {
      plugin.adoptObject(thread.newObject(define(ClassBuilder("java.lang.ClassLoader"))));
    }
    SECTION("a scope") { thread.keep(plugin.space()); }
    SECTION("another space") {
      other.space().dependOn(plugin.space());
      thread.keep(other.space());
    }
    CHECK(survives(plugin.space()));
    CHECK(survives(value));
  }
  CHECK_FALSE(survives(plugin.space()));
  CHECK(heap.usedBytes() == 0);
}

TEST_CASE_METHOD(BareHeap, "the path to a space names the root and each field on the way") {
  Loader plugin = makeLoader();
  Ref instance = thread.newObject(define(plugin, ClassBuilder("t.Plugin"), &object));
  CHECK(heap.pathTo(thread, plugin.space()).empty());
  const GlobalRoot root(thread, loose(node), "a test");
  storeField(root.get(), next, instance);
  CHECK(heap.pathTo(thread, plugin.space()) == std::vector<std::string>{"a test", "t.Node.next", "t.Plugin"});
}

}  // namespace
}  // namespace classload::vm
