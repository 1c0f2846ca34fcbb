#include <classload/jit.hpp>

#include "api/access.hpp"
#include "api/extension.hpp"
#include "interp/interpreter.hpp"
#include "jit/jit_compiler.hpp"
#include "jit/native_frame.hpp"
#include "runtime/thread_registry.hpp"

namespace classload {
namespace {

class JitExtension final : public Extension {
 public:
  explicit JitExtension(const jit::Options& options) : options_(options) {}

  std::shared_ptr<void> install(const vm::ExtensionSite& site) const override {
    vm::Interpreter& interpreter = vm::Interpreter::of(site.world);
    if (interpreter.compiler() != nullptr || interpreter.whyNoCompiler != nullptr) {
      throw Error("Options::extensions has two compilers");
    }
    interpreter.whyNoCompiler = vm::jit::obstacleToMachineCode();
    if (interpreter.whyNoCompiler != nullptr) return nullptr;
    auto compiler = std::make_shared<vm::jit::JitCompiler>(options_);
    interpreter.setCompiler(compiler.get());
    return compiler;
  }

 private:
  jit::Options options_;
};

}  // namespace

std::shared_ptr<const Extension> jit::extension(const Options& options) {
  return std::make_shared<JitExtension>(options);
}

jit::Status jit::status(const Runtime& runtime) {
  const vm::Interpreter& interpreter = vm::Interpreter::of(vm::Access::threadRegistryOf(runtime)->world());
  if (const vm::Compiler* compiler = interpreter.compiler()) {
    return static_cast<const vm::jit::JitCompiler*>(compiler)->status();
  }
  const char* whyNot = interpreter.whyNoCompiler;
  return {.whyNot = whyNot != nullptr ? whyNot : "Options::extensions has no jit::extension()"};
}

}  // namespace classload
