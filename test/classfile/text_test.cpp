#include <string>
#include <vector>

#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "classfile/opcodes.hpp"
#include "support/catch.hpp"

namespace classload::vm {
namespace {

using namespace std::string_literals;

TEST_CASE("modified UTF-8 writes zero in two bytes, and a supplementary character in six") {
  const std::string utf8 = "a\0\xC3\xA9\xE2\x82\xAC\xF0\x9F\x98\x80"s;
  const std::string modified = "a\xC0\x80\xC3\xA9\xE2\x82\xAC\xED\xA0\xBD\xED\xB8\x80";
  CHECK(utf8ToModified(utf8) == modified);
  CHECK(modifiedToUtf8(modified) == utf8);
  CHECK(decodeModifiedUtf8(modified) == u"a\0\u00E9\u20AC\U0001F600"s);
}

TEST_CASE("malformed text becomes U+FFFD") {
  CHECK(utf8ToUtf16("\xE2\x82z\xFF\xC0\x80") == u"\uFFFDz\uFFFD\uFFFD");
  CHECK(utf16ToUtf8(std::u16string{0xD800, u'x'}) == "\xEF\xBF\xBDx");
}

TEST_CASE("a zero or a high byte is found wherever it is") {
  for (std::size_t length = 1; length <= 20; ++length) {
    CHECK(isPlainAscii(std::string(length, '\x01')));
    for (std::size_t at = 0; at < length; ++at) {
      CHECK_FALSE(isPlainAscii(std::string(length, 'a').replace(at, 1, 1, '\0')));
      CHECK_FALSE(isPlainAscii(std::string(length, 'a').replace(at, 1, 1, '\x80')));
    }
  }
}

TEST_CASE("class files hold no raw zero, four-byte or cut sequence") {
  CHECK(isValidModifiedUtf8("\xC0\x80\xED\xA0\xBD"));
  for (const std::string& text : {"\0"s, "\xF0\x9F\x98\x80"s, "\xE2\x82"s, "\x80"s, "\xC1\x81"s}) {
    CHECK_FALSE(isValidModifiedUtf8(text));
  }
}

TEST_CASE("printable text has no control characters") {
  CHECK(printable("a\xE2\x80\xAE") == "a\\u202e");
  CHECK(printable("a\n\x1B[\\\xC0\x80\xC3\xA9\xED\xA0\xBD") == "a\\n\\u001b[\\\\\\u0000\xC3\xA9\\ud83d");
}

TEST_CASE("a method descriptor is taken apart, even if a name in it has a parenthesis") {
  const std::string_view descriptor = "(IJ[[DLa/B)C;)[La/B;";
  std::vector<std::string> parameters;
  for (const std::string_view type : parameterTypes(descriptor)) parameters.emplace_back(type);
  CHECK(parameters == std::vector<std::string>{"I", "J", "[[D", "La/B)C;"});
  CHECK(parameterSlots(descriptor) == 5);
  CHECK(sourceName(returnType(descriptor)) == "a.B[]");
}

TEST_CASE("class names have no empty part, dot, semicolon or bracket") {
  for (const char* name : {"A", "a/b/<C> d", "[I", "[[La/B;"}) CHECK(isValidClassName(name));
  for (const char* name : {"", "/a", "a/", "a//b", "a.b", "a;", "a[", "[", "[V", "[La/B"}) {
    CHECK_FALSE(isValidClassName(name));
  }
}

TEST_CASE("a fault is found wherever it is in a long name") {
  for (std::size_t length = 4; length <= 40; ++length) {
    for (std::size_t at = 1; at + 2 < length; ++at) {
      CHECK(isValidClassName(std::string(length, 'a').replace(at, 1, "/")));
      CHECK_FALSE(isValidClassName(std::string(length, 'a').replace(at, 2, "//")));
      CHECK_FALSE(isValidClassName(std::string(length, 'a').replace(at, 1, ".")));
    }
  }
}

TEST_CASE("only two method names have angle brackets, but any field name may") {
  CHECK(isValidMethodName("<init>"));
  CHECK(isValidMethodName("<clinit>"));
  CHECK_FALSE(isValidMethodName("<main>"));
  CHECK_FALSE(isValidMethodName("a>"));
  CHECK(isValidFieldName("<main>"));
  CHECK_FALSE(isValidFieldName("a/b"));
}

TEST_CASE("old names are Java identifiers") {
  for (const char* name : {"a1", "$_", "gr\xC3\xB6\xC3\x9F"}) CHECK(isValidFieldName(name, NameRules::JavaIdentifiers));
  for (const char* name : {"1a", "a-b", "a\xC3\x97"}) CHECK_FALSE(isValidFieldName(name, NameRules::JavaIdentifiers));
}

TEST_CASE("descriptors follow the grammar") {
  CHECK(isValidFieldDescriptor(std::string(255, '[') + "I"));
  CHECK_FALSE(isValidFieldDescriptor(std::string(256, '[') + "I"));
  for (const char* text : {"", "V", "II", "L;", "La", "La.b;", "X"}) CHECK_FALSE(isValidFieldDescriptor(text));
  for (const char* text : {"", "(", "()", "(V)V", "()[V", "()VV", "I)V"}) CHECK_FALSE(isValidMethodDescriptor(text));
}

TEST_CASE("the opcode table is in the order of the codes") {
#define CLASSLOAD_OPCODE(code, Name, text, Format, pops, pushes) {Opcode::Name, text},
  const std::pair<Opcode, std::string_view> rows[] = {
#include "classfile/opcodes.def"
  };
#undef CLASSLOAD_OPCODE
  for (const auto& [opcode, mnemonic] : rows) CHECK(opcodeInfo(opcode).mnemonic == mnemonic);
}

TEST_CASE("a switch is padded, and must end inside the code") {
  std::vector<std::uint8_t> code{0, 170, 0, 0, 0, 0, 0, 9, 255, 255, 255, 255, 0, 0, 0, 0, 0, 0, 0, 5, 0, 0, 0, 6};
  CHECK(instructionLength(code, 1) == 23);
  const SwitchView cases(code, 1);
  CHECK(cases.defaultDistance() == 9);
  CHECK(cases.size() == 2);
  CHECK(cases.key(0) == -1);
  CHECK(cases.distance(1) == 6);
  code.pop_back();
  CHECK(instructionLength(code, 1) == 0);
}

}  // namespace
}  // namespace classload::vm
