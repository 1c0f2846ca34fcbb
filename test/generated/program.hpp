#pragma once

#include <classload/access_flags.hpp>
#include <classload/bytes.hpp>

#include <string>
#include <vector>

namespace classload::test {

struct GeneratedField {
  std::string name;
  std::string descriptor;
  unsigned flags = access_flag::kPublic;
};

struct GeneratedMethod {
  std::string name;
  std::string descriptor;
  unsigned flags = access_flag::kPublic;
  /// One statement of the assembler in each. A stack trace gives its index as the line number.
  std::vector<std::string> lines{};
};

struct GeneratedClass {
  std::string name;
  std::string superclass = "java.lang.Object";
  unsigned flags = access_flag::kPublic;
  std::vector<std::string> interfaces{};
  std::vector<GeneratedField> fields{};
  std::vector<GeneratedMethod> methods{};

  /// The class file, in a version that needs no stack map frames.
  Bytes build() const;
};

/// Classes that depend on nothing but their inputs from Support.java, and report to it what they compute.
struct Program {
  std::vector<GeneratedClass> classes;
  /// Static methods of g.Main without parameters, which each round calls in turn.
  std::vector<std::string> entries;

  /// All code, with line numbers.
  std::string listing() const;
  /// The lines that lead up to the call of Support.see() for `site`.
  std::string listingBefore(long site) const;
};

/// The same seed gives the same program on every platform.
Program generateProgram(unsigned seed);

}  // namespace classload::test
