#include <classload/byte_source.hpp>
#include <classload/testing/checks.hpp>

#include <algorithm>

#include "base/text.hpp"
#include "testing/contract.hpp"

namespace classload::testing {
namespace {

using vm::attempt;
using vm::concat;
using vm::quoted;

constexpr std::size_t kMostListedFiles = 100;
constexpr std::size_t kReadsByEachThread = 100;

struct KnownFile {
  std::string path;
  Bytes first;
  std::string copy;
};

std::vector<std::string> oddPaths(const std::string& known) {
  return {"no/such/File.class", "no süch/類%41?#.class",       "../" + known,         known + "x",
          known + "/x",         known + std::string("\0x", 2), std::string(2000, 'n')};
}

std::optional<Bytes> read(const ByteSource& source, const std::string& path) {
  std::optional<Bytes> content;
  attempt(concat("asked for ", quoted(path)), [&] { content = source.read(path); });
  return content;
}

std::vector<KnownFile> readKnownFiles(const ByteSource& source, std::vector<std::string> paths) {
  if (paths.empty()) {
    paths = source.list().value_or(paths);
    paths.resize(std::min(paths.size(), kMostListedFiles));
  }
  if (paths.empty()) throw Error("it lists none, and the check was given no paths");
  std::vector<KnownFile> files;
  for (const std::string& path : paths) {
    const std::optional<Bytes> content = read(source, path);
    if (!content) throw Error(concat("it has no ", quoted(path)));
    files.push_back({path, *content, std::string(content->text())});
  }
  return files;
}

void expectListed(const ByteSource& source, const std::vector<KnownFile>& files) {
  const std::optional<std::vector<std::string>> listed = source.list();
  for (const KnownFile& file : files) {
    if (listed && std::find(listed->begin(), listed->end(), file.path) == listed->end()) {
      throw Error(concat("it leaves out ", quoted(file.path)));
    }
  }
}

void expectUnchanged(const std::vector<KnownFile>& files) {
  for (const KnownFile& file : files) {
    if (file.first.text() != file.copy) throw Error(concat("a later read changed those of ", quoted(file.path)));
  }
}

void expectSameAgain(const ByteSource& source, const KnownFile& file) {
  const std::optional<Bytes> content = read(source, file.path);
  if (!content || content->text() != file.copy) throw Error(concat("it gave another answer for ", quoted(file.path)));
}

void expectCleanMisses(const ByteSource& source, const std::string& known) {
  for (const std::string& path : oddPaths(known)) {
    if (read(source, path)) throw Error(concat("it has a file at ", quoted(path)));
  }
  // A source may or may not have something under a folder's name, but it is not broken for being asked.
  read(source, std::string(vm::packageOf(known)));
}

}  // namespace

std::vector<std::string> checkSourceContract(const ByteSource& source, const std::vector<std::string>& paths) {
  vm::BrokenRules rules;
  std::vector<KnownFile> files;
  rules.check("a source must say where it is", [&] {
    if (source.location().empty()) throw Error("its location is empty");
  });
  rules.check("a source must have its files", [&] { files = readKnownFiles(source, paths); });
  if (files.empty()) return rules.sentences();
  rules.check("a source must list all its files or none", [&] { expectListed(source, files); });
  rules.check("a source must not change bytes that it has given out", [&] { expectUnchanged(files); });
  rules.check("a source must give the same bytes when asked twice", [&] {
    for (const KnownFile& file : files) expectSameAgain(source, file);
  });
  rules.check("a source must give the same bytes to many threads", [&] {
    vm::onManyThreads([&](std::size_t thread) {
      for (std::size_t step = 0; step < kReadsByEachThread; ++step) {
        expectSameAgain(source, files[(thread + step) % files.size()]);
      }
    });
  });
  rules.check("a source must miss cleanly on an unknown path", [&] { expectCleanMisses(source, files.front().path); });
  return rules.sentences();
}

}  // namespace classload::testing
