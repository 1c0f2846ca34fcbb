#include "verify/verifier.hpp"

#include <classload/errors.hpp>

#include <algorithm>

#include "classfile/modified_utf8.hpp"
#include "classfile/versions.hpp"
#include "verify/context.hpp"
#include "verify/type_checker.hpp"
#include "verify/type_inferrer.hpp"

namespace classload::vm {
namespace {

using namespace verify;

/// Such as "Bad type on operand stack in a.B.m(F)I at offset 1 (ireturn): expected int, found float".
std::string describe(const Fault& fault, const Context& context) {
  const MethodInfo& method = context.code.method();
  std::string text =
      modifiedToUtf8(concat(fault.text, " in ", dotted(context.file.name()), '.', method.name, method.descriptor));
  if (const auto offset = context.code.visited()) {
    text += concat(" at offset ", *offset);
    const std::string_view mnemonic = kOpcodeTable[*context.code.at(*offset)].mnemonic;
    if (!mnemonic.empty()) text += concat(" (", mnemonic, ')');
  }
  if (fault.found) {
    const std::string expected =
        fault.expected ? context.types.describe(*fault.expected) : std::string(fault.expectedInWords);
    text += concat(": expected ", expected, ", found ", context.types.describe(*fault.found));
  }
  return text;
}

[[noreturn]] void raise(const Fault& fault, const Context& context) {
  if (fault.kind == Fault::Kind::Unsafe) throw VerifyError(describe(fault, context));
  throw ClassFormatError(describe(fault, context));
}

template <class Verifier, class MethodIterator>
void verifyMethods(Context& context, MethodIterator first, MethodIterator last) {
  Verifier verifier(context);
  for (; first != last; ++first) {
    if (first->codeAt == 0) continue;
    context.budget.renew();
    context.code.open(context.file, *first);
    verifier.verifyMethod();
  }
}

/// False if the class failed but is of version 50, which may fall back on inference (JVMS 4.10).
bool checkTypes(ClassHierarchy& hierarchy) {
  Context context(hierarchy, Dialect::Checking);
  try {
    verifyMethods<TypeChecker>(context, context.file.methods.begin(), context.file.methods.end());
    return true;
  } catch (const Fault& fault) {
    if (context.file.majorVersion > version::kJava6 || fault.kind == Fault::Kind::Fatal) raise(fault, context);
    return false;
  }
}

void inferTypes(ClassHierarchy& hierarchy) {
  Context context(hierarchy, Dialect::Inference);
  try {
    verifyMethods<TypeInferrer>(context, context.file.methods.rbegin(), context.file.methods.rend());
  } catch (const Fault& fault) {
    raise(fault, context);
  }
}

}  // namespace

void verifyClass(ClassHierarchy& hierarchy) {
  const ClassFile& file = hierarchy.fileOf(hierarchy.current());
  const auto hasCode = [](const MethodInfo& method) { return method.codeAt != 0; };
  if (std::none_of(file.methods.begin(), file.methods.end(), hasCode)) return;
  if (file.majorVersion < version::kJava6 || !checkTypes(hierarchy)) inferTypes(hierarchy);
}

}  // namespace classload::vm
