// How the cost of loading, linking and initializing grows with each dimension of the input. Each line has a shape,
// then the size, CPU nanoseconds and bytes held at a large real-world size, then the same at ten times that.
#include <malloc.h>

#include <classload/classload.hpp>
#include <classload/testing/testing.hpp>

#include <algorithm>
#include <ctime>
#include <iostream>

#include "base/memory_pool.hpp"

namespace classload::testing {
namespace {

using Classes = std::vector<ClassBuilder>;

std::string numbered(std::string prefix, int number) { return prefix.append(std::to_string(number)); }

Classes manyFields(int count) {
  ClassBuilder top("t.Top");
  for (int each = 0; each < count; ++each) top.staticField(numbered("f", each), each);
  return {top};
}

Classes manyMethods(int count) {
  ClassBuilder top("t.Top");
  for (int each = 0; each < count; ++each) {
    top.staticMethod(numbered("m", each), "()V", "return").initializer(numbered("invokestatic t.Top.m", each) + " ()V");
  }
  return {top};
}

Classes manyOverrides(int count) {
  ClassBuilder base("t.Base");
  ClassBuilder top("t.Top");
  top.extends("t.Base");
  for (int each = 0; each < count; ++each) {
    base.methodReturning(numbered("m", each), 1);
    top.methodReturning(numbered("m", each), 2);
  }
  return {base, top};
}

template <std::uint16_t kVersion>
Classes manyBranches(int count) {
  ClassBuilder top("t.Top");
  top.version(kVersion).initializer("iconst_0, istore_0");
  for (int each = 0; each < count; ++each) {
    const std::string label = numbered("next", each);
    top.initializer(std::string("iload_0, ifne ").append(label).append(", iinc 0 1, ").append(label).append(": nop"));
  }
  return {top};
}

Classes deepHierarchy(int depth) {
  Classes classes{ClassBuilder("t.Top")};
  for (int level = 1; level < depth; ++level) {
    classes.back().extends(numbered("t.C", level));
    classes.emplace_back(numbered("t.C", level)).methodReturning(numbered("m", level), level);
  }
  return classes;
}

Classes manyInterfaces(int count) {
  Classes classes{ClassBuilder("t.Top")};
  for (int each = 0; each < count; ++each) {
    classes.front().implements(numbered("t.I", each));
    classes.push_back(ClassBuilder::makeInterface(numbered("t.I", each)).methodReturning(numbered("m", each), each));
  }
  return classes;
}

Classes manyClasses(int count) {
  Classes classes{ClassBuilder("t.Top")};
  for (int each = 0; each < count; ++each) {
    classes.front().initializer(numbered("invokestatic t.C", each) + ".m ()V");
    classes.push_back(ClassBuilder(numbered("t.C", each)).staticMethod("m", "()V", "return"));
  }
  return classes;
}

std::size_t bytesHeld() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd + vm::pooledBytesInUse();
}

std::int64_t cpuNanos() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::int64_t{time.tv_sec} * 1'000'000'000 + time.tv_nsec;
}

void measure(Classes (*shape)(int), int size) {
  const auto source = sourceOf(shape(size));
  std::vector<std::pair<std::int64_t, std::size_t>> costs;
  for (int run = 0; run < 21; ++run) {
    const Runtime runtime{{.core = Core::BuiltIn}};
    const auto loader = UrlClassLoader::create("growing", runtime.systemLoader(), {source});
    const std::size_t bytesBefore = bytesHeld();
    const std::int64_t start = cpuNanos();
    loader->loadClass("t.Top").initialize();
    const std::int64_t nanos = cpuNanos() - start;
    costs.emplace_back(nanos, bytesHeld() - bytesBefore);
  }
  std::sort(costs.begin(), costs.end());
  const auto [nanos, bytes] = costs[costs.size() / 2];
  std::cout << '\t' << size << '\t' << nanos << '\t' << bytes;
}

void compare(const char* name, Classes (*shape)(int), int usualSize) {
  std::cout << name;
  measure(shape, usualSize);
  measure(shape, 10 * usualSize);
  std::cout << '\n';
}

}  // namespace
}  // namespace classload::testing

int main() {
  using namespace classload::testing;
  compare("fields, each set by the initializer", manyFields, 500);
  compare("methods, each called once", manyMethods, 500);
  compare("overriding methods", manyOverrides, 500);
  compare("branches in a method, type checked", manyBranches<52>, 500);
  compare("branches in a method, type inferred", manyBranches<49>, 500);
  compare("superclasses", deepHierarchy, 20);
  compare("interfaces with a default method", manyInterfaces, 20);
  compare("classes that one class uses", manyClasses, 500);
}
