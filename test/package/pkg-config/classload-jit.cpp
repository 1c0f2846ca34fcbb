#include <classload/jit.hpp>

#include <string>

// Where the Runtime says that it compiles, it must have done so. The answer is right either way.
int main() {
  classload::Runtime runtime({.extensions = {classload::jit::extension({.compileEverything = true})}});
  const classload::Class number = runtime.systemLoader()->loadClass("java.math.BigInteger");
  const auto power = number.newInstance("3").call<classload::Object>("pow", 5000);
  const bool isRight = power.call<std::string>("toString").size() == 2386;
  const classload::jit::Status status = classload::jit::status(runtime);
  return isRight && (status.isCompiling ? status.methods > 0 : !status.whyNot.empty()) ? 0 : 1;
}
