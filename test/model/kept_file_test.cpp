#include "base/text.hpp"
#include "support/bare_world.hpp"
#include "support/catch.hpp"
#include "support/zip_writer.hpp"

namespace classload::vm {
namespace {

/// A class from a jar, whose file starts in both forms.
struct DeflatedClass : test::BareWorld {
  testing::ClassBuilder builder = testing::ClassBuilder("t.A").constant("text", std::string(1000, 'x'));
  Bytes original = builder.build();
  Bytes deflated = Bytes::copyOf(test::deflated(std::string(original.text())));
  KeptFile file;

  DeflatedClass() {
    file.keep(world.store.add(parseClassFile(original, {}, parsed), {original, deflated}, {}, Retention::WhileUsed));
  }
};

TEST_CASE_METHOD(DeflatedClass, "a file that is put away is freed, and comes back the same") {
  const std::weak_ptr<const ClassFile> inflated = file.borrow();
  CHECK_FALSE(inflated.expired());
  file.putAway();
  CHECK(inflated.expired());
  CHECK(file.outline().fields[0].name == "text");
  CHECK(file.borrow()->bytes == original);
  CHECK(file.borrow()->name() == "t/A");
}

TEST_CASE_METHOD(test::BareWorld, "members' names need neither the parsed bytes nor the inflated copy") {
  const bool isDeflated = GENERATE(false, true);
  const Bytes original = testing::ClassBuilder("t.A")
                             .constant("text", std::string(1000, 'x'))
                             .field("same", "I")
                             .method("same", "()V", "return")
                             .method("other", "()V", "return")
                             .build();
  const auto lent = std::make_shared<std::vector<std::uint8_t>>(original.begin(), original.end());
  FileContent content{Bytes(lent, *lent)};
  if (isDeflated) content.deflated = Bytes::copyOf(test::deflated(std::string(original.text())));
  KeptFile file;
  file.keep(world.store.add(parseClassFile(content.bytes, {}, parsed), content, {}, Retention::WhileUsed));
  file.putAway();
  std::ranges::fill(*lent, 0);

  std::string names;
  for (const FieldInfo& field : file.outline().fields) names += concat(field.name, field.descriptor, ' ');
  for (const MethodInfo& method : file.outline().methods) names += concat(method.name, method.descriptor, ' ');
  CHECK(names == "textLjava/lang/String; sameI same()V other()V <init>()V ");
}

TEST_CASE_METHOD(DeflatedClass, "a borrowed file outlasts being put away") {
  const std::shared_ptr<const ClassFile> borrowed = file.borrow();
  file.putAway();
  CHECK(borrowed->bytes == original);
}

TEST_CASE_METHOD(DeflatedClass, "a file that is kept whole never moves again") {
  file.putAway();
  const std::uint8_t* bytes = file.keepWhole().bytes.data();
  file.putAway();
  file.shared().dropDeflated();
  CHECK(file.borrow()->bytes.data() == bytes);
  CHECK(file.keepWhole().bytes == original);
}

TEST_CASE_METHOD(DeflatedClass, "the deflated form is not dropped while it is the only one") {
  file.putAway();
  file.shared().dropDeflated();
  CHECK(file.keepWhole().bytes == original);
}

}  // namespace
}  // namespace classload::vm
