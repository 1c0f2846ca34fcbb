#pragma once

#include <array>
#include <cstdlib>
#include <new>
#include <utility>

#include "heap/size_classes.hpp"

namespace classload::vm {

/// The memory of dead large objects, kept for the next objects of the same sizes. If malloc had it all back at once, it
/// would return it to the system, and each page would fault again. Not thread-safe.
class SpareMemory {
 public:
  static constexpr std::size_t kLargestPiece = std::size_t{1} << 20;

  SpareMemory() = default;
  SpareMemory(const SpareMemory&) = delete;
  SpareMemory& operator=(const SpareMemory&) = delete;
  ~SpareMemory() { clear(); }

  std::size_t bytes() const { return bytes_; }

  /// Takes over `memory`, which is from malloc. `bytes` is at most kLargestPiece.
  void add(void* memory, std::size_t bytes) {
    Piece*& first = pieces_[sizeClassOf(bytes)];
    first = new (memory) Piece{first, bytes};
    bytes_ += bytes;
  }

  /// A piece of just that size. Or else null, and then as much has been freed, so that the process need not grow.
  void* take(std::size_t bytes) {
    if (bytes <= kLargestPiece) {
      Piece*& first = pieces_[sizeClassOf(bytes)];
      if (first != nullptr && first->bytes == bytes) return pop(first);
      if (first != nullptr) {
        std::free(pop(first));
        return nullptr;
      }
    }
    shrinkTo(bytes_ > bytes ? bytes_ - bytes : 0);
    return nullptr;
  }

  void clear() { shrinkTo(0); }

 private:
  struct Piece {
    Piece* next;
    std::size_t bytes;
  };

  Piece* pop(Piece*& first) {
    bytes_ -= first->bytes;
    return std::exchange(first, first->next);
  }

  void shrinkTo(std::size_t bytes) {
    for (Piece** list = pieces_.data(); bytes_ > bytes;) {
      if (*list != nullptr) {
        std::free(pop(*list));
      } else {
        ++list;
      }
    }
  }

  /// By size class.
  std::array<Piece*, sizeClassOf(kLargestPiece) + 1> pieces_{};
  std::size_t bytes_ = 0;
};

}  // namespace classload::vm
