#include "verify/small_world.hpp"

#include <classload/errors.hpp>

#include "base/text.hpp"
#include "classfile/modified_utf8.hpp"
#include "source/jdk/jdk_home.hpp"
#include "support/paths.hpp"

namespace classload::test {

using namespace vm;

void SmallWorld::verify(const std::string& name) {
  current_ = &define(internalName(name));
  verifyClass(*this);
}

const SmallWorld::Class& SmallWorld::define(std::string_view internalName) {
  const std::string name = binaryName(internalName);
  if (const auto found = classes_.find(name); found != classes_.end()) return found->second;
  std::optional<Bytes> bytes;
  if (const auto given = files_.find(name); given != files_.end()) {
    bytes = given->second;
  } else if (const std::string_view module = image_.moduleOf(packageOf(internalName)); !module.empty()) {
    bytes = image_.read(module, concat(internalName, ".class"));
  }
  if (!bytes) throw NoClassDefFoundError(name);

  ClassFile file = parseClassFile(*bytes, {.highestMajorVersion = 0xFF}, arena_);
  Class& defined = classes_[name];
  defined.file = std::move(file);
  if (defined.file.superClass != 0) {
    const Class& superclass = define(defined.file.pool.className(defined.file.superClass));
    if (&superclass == &defined) throw ClassCircularityError(name);
    defined.superclass = &superclass;
  }
  return defined;
}

const KnownClass& SmallWorld::load(std::string_view name) {
  requests_.push_back(binaryName(name));
  return define(name);
}

const KnownClass& SmallWorld::interfaceOf(const KnownClass& known, std::size_t index) {
  const ClassFile& file = fileOf(known);
  return define(file.pool.className(file.interfaces[index]));
}

bool SmallWorld::sharesRuntimePackage(const KnownClass& known) {
  return packageOf(fileOf(known).name()) == packageOf(current_->file.name());
}

const Jimage& defaultImage() {
  static const Jimage image(JdkHome::find(defaultJdk()).image);
  return image;
}

Outcome outcomeOf(int version, ClassBuilder subject, const std::vector<ClassBuilder>& others) {
  SmallWorld world(defaultImage());
  world.add(ClassBuilder("t.Animal"));
  world.add(ClassBuilder("t.Cat").extends("t.Animal"));
  world.add(ClassBuilder("t.Dog").extends("t.Animal"));
  world.add(ClassBuilder::makeInterface("t.Pet"));
  for (const ClassBuilder& other : others) world.add(other);
  world.add(subject.version(static_cast<std::uint16_t>(version)));
  try {
    world.verify(subject.name());
    return {"ok", "", world.requests()};
  } catch (const JavaException& error) {
    return {error.javaType().substr(error.javaType().rfind('.') + 1), error.message(), world.requests()};
  }
}

Outcome outcomeOf(int version, const std::string& descriptor, const std::string& code) {
  return outcomeOf(version, ClassBuilder("t.T").staticMethod("m", descriptor, code));
}

}  // namespace classload::test
