#pragma once

#include "cli/loader_tree.hpp"
#include "cli/runtime_flags.hpp"

// The subcommands. Each returns the exit status, and throws Error if it cannot do its job.
namespace classload::cli {

inline constexpr int kClean = 0;
inline constexpr int kFindings = 1;
inline constexpr int kCouldNotWork = 2;

/// `classload run`, which reads its own arguments as `java` does.
int run(Arguments arguments);

/// Every other subcommand, and --help.
int parseAndExecute(Arguments arguments);

inline constexpr unsigned kMostJobs = 1024;

struct CheckRequest {
  std::string stage = "resolve";
  std::string format = "text";
  unsigned jobs = 0;
  std::vector<std::string> entries;
  std::string baseline;
  std::string newBaseline;
  /// The file of -jar.
  std::string jar;
  /// Class paths.
  std::vector<std::string> provided;
  std::string against;
  std::vector<std::string> ignore;
  std::vector<std::string> ignoreFrom;
  std::vector<std::string> sourceRoots;
  bool listAll = false;
  bool listOptional = false;
  bool listHandled = false;
  bool listNeeds = false;
  bool inFull = false;
  bool isStrict = false;
  bool verifyJdk = false;
};
int check(const RuntimeFlags& flags, const TreeFlags& treeFlags, const CheckRequest& request);

struct ClassRequest {
  std::string className;
  /// A loader's name; empty for the last one that was made.
  std::string from;
  std::string format = "text";
  /// Whether `className` is the path of a resource.
  bool isResource = false;
};
int explain(const RuntimeFlags& flags, const TreeFlags& treeFlags, const ClassRequest& request);
int statics(const RuntimeFlags& flags, const TreeFlags& treeFlags, const ClassRequest& request);

int graph(const RuntimeFlags& flags, const TreeFlags& treeFlags);

/// `subject` is a file, or the name of a class.
int dump(const RuntimeFlags& flags, const std::string& subject);

int encrypt(const RuntimeFlags& flags, const std::string& input, const std::string& output, bool force);

}  // namespace classload::cli
