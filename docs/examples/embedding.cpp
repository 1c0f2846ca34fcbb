// The samples of docs/embedding.md: options, calls, natives, errors and limits.
#include <classload/classload.hpp>

#include <iostream>

namespace cl = classload;
using namespace std::chrono_literals;

int main() {
  cl::Runtime runtime{{
      .classPath = {"shop.jar"},
      .limits = {.heapBytes = 64 << 20, .instructions = 10'000'000, .callTime = 30s},
      .out = [](std::string_view text) { std::cout << text; },
  }};
  const cl::Class carts = runtime.systemLoader()->loadClass("acme.Cart");

  carts.bindNative("priceOf", [](const std::string& item) { return item == "tea" ? 450 : 100; });

  const cl::Object cart = carts.newInstance();
  cart.call("add", "tea", 2);
  std::cout << cart.call<std::int64_t>("total") << ' ' << carts.getStatic<std::string>("currency") << '\n';

  const cl::Method add = carts.method("add");
  for (int round = 0; round < 1000; ++round) add.call(cart, "spoon", 1);

  try {
    cart.call("add", "tea", 0);
  } catch (const cl::JavaException& error) {
    std::cout << error.javaType() << " in " << error.stackTrace().front().methodName << ": " << error.message() << '\n';
  }

  try {
    carts.callStatic("audit");  // never returns
  } catch (const cl::LimitExceeded& error) {
    std::cout << error.what() << '\n';
  }

  const cl::Subscription log = runtime.subscribe([](const cl::Event& event) {
    if (event.kind == cl::EventKind::Defined) std::cout << event.className << " from " << event.location << '\n';
  });
  runtime.systemLoader()->loadClass("java.sql.Wrapper");

  return cart.call<std::int64_t>("total") == 100'900 ? 0 : 1;
}
