#include <classload/runtime.hpp>
#include <classload/streams.hpp>

#include <algorithm>
#include <istream>
#include <mutex>
#include <ostream>

namespace classload {
namespace {

[[noreturn]] void throwIoException(const std::string& message) { throw JavaException("java.io.IOException", message); }

/// Whether a stream that the host has only lent still exists. Java's calls on it hold the lock.
struct StreamLife {
  std::recursive_mutex mutex;
  bool hasEnded = false;
};

/// What a lent stream keeps in its pword(). copyfmt() copies that word, so each copy makes a Watch of its own.
struct Watch {
  const std::ios_base* watched;
  std::shared_ptr<StreamLife> life;
};

void onStreamEvent(std::ios_base::event event, std::ios_base& stream, int index) {
  auto* watch = static_cast<Watch*>(stream.pword(index));
  if (watch == nullptr || event == std::ios_base::imbue_event) return;
  stream.pword(index) = event == std::ios_base::copyfmt_event ? new Watch(*watch) : nullptr;
  if (event != std::ios_base::erase_event) return;
  const std::unique_ptr<Watch> erased(watch);
  // copyfmt() erases too, but only in the destructor is the stream no more than an ios_base.
  if (watch->watched != &stream || dynamic_cast<std::ios*>(&stream) != nullptr) return;
  const std::lock_guard guard(watch->life->mutex);
  watch->life->hasEnded = true;
}

std::shared_ptr<StreamLife> watchLifeOf(std::ios_base& stream) {
  static const int kIndex = std::ios_base::xalloc();
  auto* watch = static_cast<Watch*>(stream.pword(kIndex));
  if (watch == nullptr) {
    stream.register_callback(onStreamEvent, kIndex);
    stream.pword(kIndex) = watch = new Watch{};
  }
  if (watch->watched != &stream) *watch = {&stream, std::make_shared<StreamLife>()};
  return watch->life;
}

/// The C++ side of one Java stream.
template <class Stream>
class LentStream {
 public:
  LentStream(std::shared_ptr<Stream> stream, bool isOwned) : stream_(std::move(stream)) {
    if (!stream_) throw Error("the stream is null");
    life_ = isOwned ? std::make_shared<StreamLife>() : watchLifeOf(*stream_);
  }

  /// Throws IOException if the stream is closed, has gone, or fails other than by reaching its end.
  template <class Work>
  auto use(const Work& work) {
    const std::lock_guard guard(life_->mutex);
    if (!stream_) throwIoException("Stream closed");
    if (life_->hasEnded) throwIoException("the host's stream has been destroyed");
    decltype(work(*stream_)) result{};
    std::string reason;
    try {
      result = work(*stream_);
    } catch (const std::ios_base::failure& failure) {
      reason = failure.what();
    }
    if (stream_->bad() || (stream_->fail() && !stream_->eof()))
      throwIoException(reason.empty() ? "the host's stream has failed" : reason);
    return result;
  }

  void close(const std::function<void(LentStream&)>& beforehand = {}) {
    const std::lock_guard guard(life_->mutex);
    if (stream_ && !life_->hasEnded && beforehand) beforehand(*this);
    stream_.reset();
  }

