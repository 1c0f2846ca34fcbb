// The samples of docs/values.md and docs/callbacks.md.
#include <classload/classload.hpp>

#include <iostream>
#include <map>

namespace cl = classload;

struct Line {
  std::string item;
  int count = 0;
};

template <>
struct classload::Record<Line> {
  static constexpr std::tuple members{&Line::item, &Line::count};
};

template <>
struct classload::Converter<std::chrono::seconds> {
  static constexpr const char* javaClass = "java.time.Duration";
  static Object toJava(std::chrono::seconds time, const Class& type) {
    return type.callStatic<Object>("ofSeconds", time.count());
  }
  static std::chrono::seconds fromJava(const Object& time) {
    return std::chrono::seconds(time.call<long>("toSeconds"));
  }
};

int main() {
  cl::Runtime runtime{{.classPath = {"shop.jar"}}};
  const auto loader = runtime.systemLoader();

  const std::vector<Line> lines{{"tea", 2}, {"cup", 1}, {"tea", 3}};
  const cl::Object receipt = loader->loadClass("acme.Receipt").newInstance(lines);
  const auto counts = receipt.call<std::map<std::string, int>>("countsByItem");
  std::cout << counts.at("tea") << ' ' << receipt.call<std::chrono::seconds>("validFor").count() << '\n';

  const auto mostFirst = [](const Line& a, const Line& b) { return b.count - a.count; };
  const cl::Object sorted = receipt.call<cl::Object>("sorted", mostFirst);
  for (const Line& line : sorted.elements<Line>()) std::cout << line.count << ' ' << line.item << '\n';

  const cl::Class type = loader->loadClass("acme.Pricing");
  const cl::Object pricing = type.implement({
      {"priceOf", [](const std::string& item) { return item == "tea" ? 450 : 100; }},
  });
  std::cout << receipt.call<int>("total", pricing) << '\n';

  const std::vector<char> pixels(1 << 20, 7);
  const cl::Object checksum = loader->loadClass("java.util.zip.CRC32").newInstance();
  const cl::SharedBuffer lent{runtime, std::as_bytes(std::span(pixels))};
  checksum.call("update", lent);
  std::cout << checksum.call<long>("getValue") << '\n';
}
