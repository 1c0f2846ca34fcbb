#include "diagnose/check/inspect/generic_signatures.hpp"

#include <string>

#include "base/text.hpp"

namespace classload::vm {
namespace {

/// Each method that returns a bool gives false for damage.
class SignatureWalk {
 public:
  SignatureWalk(std::string_view signature, FunctionRef<void(std::string_view, std::size_t)> visit)
      : rest_(signature), visit_(visit) {}

  std::optional<std::size_t> run() {
    std::size_t parameters = 0;
    if (skip('<')) {
      for (; !skip('>'); ++parameters) {
        if (!typeParameter()) return std::nullopt;
      }
    }
    while (!rest_.empty()) {
      if (!skip('(') && !skip(')') && !skip('^') && !type(0)) return std::nullopt;
    }
    return parameters;
  }

 private:
  static constexpr std::size_t kMostNesting = 64;

  bool skip(char letter) {
    if (!rest_.starts_with(letter)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view identifier() {
    std::size_t size = 0;
    for (const char letter : rest_) {
      if (letter == ';' || letter == '<' || letter == '.' || letter == ':' || letter == '>' || letter == '[') break;
      ++size;
    }
    const std::string_view name = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return name;
  }

  bool typeParameter() {
    if (identifier().empty() || !skip(':')) return false;
    if (!rest_.starts_with(':') && !type(0)) return false;
    while (skip(':')) {
      if (!type(0)) return false;
    }
    return true;
  }

  bool type(std::size_t depth) {
    while (skip('[')) {
    }
    if (rest_.empty() || depth > kMostNesting) return false;
    if (skip('L')) return classType(depth);
    if (skip('T')) return !identifier().empty() && skip(';');
    return std::string_view("BCDFIJSZV").find(rest_[0]) != std::string_view::npos && skip(rest_[0]);
  }

  bool classType(std::size_t depth) {
    std::string memberName;
    for (std::string_view name = identifier(); !name.empty(); name = memberName) {
      std::size_t arguments = 0;
      if (skip('<')) {
        for (; !skip('>'); ++arguments) {
          if (!typeArgument(depth + 1)) return false;
        }
      }
      const bool isLast = skip(';');
      if (!isLast && !skip('.')) return false;
      if (isLast || arguments != 0) visit_(name, arguments);
      if (isLast) return true;
      memberName = concat(name, '$', identifier());
    }
    return false;
  }

  bool typeArgument(std::size_t depth) {
    if (skip('*')) return true;
    if (!skip('+')) skip('-');
    return type(depth);
  }

  std::string_view rest_;
  FunctionRef<void(std::string_view, std::size_t)> visit_;
};

}  // namespace

std::optional<std::size_t> walkSignature(std::string_view signature,
                                         FunctionRef<void(std::string_view, std::size_t)> visit) {
  return SignatureWalk(signature, visit).run();
}

}  // namespace classload::vm