 private:
  std::shared_ptr<Stream> stream_;
  std::shared_ptr<StreamLife> life_;
};

template <class Byte>
std::span<Byte> checkedPart(std::span<Byte> bytes, int offset, int length) {
  if (offset < 0 || length < 0 || std::size_t{0} + offset + length > bytes.size()) {
    throw JavaException("java.lang.IndexOutOfBoundsException",
                        "Range [" + std::to_string(offset) + ", " + std::to_string(offset) + " + " +
                            std::to_string(length) + ") out of bounds for length " + std::to_string(bytes.size()));
  }
  return bytes.subspan(offset, length);
}

int availableIn(std::istream& stream) {
  return stream.good() ? static_cast<int>(std::clamp<std::streamsize>(stream.rdbuf()->in_avail(), 0, INT32_MAX)) : 0;
}

/// Waits for one byte, and takes what has come by then. A stream that cannot say how much that is fills all of `into`.
int readSome(std::istream& stream, std::span<char> into) {
  if (into.empty()) return 0;
  int available = availableIn(stream);
  if (available == 0 && !stream.eof()) {
    try {
      stream.peek();
    } catch (const std::ios_base::failure&) {
      if (stream.bad() || !stream.eof()) throw;
    }
    available = availableIn(stream);
  }
  if (!stream.good()) return -1;
  try {
    stream.read(into.data(), available > 0 ? std::min<std::streamsize>(available, std::ssize(into)) : std::ssize(into));
  } catch (const std::ios_base::failure&) {
    if (stream.bad() || !stream.eof()) throw;
  }
  return stream.gcount() > 0 ? static_cast<int>(stream.gcount()) : -1;
}

Class streamClass(Runtime& runtime, const std::string& name) {
  if (runtime.javaHome().empty()) throw Error("a stream needs a JDK: the built-in core has no " + name);
  return runtime.bootstrapLoader()->loadClass("java.io." + name);
}

Object implementInput(Runtime& runtime, std::shared_ptr<std::istream> stream, bool isOwned) {
  const auto lent = std::make_shared<LentStream<std::istream>>(std::move(stream), isOwned);
  const auto read = [lent](std::span<char> into) {
    return lent->use([&](std::istream& in) { return readSome(in, into); });
  };
  const auto readByte = [read] {
    char byte = 0;
    return read({&byte, 1}) < 0 ? -1 : static_cast<unsigned char>(byte);
  };
  return streamClass(runtime, "InputStream")
      .implement({
          {"read()I", readByte},
          {"read([BII)I",
           [read](std::span<char> bytes, int offset, int length) { return read(checkedPart(bytes, offset, length)); }},
          {"available", [lent] { return lent->use(availableIn); }},
          {"close", [lent] { lent->close(); }},
      });
}

Object implementOutput(Runtime& runtime, std::shared_ptr<std::ostream> stream, bool isOwned) {
  using Lent = LentStream<std::ostream>;
  const auto lent = std::make_shared<Lent>(std::move(stream), isOwned);
  // On a stream that also reads, the end of input would make a write do nothing.
  const auto ready = [](std::ostream& out) -> std::ostream& {
    if (out.eof() && !out.bad()) out.clear();
    return out;
  };
  const auto write = [lent, ready](std::span<const char> bytes) {
    lent->use([&](std::ostream& out) { return ready(out).write(bytes.data(), std::ssize(bytes)).good(); });
  };
  const auto flush = [ready](Lent& open) { open.use([&](std::ostream& out) { return ready(out).flush().good(); }); };
  return streamClass(runtime, "OutputStream")
      .implement({
          {"write(I)V", [write](int byte) { write(std::array{static_cast<char>(byte)}); }},
          {"write([BII)V",
           [write](std::span<const char> bytes, int offset, int length) { write(checkedPart(bytes, offset, length)); }},
          {"flush", [lent, flush] { flush(*lent); }},
          {"close", [lent, flush] { lent->close(flush); }},
      });
}

template <class Stream>
std::shared_ptr<Stream> notOwned(Stream& stream) {
  return {std::shared_ptr<void>(), &stream};
}

}  // namespace

Object inputStream(Runtime& runtime, std::istream& stream) { return implementInput(runtime, notOwned(stream), false); }

Object inputStream(Runtime& runtime, std::shared_ptr<std::istream> stream) {
  return implementInput(runtime, std::move(stream), true);
}

Object outputStream(Runtime& runtime, std::ostream& stream) {
  return implementOutput(runtime, notOwned(stream), false);
}

Object outputStream(Runtime& runtime, std::shared_ptr<std::ostream> stream) {
  return implementOutput(runtime, std::move(stream), true);
}

}  // namespace classload
