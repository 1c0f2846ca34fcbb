#include "verify/verifier.hpp"

#include <classload/errors.hpp>

#include <vector>

#include "classfile/modified_utf8.hpp"
#include "classfile/versions.hpp"
#include "verify/context.hpp"
#include "verify/return_addresses.hpp"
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
  if (fault.kind == Fault::Kind::Unlinkable) throw LinkageError(describe(fault, context));
  throw ClassFormatError(describe(fault, context));
}

using Methods = std::pmr::vector<const MethodInfo*>;

/// The order decides which of two faults is reported. HotSpot sorts by the addresses of the names: constructors come
/// first and the static initializer next, and the rest varies from run to run.
Methods methodsWithCode(const ClassFile& file, std::pmr::memory_resource* memory) {
  Methods methods(memory);
  methods.reserve(file.methods.size());
  std::ptrdiff_t constructors = 0;
  for (const MethodInfo& method : file.methods) {
    if (method.codeAt == 0) continue;
    if (method.name == "<init>") {
      methods.insert(methods.begin() + constructors++, &method);
    } else {
      methods.insert(method.name == "<clinit>" ? methods.begin() + constructors : methods.end(), &method);
    }
  }
  return methods;
}

void openMethod(Context& context, const MethodInfo& method) {
  context.budget.renew();
  context.code.open(context.file, method);
}

/// False if the class failed but is of version 50, which may fall back on inference (JVMS 4.10).
bool checkTypes(ClassHierarchy& hierarchy, const Methods& methods) {
  Context context(hierarchy, Dialect::Checking);
  try {
    TypeChecker checker(context);
    for (const MethodInfo* method : methods) {
      openMethod(context, *method);
      checker.verifyMethod();
    }
    return true;
  } catch (const Fault& fault) {
    if (context.file.majorVersion > version::kJava6 || fault.kind == Fault::Kind::Fatal) raise(fault, context);
    return false;
  }
}

void inferTypes(ClassHierarchy& hierarchy, const Methods& methods) {
  Context context(hierarchy, Dialect::Inference);
  try {
    context.types.loadSuperclassesWhenNamed();
    TypeInferrer inferrer(context);
    Methods withSubroutines(context.memory());
    for (auto method = methods.rbegin(); method != methods.rend(); ++method) {
      openMethod(context, **method);
      inferrer.verifyMethod();
      if (inferrer.hasMetSubroutines()) withSubroutines.push_back(*method);
    }
    for (const MethodInfo* method : withSubroutines) {
      openMethod(context, *method);
      checkReturnAddresses(context);
    }
  } catch (const Fault& fault) {
    raise(fault, context);
  }
}

}  // namespace

void verifyClass(ClassHierarchy& hierarchy) {
  const ClassFile& file = hierarchy.currentFile();
  Scratch<512> scratch;
  const Methods methods = methodsWithCode(file, scratch.memory());
  if (methods.empty()) return;
  if (file.majorVersion < version::kJava6 || !checkTypes(hierarchy, methods)) inferTypes(hierarchy, methods);
}

}  // namespace classload::vm
