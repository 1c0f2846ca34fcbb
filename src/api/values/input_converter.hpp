#pragma once

#include <classload/detail/inputs.hpp>

#include "api/values/to_java.hpp"

namespace classload::vm {

/// One walk over a host's value, which either judges how well it fits or makes the Java value. to_java.cpp has the
/// rules for single values, and containers_to_java.cpp those for values with parts.
class InputConverter {
 public:
  enum class Job : std::uint8_t {
    Judge,
    Explain,
    Make,  // and explain a failure
  };

  InputConverter(Thread& thread, Job job, Rules rules) : thread_(thread), job_(job), rules_(rules) {}

  /// False if it does not fit. For Job::Make it sets `made`, and keeps a reference.
  bool convert(const detail::Input& value, const JavaType& type, Slot& made);

  const Match& match() const { return match_; }
  /// The steps into the value, and what is wrong there.
  const std::string& failure() const { return failure_; }

 private:
  using Input = detail::Input;

  bool makes() const { return job_ == Job::Make; }
  bool accept(Fit fit, const Input& value, const JavaType& type);
  /// Whether the rules allow a conversion, which then counts as used.
  bool mayConvert() { return match_.isConverted = rules_ == Rules::All; }
  bool refuse(const Input& value, const JavaType& type, std::string_view reason = {});
  /// Converts a part, and if that fails, puts what `describeStep` gives before the failure.
  bool convertPart(const Input& part, const JavaType& type, Slot& made, FunctionRef<std::string()> describeStep);

  bool convertAs(const Input& value, const JavaType& type, Slot& made);
  bool number(const Input& value, const JavaType& type, Slot& made);
  Ref boxed(char letter, Slot value);
  bool text(const Input& value, const JavaType& type, Slot& made);
  bool enumConstant(const Input& value, const JavaType& type, Slot& made);
  bool handle(const Input& value, const JavaType& type, Slot& made);
  bool optional(const Input& value, const JavaType& type, Slot& made);
  bool function(const Input& value, const JavaType& type, Slot& made);

  bool array(const Input& value, const JavaType& type, Slot& made);
  bool collection(const Input& value, const JavaType& type, Slot& made);
  bool record(const Input& value, const JavaType& type, Slot& made);
  bool custom(const Input& value, const JavaType& type, Slot& made);

  Thread& thread_;
  Job job_;
  Rules rules_;
  Match match_;
  std::string failure_;
  /// The field of the last box that was made.
  const RuntimeField* boxValue_ = nullptr;
};

}  // namespace classload::vm
