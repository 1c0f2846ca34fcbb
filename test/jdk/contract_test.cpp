#include "jdk/contract/contract.hpp"

#include "api/access.hpp"
#include "api/runtime_parts.hpp"
#include "jdk/boot/bundled_classes.hpp"
#include "jdk/contract/mismatches.hpp"
#include "jdk/guest.hpp"
#include "jdk/jdk.hpp"
#include "loader/loading.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "support/catch.hpp"
#include "support/paths.hpp"

namespace classload::test {
namespace {

/// Runs `work(thread)` inside a new Runtime in which no Java code has run yet.
template <class Work>
void insideRuntime(const std::string& javaHome, const Work& work) {
  Runtime::Options options;
  options.javaHome = javaHome;
  const auto parts = std::make_shared<vm::RuntimeParts>(std::move(options), vm::VmFlags{});
  vm::enter(parts->threadRegistry(), work);
}

std::string listMismatches(vm::Thread& thread, const vm::Contract& declared, const vm::NativeTable& natives) {
  std::string lines;
  for (const vm::Mismatch& each : vm::findMismatches(thread, declared, natives, vm::Jdk::of(thread).version())) {
    lines += each.description + '\n';
  }
  return lines;
}

/// Gives the library the number of the next JDK, which is not a tested one.
int pretendNextVersion(vm::Thread& thread) {
  return ++const_cast<vm::JdkSettings&>(vm::Jdk::of(thread).settings()).version;  // NOLINT(*-const-cast)
}

/// Gives a member the name, the type and the flags of another, as a JDK might that has changed it.
void replaceField(vm::Thread& thread, std::string_view className, std::string_view name, const vm::RuntimeField& by) {
  vm::fieldOf(vm::bootClass(thread, className), name).info = by.info;
}

std::string buildText(vm::Thread& thread) {
  vm::Ref builder = vm::construct(thread, "java/lang/StringBuilder", "()V");
  vm::callVirtual<vm::Ref>(thread, builder, "append", "(C)Ljava/lang/StringBuilder;", u'a');
  vm::callVirtual<vm::Ref>(thread, builder, "append", "(Ljava/lang/String;)Ljava/lang/StringBuilder;",
                           vm::newString(thread, "bc"));
  return vm::toUtf8(vm::callVirtual<vm::Ref>(thread, builder, "toString", "()Ljava/lang/String;"));
}

bool appendHasShortcut(vm::Thread& thread) {
  vm::RuntimeMethod& append =
      vm::methodOf(vm::bootClass(thread, "java/lang/StringBuilder"), "append", "(C)Ljava/lang/StringBuilder;");
  return vm::executableOf(thread, append).binding.shortcut != nullptr;
}

TEST_CASE("the contract and every binding match each tested JDK") {
  for (const std::string& home : runnableJdks()) {
    insideRuntime(home, [&](vm::Thread& thread) {
      const vm::Jdk& jdk = vm::Jdk::of(thread);
      INFO(home);
      if (!vm::isTestedVersion(jdk.version())) {
        CHECK(buildText(thread) == "abc");
        return;
      }
      vm::defineHostLoaderClass(thread);
      vm::defineResourceUrlClasses(thread);
      vm::defineResourceStreamClass(thread);
      CHECK(listMismatches(thread, vm::jdkContract(), jdk.natives()) == "");
      CHECK(appendHasShortcut(thread));
    });
  }
}

TEST_CASE("the contract's comparison finds each kind of wrong declaration") {
  vm::Contract declared;
  declared.use("java/lang/Integer",
               {vm::contract::field("absent", "I"), vm::contract::field("value", "J"),
                vm::contract::method("intValue", "()I", vm::upTo(11)), vm::contract::field("old", "I", vm::upTo(11))});
  vm::NativeTable natives;
  natives.add("java/lang/Object", {{"absent", vm::native<vm::nothingToDo>},
                                   {"notify", vm::native<vm::nothingToDo>, vm::upTo(11)},
                                   {"notifyAll", vm::patch<vm::nothingToDo>, vm::upTo(11)},
                                   {"finalize", vm::native<vm::nothingToDo>, vm::upTo(11)}});
  insideRuntime(defaultJdk(), [&](vm::Thread& thread) {
    CHECK(listMismatches(thread, declared, natives) ==
          "the field java.lang.Integer.absent (I) is missing\n"
          "the field java.lang.Integer.value (J) has another type\n"
          "the method java.lang.Integer.intValue()I exists, but is not declared for this version\n"
          "the native method java.lang.Object.absent is missing\n"
          "the native method java.lang.Object.notify exists, but is not declared for this version\n"
          "the patched method java.lang.Object.notifyAll is native\n"
          "the native method java.lang.Object.finalize has bytecode\n");
  });
}

TEST_CASE("the contract lets an unknown JDK run if only a feature's member is missing") {
  for (const std::string& home : runnableJdks()) {
    insideRuntime(home, [](vm::Thread& thread) {
      pretendNextVersion(thread);
      replaceField(thread, "java/util/zip/Inflater", "inputConsumed",
                   vm::fieldOf(vm::bootClass(thread, "java/lang/Integer"), "value"));
      CHECK(buildText(thread) == "abc");
      CHECK(appendHasShortcut(thread));
    });
  }
}

TEST_CASE("the contract refuses an unknown JDK that lacks an essential member, or has changed a type") {
  insideRuntime(defaultJdk(), [](vm::Thread& thread) {
    const int version = pretendNextVersion(thread);
    const vm::RuntimeField& longValue = vm::fieldOf(vm::bootClass(thread, "java/lang/Long"), "value");
    replaceField(thread, "java/lang/Thread", "eetop", longValue);
    replaceField(thread, "java/lang/Short", "value", longValue);
    // Each attempt fails, not only the first.
    CHECK_THROWS_WITH(buildText(thread), containsText("cannot run Java code on JDK " + std::to_string(version)));
    CHECK_THROWS_WITH(buildText(thread), containsText("the field java.lang.Thread.eetop (J) is missing"));
    CHECK_THROWS_WITH(buildText(thread), containsText("the field java.lang.Short.value (S) has another type"));
  });
}

TEST_CASE("the contract leaves a shortcut off where its fields lie elsewhere") {
  for (const std::string& home : runnableJdks()) {
    insideRuntime(home, [](vm::Thread& thread) {
      pretendNextVersion(thread);
      // The builder's one-byte fields follow `count`. Put them before it.
      const vm::RuntimeClass& builder = vm::bootClass(thread, "java/lang/AbstractStringBuilder");
      for (vm::RuntimeField& field : builder.fields) {
        if (field.flags().isStatic() || field.type == 'L') continue;
        field.offset = field.type == 'I' ? field.offset + 4 : field.offset - 4;
      }
      CHECK(buildText(thread) == "abc");
      CHECK_FALSE(appendHasShortcut(thread));
    });
  }
}

}  // namespace
}  // namespace classload::test
