// Runs one job of bench/java/libraries twice, each time in a new Runtime or in a new loader of one Runtime:
//   further runtime|loader JOB JAR...
// For each turn it prints the nanoseconds and the resident bytes that it added. The first turn stays alive.
#include <unistd.h>

#include <classload/classload.hpp>

#include <chrono>
#include <cstdio>
#include <deque>
#include <fstream>

namespace {

long residentBytes() {
  long total = 0;
  long resident = 0;
  std::ifstream("/proc/self/statm") >> total >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

}  // namespace

int main(int count, char** arguments) try {
  if (count < 4) return 2;
  const bool isRuntimeForEach = std::string_view(arguments[1]) == "runtime";
  const classload::ClassPath jars = std::vector<std::string>(arguments + 3, arguments + count);
  std::deque<classload::Runtime> runtimes;
  std::vector<std::shared_ptr<classload::ClassLoader>> loaders;
  std::vector<std::string> answers;
  for (int turn = 0; turn < 2; ++turn) {
    const long bytesBefore = residentBytes();
    const auto start = std::chrono::steady_clock::now();
    if (runtimes.empty() || isRuntimeForEach) runtimes.emplace_back();
    loaders.push_back(classload::UrlClassLoader::create("job", runtimes.back().systemLoader(), jars));
    answers.push_back(loaders.back()->loadClass(arguments[2]).callStatic<std::string>("answer"));
    const std::chrono::nanoseconds time = std::chrono::steady_clock::now() - start;
    std::printf("%ld %ld\n", static_cast<long>(time.count()), residentBytes() - bytesBefore);
  }
  return answers.front() == answers.back() ? 0 : 1;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
