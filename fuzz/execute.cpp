// The interpreter. Whatever the verifier accepts is initialized and has each of its methods called, under limits.
#include "sandpit.hpp"

namespace classload::fuzz {
namespace {

/// Runs one step, which may end in any of the ways that the API documents for a guest.
template <class Step>
bool succeeds(Step step) {
  try {
    step();
    return true;
  } catch (const JavaException&) {
  } catch (const LimitExceeded&) {
  } catch (const ExitRequested&) {
  }
  return false;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static Sandpit sandpit;
  const std::shared_ptr<ClassLoader> parent = sandpit.nextParent();
  Object driver;
  int methods = 0;
  succeeds([&] {
    const Class type = std::make_shared<DefiningLoader>(parent)->define(copyOf({data, size}));
    type.initialize();
    driver = parent->loadClass("Driver").newInstance(type);
    methods = driver.call<int>("methods");
  });
  constexpr int kMostCalls = 24;
  for (int index = 0; index < std::min(methods, kMostCalls); ++index) succeeds([&] { driver.call("call", index); });
  return 0;
}

}  // namespace classload::fuzz
