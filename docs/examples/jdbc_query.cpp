// A query through JDBC, with the driver in a loader of its own.
#include <classload/classload.hpp>

#include <iostream>

namespace cl = classload;

int main() {
  cl::Runtime runtime;
  const auto loader = cl::UrlClassLoader::create("h2", runtime.systemLoader(), {"h2.jar"});
  const cl::CallScope scope{runtime, {.loader = loader}};
  const auto db = loader->loadClass("java.sql.DriverManager").callStatic<cl::Object>("getConnection", "jdbc:h2:mem:");
  const auto query = db.call<cl::Object>("prepareStatement", "select x, x * x from system_range(1, ?)");
  query.call("setInt", 1, 3);
  const auto rows = query.call<cl::Object>("executeQuery");
  while (rows.call<bool>("next"))
    std::cout << rows.call<int>("getInt", 1) << ' ' << rows.call<int>("getInt", 2) << '\n';
  db.call("close");
}
