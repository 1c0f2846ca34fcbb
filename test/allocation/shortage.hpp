#pragma once

#include <cstddef>

namespace classload::test {

/// Makes allocations of this thread fail for as long as it exists.
///
/// The linker sends this program's calls of operator new, malloc and mmap to shortage.cpp. No allocator is replaced, so
/// the sanitizers work as usual. What shared libraries allocate for themselves never fails.
class Shortage {
 public:
  enum class Kind {
    Once,       ///< one allocation fails
    Lasting,    ///< every later allocation fails too
    HeapPages,  ///< as Lasting, but only for the memory that Java objects go in
  };

  /// The first `allowed` allocations succeed.
  Shortage(Kind kind, std::size_t allowed);
  Shortage(const Shortage&) = delete;
  Shortage& operator=(const Shortage&) = delete;
  ~Shortage();

  bool hasStruck() const { return asked_ > allowed_; }
  /// Counts an allocation, and tells whether it is to fail.
  bool refuses(bool isForHeap);

 private:
  Kind kind_;
  std::size_t allowed_;
  std::size_t asked_ = 0;
};

}  // namespace classload::test
